import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { background, freePort, scratch, startRedis, supervise, type TestServer } from '../support/servers.js';
import { eventually } from '../support/service.js';

const NAME = 'queue';

async function ask(url: string, command: string, ...args: string[]): Promise<any> {
  const client = new Redis(url, { retryStrategy: () => null }).on('error', () => undefined);
  try {
    return await client.call(command, ...args);
  } finally {
    client.disconnect();
  }
}

async function startSentinel(master: TestServer) {
  const place = scratch('sentinel', 'KILL');
  const port = await freePort();
  const url = `redis://127.0.0.1:${port}`;
  const file = join(place.root, 'sentinel.conf');
  const lines = [
    'bind 127.0.0.1',
    `port ${port}`,
    `sentinel monitor ${NAME} 127.0.0.1 ${master.port} 2`,
    `sentinel down-after-milliseconds ${NAME} 2000`,
    `sentinel failover-timeout ${NAME} 10000`,
  ];
  writeFileSync(file, lines.join('\n'));
  const run = () => background('redis-server', [file, '--sentinel'], place.log);
  return supervise(place, { url, port, dir: place.root }, run, () => ask(url, 'ping'));
}

/** A Redis master and its replica, under three Sentinels. */
export class Sentinels {
  master: TestServer;
  replica: TestServer;
  private sentinels: TestServer[] = [];

  async start() {
    const settings = { 'repl-diskless-sync-delay': '0' };
    this.master = await startRedis({ settings });
    this.replica = await startRedis();
    await ask(this.replica.url, 'replicaof', '127.0.0.1', String(this.master.port));
    await eventually(async () => expect(await ask(this.replica.url, 'role')).toContain('connected'));
    this.sentinels = await Promise.all([1, 2, 3].map(() => startSentinel(this.master)));
  }

  get url() {
    return `redis+sentinel://${this.sentinels.map(({ port }) => `127.0.0.1:${port}`)}/${NAME}`;
  }

  promoted() {
    return eventually(async () => expect((await ask(this.replica.url, 'role'))[0]).toBe('master'), 90_000);
  }

  async stop() {
    await Promise.all([this.master, this.replica, ...this.sentinels].map((server) => server?.stop()));
  }
}
