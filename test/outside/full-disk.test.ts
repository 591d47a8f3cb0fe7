import { eventually, startService } from '../support/service.js';
import { started } from './fixtures.js';

const FULL = { status: 503, body: { detail: "PostgreSQL's disk is full." } };

test('a write that finds the disk full makes the process not ready, until the writes stop failing', async () => {
  const { api, db } = await started(startService({ logLevel: 'silent' }));
  await api.item('A', {}, 5);
  await db.query(`
    CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
    CREATE TRIGGER full_disk BEFORE INSERT ON stockhold.reservations EXECUTE FUNCTION full_disk()`);
  expect((await api.reserve({ A: 1 })).status).toBe(503);
  expect(await api.get('/readyz')).toMatchObject(FULL);
  await eventually(async () => expect((await api.get('/readyz')).status).toBe(200));
});
