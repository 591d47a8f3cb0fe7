import { ensureBuilt } from './setup/build.js';
import { chromium, ensurePrograms, postgres, redis } from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis, chromium);
runJest(process.argv.slice(2), { CHROMIUM_PATH: chromium.find() });
