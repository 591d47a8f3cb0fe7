import { once } from 'node:events';
import {
  chmodSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createSecureContext, createServer } from 'node:tls';
import { giveToServerAccount } from '../../src/hosts/cluster/postgres-server.js';
import { afterTest, tempDir } from '../cluster/fixtures.js';
import { TestDatabase } from '../support/database.js';
import { freePort, startPostgres, startRedis, type TestServer } from '../support/servers.js';
import { eventually, spawnService } from '../support/service.js';
import { run, started, stockhold } from './fixtures.js';

const dir = mkdtempSync('/tmp/stockhold-test-tls-');
const [cert, key, rules] = ['cert.pem', 'key.pem', 'pg_hba.conf'].map((name) => join(dir, name));
let postgres: TestServer;

beforeAll(async () => {
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  await run('openssl', [...request.split(' '), '-out', cert, '-keyout', key]);
  chmodSync(dir, 0o711);
  giveToServerAccount(key);
  // Only the database that shows whether the server is up can be reached without TLS.
  writeFileSync(rules, 'hostssl all all all trust\nhost postgres all all trust\n');
  postgres = await startPostgres({
    settings: { ssl: 'on', ssl_cert_file: cert, ssl_key_file: key, hba_file: rules },
  });
});

afterAll(async () => {
  await postgres.stop();
  rmSync(dir, { recursive: true });
});

async function urlWith(query: string, host = 'localhost') {
  return `${(await TestDatabase.create(postgres.url)).url.replace('127.0.0.1', host)}?${query}`;
}

function homeWithAuthority() {
  const HOME = tempDir();
  mkdirSync(join(HOME, '.postgresql'));
  copyFileSync(cert, join(HOME, '.postgresql/root.crt'));
  return { HOME };
}

test.each([
  ["verify-full and Node's authorities", 'sslmode=verify-full', () => ({ NODE_EXTRA_CA_CERTS: cert })],
  ["verify-full and libpq's file", 'sslmode=verify-full', homeWithAuthority],
  ['require, and an authority of its own', 'sslmode=require', () => ({})],
])('one URL serves the service and its backup: %s', async (_name, query, environment) => {
  const env = { HOME: tempDir(), DATABASE_URL: await urlWith(query), ...environment() };
  await stockhold(env, 'migrate');
  expect((await stockhold(env, 'backup', join(env.HOME, 'dump'))).stdout).toMatch(/Backed up/);
});

test('a restore takes the same URL, and verify-ca does not look at the name', async () => {
  const [from, to] = await Promise.all(
    [1, 2].map(() => urlWith(`sslmode=verify-ca&sslrootcert=${cert}`, '127.0.0.1')),
  );
  const file = join(tempDir(), 'dump');
  await stockhold({ DATABASE_URL: from }, 'migrate');
  await stockhold({ DATABASE_URL: from }, 'backup', file);
  expect((await stockhold({ DATABASE_URL: to }, 'restore', file)).stdout).toMatch(/Restored/);
});

test('verify-full refuses an unknown authority and a wrong name; prefer does without TLS', async () => {
  const migrate = (DATABASE_URL: string) => stockhold({ HOME: tempDir(), DATABASE_URL }, 'migrate');
  await expect(migrate(await urlWith('sslmode=verify-full'))).rejects.toThrow(/self-signed/);
  const misnamed = await urlWith(`sslmode=verify-full&sslrootcert=${cert}`, '127.0.0.1');
  await expect(migrate(misnamed)).rejects.toThrow(/altnames/);
  expect((await migrate(`${(await TestDatabase.create()).url}?sslmode=prefer`)).stdout).toMatch(/Applied/);
});

test('rediss:// reaches a Redis whose host routes by name', async () => {
  const redis = await started(startRedis());
  const context = createSecureContext({ cert: readFileSync(cert), key: readFileSync(key) });
  // It has no certificate for a client that names no server.
  const router = createServer({ SNICallback: (_name, done) => done(null, context) }, (client) => {
    const server = connect(redis.port, '127.0.0.1');
    client.pipe(server).pipe(client);
    for (const socket of [client, server]) socket.on('error', () => undefined);
  });
  const port = await freePort();
  await once(router.listen(port, '127.0.0.1'), 'listening');
  afterTest(() => router.close());

  const DATABASE_URL = (await TestDatabase.create()).url;
  const { api } = await started(
    spawnService({ DATABASE_URL, REDIS_URL: `rediss://localhost:${port}`, NODE_EXTRA_CA_CERTS: cert }),
  );
  await eventually(async () => expect((await api.get('/metrics')).body).toContain('stockhold_queue_up 1'));
});
