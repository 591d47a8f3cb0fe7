import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type Config, configOf } from '../../src/platform/config.js';
import { ADMIN_KEY, Api } from './api.js';
import { TestDatabase } from './database.js';

export const CLI = fileURLToPath(new URL('../../dist/src/hosts/cli/main.js', import.meta.url));

/** For `describe.each`: the settings that choose each queue back end. */
export const QUEUES: [string, Partial<Config>][] = [
  ['PostgreSQL', {}],
  ['Redis', { redisUrl: process.env.TEST_REDIS_URL }],
];

/** The service in this process. Unless `role` says otherwise it runs no jobs, so nothing happens by itself. */
export async function startService(settings: Partial<Config> = {}, database?: TestDatabase) {
  const { createServer } = await import('../../src/hosts/server/server.js');
  const db = database ?? (await TestDatabase.create());
  const defaults = { role: 'api', databaseUrl: db.url, adminKey: ADMIN_KEY, logLevel: 'error' };
  const app = await createServer(configOf({ ...defaults, ...settings }));
  await app.listen(0, '127.0.0.1');
  return { app, db, api: new Api(await app.getUrl()), stop: () => app.close() };
}

export type Service = Awaited<ReturnType<typeof startService>>;

/** `stockhold serve` as a process of its own, from the build. */
export async function spawnService(environment: Record<string, string | undefined>, args = ['serve']) {
  const env = { ...process.env, PORT: '0', STOCKHOLD_ADMIN_KEY: ADMIN_KEY, ...environment };
  const child = spawn(process.execPath, [CLI, ...args], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    const collect = (chunk: Buffer) => {
      output += chunk;
      const address = /listening on (http\S+)/.exec(output);
      if (address) resolve(address[1]);
    };
    child.stdout.on('data', collect);
    child.stderr.on('data', collect);
    void exited.then(() => reject(new Error(`the service ended:\n${output}`)));
  });
  return {
    child,
    api: new Api(url),
    output: () => output,
    /** Resolves with the exit code. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return (await exited)[0];
    },
  };
}

/** Repeats `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}
