import type { QueryRunner } from 'typeorm';
import { MIGRATIONS } from '../../migrations/index.js';
import { Database } from '../../src/platform/database/database.js';
import { afterTest } from '../cluster/fixtures.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService, startService } from '../support/service.js';
import { setDefault, started, stockhold } from './fixtures.js';

/** Makes this process the next release. */
function addMigration(up: (runner: QueryRunner) => Promise<unknown>) {
  MIGRATIONS.push(
    class Later2799020800000 {
      up = up;
    } as any,
  );
  afterTest(() => MIGRATIONS.pop());
}

async function open(db: TestDatabase, said: string[] = []) {
  const database = await Database.open({ databaseUrl: db.url, poolSize: 2 }, (text) => said.push(text));
  await database.destroy();
  return database.applied;
}

test('once a newer release has migrated, an older one answers nothing and does not start', async () => {
  const db = await TestDatabase.create();
  const { api } = await started(spawnService({ DATABASE_URL: db.url }));
  await api.item('A', {}, 5);
  await api.hold({ A: 1 });
  addMigration(async () => undefined);
  await open(db);

  // At once, before the process has had time to look.
  const answers = await Promise.all([
    api.reserve({ A: 1 }),
    api.get('/v1/items/A'),
    api.get('/v1/items/A/stock'),
  ]);
  expect(answers.map(({ status }) => status)).toEqual([503, 503, 503]);
  const newer = /newer Stockhold.*Later2799020800000/;
  await eventually(async () => expect((await api.get('/readyz')).body.detail).toMatch(newer));
  await expect(stockhold({ DATABASE_URL: db.url }, 'migrate')).rejects.toThrow(newer);
});

test('a process that was not cut off, as behind a pooler, notices by itself', async () => {
  const { api, db } = await started(startService({ logLevel: 'silent' }));
  await api.item('A', {}, 5);
  await db.query(`INSERT INTO stockhold.migrations (timestamp, name) VALUES (1, 'Unknown')`);
  await eventually(async () => expect((await api.get('/readyz')).status).toBe(503));
  expect((await api.reserve({ A: 1 })).status).toBe(503);
});

test("a long migration outlasts the database's time-outs, reports its progress, and is waited for", async () => {
  const db = await TestDatabase.create();
  await open(db);
  for (const name of ['statement', 'lock', 'idle_in_transaction_session'])
    await setDefault(db, `${name}_timeout = '3s'`);
  const said: string[] = [];
  addMigration(async (runner) => {
    runner.dataSource.logger.logMigration('Half way.');
    await eventually(() => expect(said.join()).toMatch(/Waiting for another process/));
    expect(await runner.query('SHOW statement_timeout')).toEqual([{ statement_timeout: '0' }]);
  });
  const applied = await Promise.all([open(db, said), open(db, said)]);
  expect(applied.flat()).toEqual(['Later2799020800000']);
  expect(said.slice(0, 2)).toEqual([expect.stringMatching(/^Upgrading/), 'Half way.']);
});
