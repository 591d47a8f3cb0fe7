import { ACTIVITY_STEP, COUNT_ACTIVITY } from '../../src/features/console/activity.js';
import { EXPIRE_HOLDS } from '../../src/features/expiry/hold-expiry.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { ok } from '../support/api.js';
import { eventually, type Service, startService } from '../support/service.js';

let service: Service;

beforeEach(async () => {
  service = await startService();
  await service.db.setClock('2031-03-10T12:00:10Z');
  await ok(service.api.put('/v1/locations/main', { timeZone: 'UTC' }));
});
afterEach(() => service.stop());

const overview = (period = 'day') => ok(service.api.get(`/v1/overview?period=${period}`));
const count = ({ app } = service) => app.get(Sweeps).run(COUNT_ACTIVITY);

async function totals(period?: string) {
  const { activity } = await overview(period);
  return ['held', 'confirmed', 'expired'].map((key) => activity.reduce((sum, span) => sum + span[key], 0));
}

test('activity is the same before and after it is counted, and falls in its own span', async () => {
  const { api, db } = service;
  await api.item('A', {}, 10);
  await api.paid({ A: 1 });
  await api.hold({ A: 1 }, { ttlSeconds: 600 });
  expect(await totals()).toEqual([2, 1, 0]);
  await count();
  await db.advance(2 * 3600);
  await api.hold({ A: 9 });
  await service.app.get(Sweeps).run(EXPIRE_HOLDS);

  expect(await totals()).toEqual([3, 1, 1]);
  await count();
  expect([await totals('hour'), await totals(), await totals('week')]).toEqual([
    [1, 0, 1],
    [3, 1, 1],
    [3, 1, 1],
  ]);
  const { activity } = await overview();
  expect(activity).toHaveLength(48);
  expect(activity.filter((span) => span.held > 0)).toEqual([
    { from: '2031-03-10T12:00:00.000Z', held: 2, confirmed: 1, expired: 0 },
    { from: '2031-03-10T14:00:00.000Z', held: 1, confirmed: 0, expired: 1 },
  ]);
});

test('a backlog is admitted, and two workers count each event of it once', async () => {
  const events = 2 * ACTIVITY_STEP + 7;
  await service.db.query(
    `WITH moved AS (UPDATE stockhold.event_counter SET last_id = $1)
     INSERT INTO stockhold.events SELECT n, stockhold.clock(), 'reservation.held', '{}' FROM generate_series(1, $1) n`,
    [events],
  );
  expect((await overview()).activityComplete).toBe(false);
  const other = await startService({}, service.db);
  try {
    await eventually(async () => {
      await Promise.all([count(), count(other)]);
      expect((await overview()).activityComplete).toBe(true);
    });
  } finally {
    await other.stop();
  }
  expect(await totals()).toEqual([events, 0, 0]);
});

test('counts what needs attention', async () => {
  const { api, db } = service;
  await api.item('LOW', { lowStockThreshold: 5 }, 8);
  await api.item('SHORT', {}, 2);
  await api.hold({ LOW: 1 }, { ttlSeconds: 60 });
  await api.hold({ LOW: 3 });
  await api.paid({ SHORT: 2 });
  await ok(api.adjust('lost', { sku: 'SHORT', delta: -1 }));
  await db.advance(61);
  expect((await overview()).counts).toEqual({
    holds: 1,
    toShip: 1,
    lowItems: 1,
    outItems: 1,
    quarantineItems: 0,
    shortItems: 1,
    shortDatedLots: 0,
  });
});

test("sorts stock by days to expiry, in each location's own day", async () => {
  const { api } = service;
  await api.item('A', { tracking: 'lot' });
  await ok(api.put('/v1/locations/east', { timeZone: 'Pacific/Kiritimati' }));
  await api.receive(
    { sku: 'A', lot: 'today', expiresOn: '2031-03-10', delta: 1 },
    { sku: 'A', lot: 'today', location: 'east', delta: 2 },
    { sku: 'A', lot: '30', expiresOn: '2031-04-09', delta: 4 },
    { sku: 'A', lot: '31', expiresOn: '2031-04-10', delta: 8 },
    { sku: 'A', lot: 'far', expiresOn: '2035-01-01', delta: 16 },
    { sku: 'A', lot: 'undated', expiresOn: null, delta: 32 },
  );
  expect(await overview()).toMatchObject({
    counts: { shortDatedLots: 2 },
    unitsByExpiry: { expired: 2, within30: 5, within90: 8, within180: 0, within365: 0, later: 16 },
  });
});
