import { join } from 'node:path';
import { Database } from '../../src/platform/database/database.js';
import { tempDir } from '../cluster/fixtures.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, startService } from '../support/service.js';
import { started, stockhold } from './fixtures.js';

const LEGACY = 'Asia/Calcutta';

/** A database that knows no Asia/Calcutta, like those of Debian 13. */
async function withoutOldNames() {
  const db = await TestDatabase.create();
  await db.query(`CREATE OR REPLACE VIEW pg_catalog.pg_timezone_names AS
    SELECT * FROM pg_timezone_names() WHERE name NOT LIKE '%Calcutta';
    ALTER FUNCTION pg_catalog.timezone(text, timestamptz) RENAME TO in_any_zone;
    CREATE FUNCTION pg_catalog.timezone(text, timestamptz) RETURNS timestamp LANGUAGE sql IMMUTABLE
      RETURN in_any_zone(replace($1, 'Calcutta', 'Nowhere'), $2)`);
  return db;
}

const zones = async (db: TestDatabase) =>
  (await db.query('SELECT DISTINCT time_zone FROM stockhold.locations')).map((row) => row.time_zone);

test('the first start and an edit take a name that the server knows', async () => {
  const db = await withoutOldNames();
  await stockhold({ DATABASE_URL: db.url, TZ: 'Asia/Kolkata' }, 'migrate');
  expect(await zones(db)).toEqual(['Asia/Kolkata']);
  const { api } = await started(startService({}, db));
  expect((await ok(api.put('/v1/locations/shed', { timeZone: 'asia/calcutta' }))).timeZone).toBe(
    'Asia/Kolkata',
  );
  expect((await api.put('/v1/locations/shed', { timeZone: 'Mars/Olympus' })).status).toBe(400);
});

test.each(['Etc/Unknown', 'Auckland'])('with TZ=%s the first start asks, and makes nothing', async (TZ) => {
  const db = await TestDatabase.create();
  await expect(stockhold({ DATABASE_URL: db.url, TZ }, 'migrate')).rejects.toThrow(/Set TZ to a name/);
  expect(await db.query(`SELECT FROM pg_namespace WHERE nspname = 'stockhold'`)).toEqual([]);
});

test('a name that the server lacks is replaced on restore, at start and while running, or else is named', async () => {
  const [db, copy] = await Promise.all([withoutOldNames(), withoutOldNames()]);
  const setZone = (zone: string) => db.query('UPDATE stockhold.locations SET time_zone = $1', [zone]);
  const open = async () => (await Database.open({ databaseUrl: db.url, poolSize: 2 })).destroy();
  await open();
  await setZone(LEGACY);
  const file = join(tempDir(), 'dump');
  await stockhold({ DATABASE_URL: db.url }, 'backup', file);
  await stockhold({ DATABASE_URL: copy.url }, 'restore', file);
  expect(await zones(copy)).toEqual(['Asia/Kolkata']);

  const { api } = await started(startService({}, db));
  await api.item('A', {}, 2);
  await api.hold({ A: 1 });

  // As when a failover leads to a server with other zones.
  await setZone(LEGACY);
  await db.query(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'stockhold-watch'`);
  await eventually(async () => expect(await zones(db)).toEqual(['Asia/Kolkata']));

  await setZone('Mars/Olympus');
  expect(await api.get('/readyz')).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('Mars/Olympus') },
  });
  await expect(open()).rejects.toThrow(/no name for Mars\/Olympus, the time zone of location/);
});
