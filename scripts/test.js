import { ensureBuilt } from './setup/build.js';
import { chromium, ensurePrograms, openssl, pgbouncer, postgres, redis } from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis, pgbouncer, openssl, chromium);
runJest(process.argv.slice(2), { CHROMIUM_PATH: chromium.find(), TEST_PGBOUNCER: pgbouncer.find() });
