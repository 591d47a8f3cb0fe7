import { ensureBuilt } from './setup/build.js';
import { ensurePrograms, etcd, patroni, postgres, redis } from './setup/programs.js';
import { runJest } from './setup/run.js';

ensureBuilt({ withDev: true });
await ensurePrograms(postgres, redis, etcd, patroni);
runJest(['--testMatch', '**/failover.check.ts', ...process.argv.slice(2)]);
