import type { INestApplicationContext } from '@nestjs/common';
import type { Outcome } from '../../engine/answer.js';
import { Refusal } from '../../refusal.js';
import { configFromEnvironment } from '../../platform/config.js';
import type { Caller } from '../../platform/http/route.js';
import { withDatabaseUrl } from '../cluster/database-url.js';

/** Whoever can run the command line has the database, and so every right. */
export const CLI: Caller = { client: 'cli', scope: 'admin' };

/** Runs `work` with the service's providers, without HTTP or jobs. */
export function withApp<T>(work: (app: INestApplicationContext) => Promise<T>): Promise<T> {
  const config = configFromEnvironment({ role: 'api', logLevel: 'silent' });
  return withDatabaseUrl(async (databaseUrl) => {
    const [{ NestFactory }, { ServerModule }] = await Promise.all([
      import('@nestjs/core'),
      import('../server/server.module.js'),
    ]);
    const module = ServerModule.with(Object.assign(config, { databaseUrl }));
    const app = await NestFactory.createApplicationContext(module, { logger: false, abortOnError: false });
    try {
      return await work(app);
    } finally {
      await app.close();
    }
  }, config);
}

export function resultOf<T>(outcome: Outcome<T>): T {
  if (outcome instanceof Refusal) throw new Error(outcome.detail);
  return outcome.result;
}
