import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startPgBouncer } from '../support/servers.js';
import { eventually, startService } from '../support/service.js';
import { setDefault, started } from './fixtures.js';

test('behind PgBouncer in transaction mode, with no Redis, every order is decided and jobs run', async () => {
  const db = await TestDatabase.create();
  await setDefault(db, `DateStyle = 'SQL, DMY'`);
  const pooler = await started(startPgBouncer(db.url));
  const pooled = new TestDatabase(pooler.url);
  // Several server processes, so that a connection meets one that has not prepared its statements.
  await Promise.all(Array.from({ length: 8 }, () => pooled.query('SELECT pg_sleep(0.2)')));
  const { api } = await started(startService({ role: 'all' }, pooled));
  await api.item('A', { tracking: 'lot' });
  await api.receive({ sku: 'A', lot: 'L', expiresOn: '2091-03-04', delta: 61 });

  const statuses = [];
  for (let round = 0; round < 20; round++) {
    const answers = await Promise.all([1, 2, 3, 4].map(() => api.reserve({ A: 1 }, { ttlSeconds: 600 })));
    statuses.push(...answers.map(({ status }) => status));
    await api.stock('A');
  }
  expect(statuses.sort()).toEqual([...Array(61).fill(201), ...Array(19).fill(409)]);
  expect((await ok(api.get('/v1/lots'))).data).toMatchObject([{ expiresOn: '2091-03-04' }]);
  expect((await api.get('/readyz')).status).toBe(200);
  expect((await api.get('/metrics')).body).not.toContain('stockhold_queue_up 0');

  await db.advance(601);
  await eventually(async () => expect(await db.events('reservation.expired')).toHaveLength(61));
});
