import { ensureBuilt } from './setup/build.js';
import { chromium, ensurePrograms, postgres } from './setup/programs.js';
import { becomeProgram } from './setup/run.js';

ensureBuilt({ withDev: true });
const needsBrowser = process.argv.some((section) => ['console', 'all'].includes(section));
await ensurePrograms(postgres, ...(needsBrowser ? [chromium] : []));
if (needsBrowser) process.env.CHROMIUM_PATH = chromium.find();
await becomeProgram('bench/main.js', process.argv.slice(2));
