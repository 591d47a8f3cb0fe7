import { ensureBuilt } from './setup/build.js';
import { chromium, ensurePrograms, postgres } from './setup/programs.js';
import { becomeProgram } from './setup/run.js';
import { installShop } from './setup/vendure.js';

ensureBuilt({ withDev: true });
const asks = (section) => process.argv.includes(section) || process.argv.includes('all');
const needsBrowser = asks('console');
await ensurePrograms(postgres, ...(needsBrowser ? [chromium] : []));
if (needsBrowser) process.env.CHROMIUM_PATH = chromium.find();
if (asks('vendure')) process.env.VENDURE_SHOP = installShop();
await becomeProgram('bench/main.js', process.argv.slice(2));
