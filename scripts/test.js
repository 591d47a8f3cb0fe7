import { ensureBuilt } from './setup/build.js';
import {
  chromium,
  ensurePrograms,
  firefox,
  openssl,
  pdftotext,
  pgbouncer,
  postgres,
  redis,
} from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis, pgbouncer, openssl, chromium, firefox, pdftotext);
runJest(process.argv.slice(2), {
  CHROMIUM_PATH: chromium.find(),
  FIREFOX_PATH: firefox.find(),
  TEST_PGBOUNCER: pgbouncer.find(),
});
