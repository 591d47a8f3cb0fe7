import { randomBytes } from 'node:crypto';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { INestApplicationContext } from '@nestjs/common';
import { serve } from '../server/serve.js';
import { type Config, configOf } from '../../platform/config.js';

/** Serves from a temporary cluster while `running` does. The environment's database and Redis are never used. */
export async function serveThrowAway(
  settings: Partial<Pick<Config, 'role' | 'host' | 'port' | 'logLevel'>>,
  running: (url: string, adminKey: string, app: INestApplicationContext) => Promise<void>,
): Promise<void> {
  const adminKey = `demo_${randomBytes(24).toString('base64url')}`;
  await using dir = await mkdtempDisposable(join(tmpdir(), 'stockhold-demo-'));
  await serve(configOf({ ...settings, adminKey, dataDir: dir.path }), (app, url) =>
    running(url, adminKey, app),
  );
}
