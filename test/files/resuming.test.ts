import { ImportWorker } from '../../src/features/imports/import-worker.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, QUEUES, spawnService, startService } from '../support/service.js';
import { csv, finish, imported, upload } from './importing.js';

const ROWS = 3_500;
// Deliveries, since a count applied twice would look the same.
const DELIVERY = csv('sku,qty', ...Array.from({ length: ROWS }, (_, n) => `S${n},2`));
const ADD = 'mode=add&createItems=true';

const totals = async (db: TestDatabase) =>
  (
    await db.query(
      'SELECT count(*) AS movements, count(DISTINCT item_id) AS items, sum(on_hand) AS units FROM stockhold.movements',
    )
  )[0];
const ONCE = { movements: ROWS, items: ROWS, units: 2 * ROWS };

test.each(QUEUES)(
  'killed between a chunk and its record, an import resumes (%s queue)',
  async (_, { redisUrl }) => {
    const front = await startService();
    const { api, db } = front;
    const { id } = await ok(upload(api, DELIVERY, ADD));
    const environment = { DATABASE_URL: db.url, REDIS_URL: redisUrl };

    const blocker = await db.connect();
    await blocker.query('BEGIN; SELECT FROM stockhold.import_chunks WHERE number = 1 FOR UPDATE');
    let worker = await spawnService(environment, ['serve', '--role', 'worker']);
    try {
      const stuck = `FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%import_chunks%'`;
      await eventually(async () => expect(await db.query(`SELECT ${stuck}`)).toHaveLength(1));
      await worker.stop('SIGKILL');
      // PostgreSQL would otherwise finish the dead process's statement.
      await db.query(`SELECT pg_terminate_backend(pid, 30000) ${stuck}`);
      await blocker.end();
      expect(await ok(api.get(`/v1/imports/${id}`))).toMatchObject({
        status: 'running',
        applied: 1_000,
        percent: 25,
      });
      expect((await totals(db)).movements).toBe(2_000);

      worker = await spawnService(environment, ['serve', '--role', 'worker']);
      await eventually(async () =>
        expect(await ok(api.get(`/v1/imports/${id}`))).toMatchObject({
          status: 'completed',
          applied: ROWS,
          skipped: 0,
        }),
      );
      expect(await totals(db)).toEqual(ONCE);
      expect(await api.audit()).toMatchObject({ ok: true });
    } finally {
      await worker.stop();
      await front.stop();
    }
  },
);

test('two workers on one import apply and count each row once', async () => {
  const one = await startService();
  const two = await startService({}, one.db);
  try {
    const accepted = await ok(upload(one.api, DELIVERY, ADD));
    const results = await Promise.all([finish(one, accepted), finish(two, accepted), finish(two, accepted)]);
    expect(results).toMatchObject(Array(3).fill({ status: 'completed', applied: ROWS }));
    expect(await totals(one.db)).toEqual(ONCE);
  } finally {
    await Promise.all([one.stop(), two.stop()]);
  }
});

test('an import that cannot be applied fails, and does not hold up the next', async () => {
  const service = await startService({ logLevel: 'silent' });
  try {
    const broken = await ok(upload(service.api, 'sku,qty\nA,1', ADD));
    await service.db.query(`UPDATE stockhold.import_chunks SET lines = '{}'`);
    const next = await ok(upload(service.api, 'sku,qty\nB,1', ADD));
    await service.app.get(ImportWorker).applyNextChunks();
    expect((await ok(service.api.get(`/v1/imports/${broken.id}`))).status).toBe('queued');
    expect(await finish(service, next)).toMatchObject({ status: 'completed', applied: 1 });
    expect(await finish(service, broken)).toMatchObject({ status: 'failed', applied: 0, problemCount: 1 });

    const stopped = await ok(upload(service.api, 'sku,qty\nC,1\nC,2', ADD));
    await service.db.query(
      `UPDATE stockhold.import_chunks SET lines = jsonb_set(lines::jsonb, '{0,6}', '0.5')`,
    );
    expect(await finish(service, stopped)).toMatchObject({ status: 'failed', skipped: 2, rejected: 2 });
    expect(await imported(service, 'sku,qty\nC,1\nC,2', ADD)).toMatchObject({ applied: 2 });
  } finally {
    await service.stop();
  }
});

test('when one of two chunks cannot be applied, only its own rows are rejected', async () => {
  const service = await startService({ logLevel: 'silent' });
  try {
    const accepted = await ok(upload(service.api, DELIVERY, ADD));
    await service.db.query(
      `UPDATE stockhold.import_chunks SET lines = jsonb_set(lines::jsonb, '{0,6}', '0.5') WHERE number = 0`,
    );
    const { status, applied, rejected } = await finish(service, accepted);
    expect({ status, applied, rejected }).toEqual({
      status: 'failed',
      applied: (await totals(service.db)).items,
      rejected: ROWS - applied,
    });
    expect(applied).toBeGreaterThan(0);
  } finally {
    await service.stop();
  }
});
