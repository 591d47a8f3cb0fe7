import { join } from 'node:path';
import { runnerImport } from 'vite';

export default async function startSharedServers() {
  // Tests must never reach the developer's own database, queue or data directory.
  for (const name of Object.keys(process.env)) {
    if (/^(DATABASE_(READ_)?URL|OTEL_.*|REDIS_URL|PORT|HOST|STOCKHOLD_.*|PG[A-Z_]+)$/.test(name))
      delete process.env[name];
  }

  // Jest's resolver does not serve this file, so it cannot follow `.js` imports to TypeScript sources.
  const { module: servers } = await runnerImport(join(import.meta.dirname, 'servers.ts'));
  const [postgres, redis] = await Promise.all([servers.startPostgres(), servers.startRedis()]);
  globalThis.sharedServers = [postgres, redis];

  process.env.TEST_POSTGRES_URL = postgres.url;
  process.env.TEST_REDIS_URL = redis.url;
  process.env.STOCKHOLD_DATA_DIR = join(postgres.dir, '..', 'default-data-dir');
}
