import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { backUp, restore } from '../../src/hosts/cluster/backup.js';
import { afterTest, hidePostgres, open, sql, tempDir } from './fixtures.js';

const SERVER = process.env.TEST_POSTGRES_URL;

/** A database that belongs to a role without superuser rights, as on a hosted server. */
async function hostedDatabase() {
  const name = `backup_${randomBytes(6).toString('hex')}`;
  await sql(SERVER, `CREATE ROLE ${name} LOGIN`);
  await sql(SERVER, `CREATE DATABASE ${name} OWNER ${name}`);
  return `postgres://${name}:p%40ss@${new URL(SERVER).host}/${name}?uselibpqcompat=true`;
}

async function stocked(url: string) {
  await sql(
    url,
    `CREATE SCHEMA stockhold;
     CREATE EXTENSION pg_trgm SCHEMA stockhold;
     CREATE TABLE stockhold.units (id serial PRIMARY KEY, name text);
     CREATE INDEX by_name ON stockhold.units USING gin (name stockhold.gin_trgm_ops);
     INSERT INTO stockhold.units (name) SELECT md5(n::text) FROM generate_series(1, 5000) n;
     CREATE TABLE public.neighbour ()`,
  );
  return url;
}

async function backupOf(url: string) {
  const file = join(tempDir(), 'stock dump');
  await backUp(url, file);
  return file;
}

const units = (url: string) => sql(url, 'SELECT * FROM stockhold.units ORDER BY id');
const has = async (url: string, name: string) =>
  (await sql(url, `SELECT to_regclass('${name}') IS NOT NULL AS found`))[0].found;

test('a backup taken beside an open transaction restores into a new cluster and onto a server', async () => {
  const source = await stocked((await open(join(tempDir(), 'a b'))).url);
  const committed = await units(source);
  const writer = new pg.Client(source);
  await writer.connect();
  afterTest(() => writer.end());
  await writer.query("BEGIN; UPDATE stockhold.units SET name = 'uncommitted'");

  const file = await backupOf(source);
  expect(statSync(file).mode & 0o777).toBe(0o600);

  for (const target of [(await open(tempDir())).url, await hostedDatabase()]) {
    await restore(target, file);
    expect(await units(target)).toEqual(committed);
    expect(await has(target, 'stockhold.by_name')).toBe(true);
    expect(await has(target, 'public.neighbour')).toBe(false);
    expect(await sql(target, 'INSERT INTO stockhold.units DEFAULT VALUES RETURNING id')).toEqual([
      { id: 5001 },
    ]);
  }
});

test('restores into an empty schema made beforehand, and only once', async () => {
  const file = await backupOf(await stocked(await hostedDatabase()));
  const target = await hostedDatabase();
  await sql(target, 'CREATE SCHEMA stockhold');
  await restore(target, file);
  await sql(target, 'DELETE FROM stockhold.units WHERE id > 1');

  await expect(restore(target, file)).rejects.toThrow(/already holds Stockhold data/);
  expect(await units(target)).toHaveLength(1);
});

test('a missing, foreign or cut-off file restores nothing', async () => {
  const file = await backupOf(await stocked(await hostedDatabase()));
  const target = await hostedDatabase();
  await expect(restore(target, `${file}.missing`)).rejects.toThrow(/does not exist/);
  truncateSync(file, statSync(file).size - 1000);
  await expect(restore(target, file)).rejects.toThrow(/end of file/);
  writeFileSync(file, 'sku,quantity\n');
  await expect(restore(target, file)).rejects.toThrow(/archive/);
  expect(await has(target, 'stockhold.units')).toBe(false);
});

test('a backup that fails keeps the earlier file and leaves no other', async () => {
  const source = await stocked(await hostedDatabase());
  const file = await backupOf(source);
  const earlier = readFileSync(file);
  await sql(source, 'REVOKE SELECT ON stockhold.units FROM CURRENT_USER');

  await expect(backUp(source, file)).rejects.toThrow(/permission denied/);
  expect(readFileSync(file).equals(earlier)).toBe(true);
  expect(readdirSync(join(file, '..'))).toEqual(['stock dump']);
});

test('says why a backup cannot be taken', async () => {
  const source = await hostedDatabase();
  await expect(backupOf(source)).rejects.toThrow(/holds no Stockhold data/);
  await stocked(source);
  await expect(backUp(source, tempDir())).rejects.toThrow(/not a regular file/);
  await expect(backUp(source, join(tempDir(), 'no/such.dump'))).rejects.toThrow(/Cannot write in/);
  hidePostgres();
  await expect(backupOf(source)).rejects.toThrow(/apt-get install postgresql-client-\d+/);
});
