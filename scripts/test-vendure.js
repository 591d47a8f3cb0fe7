import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, postgres, redis } from './setup/programs.js';
import { runJest } from './setup/run.js';
import { installShop } from './setup/vendure.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis);
runJest([...process.argv.slice(2), '--testMatch', '**/vendure/*.check.ts', '--testTimeout', '180000'], {
  VENDURE_SHOP: installShop(),
});
