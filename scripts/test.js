import { ensureBuilt } from './setup/build.js';
import {
  chromium,
  curl,
  ensurePrograms,
  firefox,
  jq,
  openssl,
  pdftotext,
  pgbouncer,
  postgres,
  redis,
} from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis, pgbouncer, openssl, chromium, firefox, pdftotext, curl, jq);
runJest(process.argv.slice(2), {
  CHROMIUM_PATH: chromium.find(),
  FIREFOX_PATH: firefox.find(),
  TEST_PGBOUNCER: pgbouncer.find(),
});
