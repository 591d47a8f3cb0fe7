import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPostgresBackend, Queue } from 'bullmq';
import { DataSource } from 'typeorm';
import { postmasterPid } from '../../src/hosts/cluster/postmaster.js';
import { hidePostgres, open, sql, tempDir } from './fixtures.js';

const isUp = (dataDir: string) => postmasterPid(join(dataDir, 'postgres')) !== undefined;

function snapshot(dir: string) {
  return readdirSync(dir, { recursive: true }).map((name) => {
    const { size, mtimeMs, mode } = statSync(join(dir, String(name)));
    return [name, size, mtimeMs, mode];
  });
}

test('is durable, takes settings, and leaves a closed parent directory closed', async () => {
  const parent = tempDir();
  const { url } = await open(join(parent, 'shop/data'), { settings: { work_mem: '5MB' } });
  const names = ['fsync', 'synchronous_commit', 'full_page_writes', 'server_encoding', 'work_mem'];
  const values = await Promise.all(names.map(async (name) => (await sql(url, `SHOW ${name}`))[0][name]));
  expect(values).toEqual(['on', 'on', 'on', 'UTF8', '5MB']);
  expect(statSync(parent).mode & 0o777).toBe(0o700);
});

test.each([
  ['spaces, quotes and accents', `é "a" 5% 'b'`],
  ['a comma', 'a,b'],
  ['more bytes than a socket path may have', 'long'.repeat(40)],
])('TypeORM and BullMQ connect when the path has %s', async (_, name) => {
  const { url } = await open(join(tempDir(), name));
  const source = await new DataSource({ type: 'postgres', url }).initialize();
  expect(await source.query('SELECT 1 AS one')).toEqual([{ one: 1 }]);
  await source.destroy();

  const connection: any = { connectionString: url, migrate: true };
  const queue = new Queue('jobs', { connection }, createPostgresBackend as any);
  await queue.add('job', {});
  expect(await queue.getWaitingCount()).toBe(1);
  await queue.close();
});

test('a second user attaches, and leaves the server running', async () => {
  const dataDir = tempDir();
  const [service, command] = [await open(dataDir), await open(dataDir)];
  expect([service.owned, command.owned]).toEqual([true, false]);
  await command.close();
  expect(isUp(dataDir)).toBe(true);
  await service.close();
  expect(isUp(dataDir)).toBe(false);
});

test('a service started during a command keeps its server when the command ends', async () => {
  const dataDir = tempDir();
  const [command, service] = [await open(dataDir), await open(dataDir)];
  await command.close();
  expect(isUp(dataDir)).toBe(true);
  await service.close();
  expect(isUp(dataDir)).toBe(false);
});

test('opening while the last user closes gives a working server', async () => {
  const dataDir = tempDir();
  let cluster = await open(dataDir);
  for (let round = 0; round < 3; round++) {
    [cluster] = await Promise.all([open(dataDir), cluster.close()]);
    expect(await sql(cluster.url, 'SELECT 1 AS one')).toEqual([{ one: 1 }]);
  }
});

test('data of another major version is left untouched, with the remedy', async () => {
  const dataDir = tempDir();
  await (await open(dataDir)).close();
  writeFileSync(join(dataDir, 'postgres/PG_VERSION'), '99\n');
  const before = snapshot(dataDir);

  await expect(open(dataDir)).rejects.toThrow(/needs PostgreSQL 99.*apt-get install postgresql-99/);
  expect(snapshot(dataDir)).toEqual(before);
});

test('missing binaries give the command that installs them', async () => {
  const dataDir = tempDir();
  hidePostgres();
  await expect(open(dataDir)).rejects.toThrow(/not installed.*apt-get install postgresql.*DATABASE_URL/);
  expect(readdirSync(dataDir)).toEqual([]);
});

test("someone else's files in the cluster's place are left alone", async () => {
  const dataDir = tempDir();
  mkdirSync(join(dataDir, 'postgres'));
  writeFileSync(join(dataDir, 'postgres/notes.txt'), 'mine');
  await expect(open(dataDir)).rejects.toThrow(/not a PostgreSQL cluster/);
  expect(existsSync(join(dataDir, 'postgres/notes.txt'))).toBe(true);
});

test("a server that cannot start fails with PostgreSQL's reason", async () => {
  const opening = open(tempDir(), { settings: { work_mem: 'plenty' } });
  await expect(opening).rejects.toThrow(/did not start[^]*invalid value for parameter "work_mem"/);
});
