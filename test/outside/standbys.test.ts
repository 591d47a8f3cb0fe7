import { setTimeout as sleep } from 'node:timers/promises';
import { Standbys } from '../../src/platform/database/standbys.js';
import { promote } from '../faults/deployment.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startPostgres, type TestServer } from '../support/servers.js';
import { eventually, type Service, spawnService, startService } from '../support/service.js';
import { started } from './fixtures.js';

// Steps on one primary and its asynchronous standby.

let primary: TestServer;
let standby: TestServer;
let service: Service;
let both: string;

beforeAll(async () => {
  primary = await startPostgres({ settings: { wal_keep_size: '256MB' } });
  standby = await startPostgres({ standbyOf: primary });
  both = `postgres://postgres@127.0.0.1:${standby.port},127.0.0.1:${primary.port}/postgres`;
  const settings = { databaseUrl: both, databaseReadUrl: standby.url, logLevel: 'silent' };
  service = await startService(settings, new TestDatabase(primary.url));
  await service.api.item('A', {}, 5);
});

afterAll(async () => {
  await service?.stop();
  await Promise.all([primary.stop(), standby.stop()]);
});

const metrics = async (): Promise<string> => ok(service.api.get('/metrics'));
const usable = () => eventually(async () => expect(await metrics()).toMatch(/standby_usable\S+ 1/));
const available = async () => (await ok(service.api.get('/v1/availability?sku=A'))).data[0].available;
const onStandby = (sql: string) => new TestDatabase(standby.url).query(sql);

test('asynchronous replication is warned of at start and in a metric, and a lone server is not', async () => {
  const { output } = await started(spawnService({ DATABASE_URL: primary.url }));
  await eventually(() => expect(output()).toMatch(/"warn".*synchronous_standby_names is empty.*could lose/));
  expect(await metrics()).toContain('stockhold_replication_unsafe 1');
  const lone = await started(startService());
  expect(await ok(lone.api.get('/metrics'))).toContain('stockhold_replication_unsafe 0');
});

test('a standby of another installation is never used', async () => {
  const { app } = await started(startService({ databaseReadUrl: standby.url }));
  const standbys = app.get(Standbys);
  await eventually(() => expect(standbys.all[0].error?.message).toMatch(/another installation/));
  expect(standbys.pick()).toBeUndefined();
});

test('a standby serves availability, and neither the cart check nor a reservation read back', async () => {
  await usable();
  await service.api.item('OWN', {}, 1);
  const hold = await service.api.hold({ OWN: 1 });
  await service.api.reservation(hold);
  await ok(service.api.post('/v1/availability', { lines: [{ sku: 'A', quantity: 1 }] }));
  const batches = () => onStandby(`SELECT FROM pg_stat_activity WHERE application_name = 'stockhold-engine'`);
  expect(await batches()).toEqual([]);
  await eventually(async () => {
    expect(await available()).toBe(5);
    expect(await batches()).not.toEqual([]);
  });
});

const reportsOn = (server: TestServer, where = 'true') =>
  new TestDatabase(server.url).query(
    `SELECT pid FROM pg_stat_activity WHERE application_name = 'stockhold-reports' AND ${where}`,
  );

test('exports, summaries and audits run on a standby, and have what was committed just before', async () => {
  await service.api.item('TOLD', { tracking: 'lot' });
  const tomorrow = new Date(Date.now() + 86_400_000).toISOString();
  const shown = {
    'exports/stock.csv': (units) => `TOLD,,main,L,,${units},`,
    'exports/summary.csv?sku=TOLD': (units) => `TOLD,0,${units},`,
    [`movements/summary?sku=TOLD&to=${tomorrow}`]: (units) => `"closing":${units}`,
    'exports/movements.csv?sku=TOLD': () => ',adjusted,TOLD,',
    'exports/trace.csv?sku=TOLD&lot=L': () => 'reservation_id',
    audit: () => '"ok":true',
  };
  const answers = [];
  let units = 0;
  for (const [path, text] of Object.entries(shown)) {
    // A busy machine may make the standby miss its second.
    await eventually(async () => {
      await service.api.receive({ sku: 'TOLD', lot: 'L', expiresOn: null, delta: 1 });
      units += 1;
      const [{ at }] = await onStandby('SELECT clock_timestamp()::text AS at');
      answers.push([JSON.stringify(await ok(service.api.get(`/v1/${path}`))), text(units)]);
      expect(await reportsOn(standby, `query_start > '${at}'`)).not.toEqual([]);
    });
  }
  for (const [answer, text] of answers) expect(answer).toContain(text);
});

test('a report that its standby gives up is finished by the primary', async () => {
  // A standby allows no lock that would hold a reader up, but it replays the primary's.
  const blocker = await service.db.connect();
  await blocker.query('BEGIN; LOCK stockhold.causes');
  // This commit flushes the log, with the lock in it.
  await service.api.item('FLUSH');
  await usable();
  const summary = ok(service.api.get('/v1/exports/summary.csv?sku=A'));
  const [{ pid }] = await eventually(async () => {
    const waiting = await reportsOn(standby, `wait_event_type = 'Lock'`);
    expect(waiting).toHaveLength(1);
    return waiting;
  });
  await onStandby(`SELECT pg_terminate_backend(${pid})`);
  await eventually(async () => expect(await reportsOn(primary, `wait_event_type = 'Lock'`)).toHaveLength(1));
  await blocker.end();
  expect((await summary).split('\n').slice(1)).toEqual(['A,0,5,0,0,0,0,0,0,0,0,0,5', '']);
});

test('one that lags or is down is passed over, and no caller notices', async () => {
  await usable();
  await onStandby('SELECT pg_wal_replay_pause()');
  await service.api.hold({ A: 1 });
  expect(await service.app.get(Standbys).caughtUp()).toBeUndefined();
  await sleep(1_100);
  expect(await available()).toBe(4);
  expect(await metrics()).toMatch(/standby_usable\S+ 0/);

  await onStandby('SELECT pg_wal_replay_resume()');
  await usable();
  await standby.crash();
  expect(await available()).toBe(4);
  await standby.start();
  await usable();
});

test('with both hosts in its URL, the service follows a promotion, even while the old primary still answers', async () => {
  await promote(standby);
  await eventually(async () => {
    await service.api.item(crypto.randomUUID());
    expect(
      await onStandby(
        `SELECT FROM pg_stat_activity WHERE application_name = 'stockhold-engine' AND query = 'COMMIT'`,
      ),
    ).not.toEqual([]);
  });
  await primary.crash();
  await service.api.hold({ A: 4 });
  expect(await available()).toBe(0);
});
