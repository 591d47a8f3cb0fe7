import { jest } from '@jest/globals';
import { Redis } from 'ioredis';
import { Log } from '../../src/platform/log.js';
import { Queues } from '../../src/platform/queue/queues.js';
import { SWEEPS_QUEUE } from '../../src/platform/queue/sweeps.js';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startRedis } from '../support/servers.js';
import { eventually, QUEUES, type Service, spawnService, startService } from '../support/service.js';
import { freezeReservation, HELD_UNITS, UNFREEZE_RESERVATION } from '../support/tables.js';
import { times } from './fixtures.js';

const expiries = async (db: TestDatabase, { id }) =>
  (await db.events('reservation.expired')).filter((it) => it.data.id === id);
const announced = (db: TestDatabase, hold) =>
  eventually(async () => expect(await expiries(db, hold)).toHaveLength(1));

describe.each(QUEUES)('with jobs on %s', (_name, settings) => {
  let service: Service;
  const hold = async (sku: string, ttlSeconds: number) => {
    await service.api.item(sku, {}, 2);
    return service.api.hold({ [sku]: 2 }, { ttlSeconds });
  };
  beforeAll(async () => (service = await startService({ ...settings, role: 'all', logLevel: 'silent' })));
  afterAll(() => service.stop());
  afterEach(async () => expect(await service.api.audit()).toMatchObject({ ok: true }));

  test('a hold gets a delayed job for its deadline', async () => {
    const { expiresAt } = await hold('JOB', 600);
    const queue = service.app.get(Queues).queue(SWEEPS_QUEUE);
    await eventually(async () => {
      const offsets = (await queue.getDelayed()).map(
        (job) => job.timestamp + job.delay - Date.parse(expiresAt),
      );
      expect(offsets.filter((ms) => ms >= 0 && ms < 60_000)).toHaveLength(1);
    });
  });

  test('a hold expires with no request, and one released twice is left alone', async () => {
    const { api, db } = service;
    const released = await hold('RELEASED', 60);
    await ok(api.act(released, 'extend', { ttlSeconds: 1 }));
    await times(2, () => ok(api.act(released, 'release')));
    await announced(db, await hold('ABANDONED', 1));
    expect(await api.reservation(released)).toMatchObject({ status: 'released' });
    const stored = await db.query(HELD_UNITS, [['RELEASED', 'ABANDONED']]);
    expect(stored).toMatchObject([{ held: 0 }, { held: 0 }]);
  });

  test('an extended hold outlives its old deadline and not its new one', async () => {
    const { api, db } = service;
    const extended = await hold('EXTENDED', 60);
    await ok(api.act(extended, 'extend', { ttlSeconds: 300 }));
    await db.advance(60);
    await announced(db, await hold('WITNESS', 1));
    expect(await api.reservation(extended)).toMatchObject({ status: 'held' });
    await db.advance(240);
    await announced(db, extended);
  });

  test('a hold that cannot be released is reported, and keeps no other from expiring', async () => {
    const { app, db } = service;
    const logged = jest.spyOn(app.get(Log), 'error');
    const [stuck, ...others] = [await hold('STUCK', 60), await hold('STUCK', 60), await hold('FINE', 60)];
    await db.query(freezeReservation(stuck.id));
    await db.advance(60);
    for (const other of [...others, await hold('LATER', 1)]) await announced(db, other);
    await eventually(() =>
      expect(logged.mock.calls.map(([facts]) => facts)).toContainEqual(
        expect.objectContaining({ reservationId: stuck.id }),
      ),
    );
    expect(await expiries(db, stuck)).toEqual([]);
    await db.query(UNFREEZE_RESERVATION);
    await announced(db, await hold('NUDGE', 1));
    await announced(db, stuck);
  });
});

test('holds are taken and expire while Redis is down from the start, and after it is emptied', async () => {
  const redis = await startRedis();
  await redis.crash();
  const { api, app, db, stop } = await startService({ role: 'all', redisUrl: redis.url, logLevel: 'silent' });
  try {
    await ok(api.get('/readyz'));
    await api.item('A', {}, 1);
    await announced(db, await api.hold({ A: 1 }, { ttlSeconds: 1 }));

    await redis.start();
    const hold = await api.hold({ A: 1 }, { ttlSeconds: 600 });
    await eventually(async () =>
      expect(await app.get(Queues).queue(SWEEPS_QUEUE).getDelayedCount()).toBeGreaterThan(0),
    );
    const client = new Redis(redis.url);
    await client.flushall().finally(() => client.disconnect());
    await db.advance(600);
    await announced(db, hold);
  } finally {
    await stop();
    await redis.stop();
  }
});

test('servers in UTC+14 and UTC-11 agree on deadlines and dates', async () => {
  const db = await TestDatabase.create();
  const start = (TZ: string) =>
    spawnService(
      { DATABASE_URL: db.url, TZ, PGOPTIONS: `-c timezone=${TZ}`, STOCKHOLD_HOLD_SECONDS: '900' },
      ['serve', '--role', 'api'],
    );
  const servers = [await start('Pacific/Kiritimati'), await start('Pacific/Pago_Pago')];
  try {
    expect((await ok(servers[1].api.get('/v1/locations'))).data[0]).toMatchObject({
      timeZone: 'Pacific/Kiritimati',
    });
    for (const [{ api: writer }, { api: reader }] of [servers, servers.toReversed()]) {
      const { sku } = await ok(writer.post('/v1/items', { tracking: 'lot' }));
      await writer.receive({ sku, lot: 'L', expiresOn: '2099-03-31', delta: 1 });
      const hold = await writer.hold({ [sku]: 1 });
      expect(Math.abs(Date.parse(hold.expiresAt) - Date.now() - 900_000)).toBeLessThan(60_000);
      expect(await reader.reservation(hold)).toEqual(hold);
      expect([hold.lines[0].allocations, (await ok(reader.get(`/v1/lots?sku=${sku}`))).data]).toMatchObject(
        Array(2).fill([{ expiresOn: '2099-03-31' }]),
      );
    }
  } finally {
    await Promise.all(servers.map((it) => it.stop()));
  }
});
