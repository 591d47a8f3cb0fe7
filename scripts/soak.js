import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, postgres, redis } from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis);
runJest(['test/faults/fault-run.test.ts', ...process.argv.slice(2)], {
  SOAK_SECONDS: process.env.SOAK_SECONDS ?? '600',
});
