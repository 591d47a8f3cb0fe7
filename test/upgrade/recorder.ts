import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { newestServer } from '../../src/hosts/cluster/binaries.js';
import { ADMIN_KEY, Api } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { freePort, startPostgres } from '../support/servers.js';
import { readEverything } from './reads.js';
import { ask, type Call, defineClock, FILES, type Recording, stopClock } from './recording.js';
import { eventually, NOW, runShop } from './shop.js';

export async function record(cli: string) {
  const postgres = await startPostgres();
  const db = await TestDatabase.create(postgres.url);
  const url = `http://127.0.0.1:${await freePort()}`;
  const env = {
    PATH: process.env.PATH,
    POSTGRES_BIN_DIR: newestServer().bin,
    TZ: 'UTC',
    DATABASE_URL: db.url,
    PORT: new URL(url).port,
    STOCKHOLD_ADMIN_KEY: ADMIN_KEY,
    STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1',
    STOCKHOLD_LOG_LEVEL: 'error',
  };
  const receiver = createServer((request, response) => {
    request.resume().on('end', () => response.writeHead(request.url === '/broken' ? 500 : 204).end());
  }).listen(0, '127.0.0.1');

  let kill = async () => {};
  async function restart(role: string, meanwhile = async () => {}) {
    await kill();
    await meanwhile();
    const child = spawn(process.execPath, [cli, 'serve', '--role', role], { env, stdio: 'inherit' });
    const exited = once(child, 'exit');
    kill = async () => void (child.kill('SIGKILL'), await exited);
    await eventually(async () => (await fetch(`${url}/readyz`)).ok);
  }

  const writes: Call[] = [];
  class Caller extends Api {
    override async send(method: string, path: string, body?: unknown, given = {}) {
      if (method === 'GET') return super.send(method, path, body, given);
      const headers = { 'idempotency-key': randomUUID(), ...given };
      const response = await super.send(method, path, body, headers);
      if (response.status < 300) writes.push({ method, path, key: this.key, body, headers });
      return response;
    }
  }

  try {
    await restart('api');
    const kept = await runShop({
      db,
      restart,
      callerWith: (key = ADMIN_KEY) => new Caller(url, key),
      receiver: `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`,
    });

    await defineClock(db, 'clock_timestamp()');
    execFileSync(process.execPath, [cli, 'backup', FILES.backup], { env });
    const rest = ['--format=custom', '--exclude-schema=stockhold', `--file=${FILES.queue}`, db.url];
    execFileSync(join(newestServer().bin, 'pg_dump'), rest);

    await stopClock(db, NOW);
    const recording: Recording = { now: NOW, kept, ...(await readEverything(url, kept)), replays: [] };
    for (const call of writes) {
      const { status, headers, body } = await ask(url, call);
      if (headers.has('idempotent-replayed')) recording.replays.push({ ...call, status, answer: body });
    }
    writeFileSync(FILES.answers, gzipSync(JSON.stringify(recording), { level: 9 }));
    const { reads, walks, replays } = recording;
    console.log(`Recorded ${reads.length} reads, ${walks.length} lists and ${replays.length} replays.`);
  } finally {
    await kill();
    receiver.close();
    await postgres.stop();
  }
}
