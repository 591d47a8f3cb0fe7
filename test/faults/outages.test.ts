import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Database } from '../../src/platform/database/database.js';
import { Queues } from '../../src/platform/queue/queues.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startPostgres, startRedis } from '../support/servers.js';
import { eventually, type Service, startService } from '../support/service.js';
import { COMMIT_MODES, NAME_ALL_ITEMS, NOTE_COMMIT_MODE } from '../support/tables.js';
import { promote, synchronousStandby } from './deployment.js';
import { Proxy } from './proxy.js';

const cleanUps: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function started<T extends { stop(): unknown }>(starting: Promise<T>) {
  const it = await starting;
  cleanUps.push(() => it.stop());
  return it;
}

async function behindProxy(url: string, settings = {}) {
  const proxy = await Proxy.to(url);
  cleanUps.push(() => proxy.close());
  const service = await started(
    startService({ logLevel: 'silent', ...settings }, new TestDatabase(proxy.url)),
  );
  return { ...service, proxy };
}

/** A worker of its own, since sweeps go on without the queue and so would hide a dead one. */
function jobsOf({ app }: Service) {
  const queues = app.get(Queues);
  const done = new Set<string>();
  queues.work('test', async (job) => done.add(job.name));
  return {
    areRun: (name: string) =>
      eventually(() => {
        queues.remind('test', name, {}, { jobId: name });
        expect(done).toContain(name);
      }),
  };
}

async function expectHoldsToExpire({ api, db }: Service) {
  const sku = crypto.randomUUID();
  await api.item(sku, {}, 1);
  const { id } = await api.hold({ [sku]: 1 }, { ttlSeconds: 1 });
  await eventually(async () => {
    expect((await db.events('reservation.expired')).map(({ data }) => data.id)).toContain(id);
  });
}

describe('PostgreSQL', () => {
  test('falling silent fails every kind of request with 503, while a query that is only long is left alone', async () => {
    const { app, api, proxy } = await behindProxy((await TestDatabase.create()).url);
    await api.item('A', {}, 5);
    const shop = await api.as('checkout');
    await app.get(Database).query('SELECT pg_sleep(4.5)');

    proxy.partition();
    const asked = [
      api.reserve({ A: 1 }),
      api.get('/v1/items/A/stock'),
      api.get('/v1/audit'),
      shop.reserve({ A: 1 }),
    ];
    for (const { status, body } of await Promise.all(asked))
      expect([status, body.code]).toEqual([503, 'unavailable']);

    proxy.leadTo();
    await eventually(() => shop.hold({ A: 5 }));
  });

  test('a commit is flushed before it is answered, even where the database is set not to wait', async () => {
    const db = await TestDatabase.create();
    await db.query(`ALTER DATABASE ${new URL(db.url).pathname.slice(1)} SET synchronous_commit = off`);
    const { api } = await started(startService({}, db));
    await db.query(NOTE_COMMIT_MODE);
    await api.item('A', {}, 1);
    await api.hold({ A: 1 });
    expect(await db.query(COMMIT_MODES)).toEqual([{ waited: 'on' }]);
  });

  test('a standby is never read from, and is used once it has been promoted', async () => {
    const primary = await started(startPostgres());
    const { api, proxy } = await behindProxy(primary.url);
    await api.item('A', {}, 5);
    const standby = await started(synchronousStandby(primary));
    proxy.leadTo(standby.port);
    await primary.crash();

    // Several times, so that not only the broken connections are seen to fail.
    for (let count = 0; count < 3; count++) {
      for (const path of ['/v1/items/A/stock', '/v1/items/A', '/readyz']) {
        expect((await api.get(path)).status).toBe(503);
      }
    }
    await promote(standby);
    await eventually(() => api.hold({ A: 5 }));
  });

  test('connections leave a primary that has been made read-only', async () => {
    const old = await started(startPostgres());
    const { api, proxy } = await behindProxy(old.url);
    await api.item('A', { name: 'Old' });
    await ok(api.get('/v1/items/A'));
    const successor = await started(synchronousStandby(old));
    await promote(successor);
    await new TestDatabase(successor.url).query(NAME_ALL_ITEMS, ['New']);

    proxy.leadTo(successor.port);
    const fenced = new TestDatabase(old.url);
    await fenced.query('ALTER SYSTEM SET default_transaction_read_only = on');
    await fenced.query('SELECT pg_reload_conf()');
    await eventually(async () => expect((await api.get('/v1/items/A')).body.name).toBe('New'));
  });

  test('its queue survives a failed first connection and a crash, and does not spin meanwhile', async () => {
    const postgres = await started(startPostgres());
    const service = await behindProxy(postgres.url, { role: 'all' });
    await postgres.crash();
    const jobs = jobsOf(service);
    await sleep(200);
    await postgres.start();
    await jobs.areRun('after a failed first connection');

    await postgres.crash();
    const [before, since] = [service.proxy.accepted, performance.now()];
    await sleep(1_000);
    expect((service.proxy.accepted - before) / ((performance.now() - since) / 1000)).toBeLessThan(100);
    await postgres.start();
    await jobs.areRun('after a crash');
    await expectHoldsToExpire(service);
  });
});

test('with Redis down at start, killed or emptied, holds expire and jobs resume', async () => {
  const redis = await started(startRedis());
  await redis.crash();
  const service = await started(startService({ role: 'all', redisUrl: redis.url, logLevel: 'silent' }));
  const jobs = jobsOf(service);
  expect((await service.api.get('/readyz')).status).toBe(200);
  await expectHoldsToExpire(service);
  const queues = service.app.get(Queues);
  const count = () => queues.ask(() => queues.queue('test').getWaitingCount());
  await expect(count()).rejects.toMatchObject({ code: 'unavailable' });

  await redis.start();
  await jobs.areRun('after a late start');
  await redis.crash();
  await redis.start();
  await jobs.areRun('after a kill');

  const client = new Redis(redis.url);
  await client.flushall();
  client.disconnect();
  await jobs.areRun('after a flush');
  await eventually(async () =>
    expect(await queues.queue('sweeps').getJobScheduler('expire-holds')).toBeDefined(),
  );
  await eventually(async () => expect(await count()).toBe(0));
}, 120_000);
