import { EXPIRE_HOLDS } from '../../src/features/expiry/hold-expiry.js';
import { REVIEW_LOCATIONS } from '../../src/features/expiry/location-review.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { type Api, linesOf, ok } from '../support/api.js';
import { eventually, QUEUES, type Service, startService } from '../support/service.js';
import { DAY, follow, scrape, startReceiver, subscribe, webhookShows } from './support.js';

let service: Service;
let api: Api;

const told = async (sku: string, types = 'stock.*') =>
  (await follow(api, '', `types=${types}`)).events
    .filter(({ data }) => data.sku === sku)
    .map(({ type }) => type);

describe('whatever the cause', () => {
  beforeAll(async () => {
    ({ api } = service = await startService());
  });
  afterAll(() => service.stop());

  const review = () => service.app.get(Sweeps).run(REVIEW_LOCATIONS);
  async function pass(seconds: number) {
    await service.db.advance(seconds);
    await service.app.get(Sweeps).run(EXPIRE_HOLDS);
    await review();
  }
  async function inDays(days: number) {
    const [{ day }] = await service.db.query(
      `SELECT (stockhold.clock() AT TIME ZONE time_zone)::date + $1::int AS day FROM stockhold.locations WHERE code = 'main'`,
      [days],
    );
    return day;
  }
  const editLot = (sku: string, edit: object) => ok(api.patch(`/v1/items/${sku}/lots/L`, edit));
  const transfer = (sku: string, from: string, to: string) =>
    ok(api.post('/v1/stock/transfers', { from, to, lines: [{ sku, lot: 'L', quantity: 5 }] }));
  const count = (sku: string, setTo: number) =>
    ok(api.adjust('counted', { sku, lot: 'L', setTo, expected: null }));
  const setMain = (sellable: boolean) => ok(api.put('/v1/locations/main', { sellable })).then(review);

  // Each takes away all five units of a lot that expires in 100 days, and then brings some back.
  const causes: Record<
    string,
    [(sku: string) => Promise<any>, (sku: string, taken: any) => Promise<unknown>]
  > = {
    'a hold and its release': [(sku) => api.hold({ [sku]: 5 }), (_sku, hold) => ok(api.act(hold, 'release'))],
    'a hold and its expiry': [(sku) => api.hold({ [sku]: 5 }), () => pass(3600)],
    'a changed cart': [
      (sku) => api.hold({ [sku]: 5 }),
      (sku, { id }) => ok(api.put(`/v1/reservations/${id}/lines`, { lines: linesOf({ [sku]: 1 }) })),
    ],
    'a kit': [
      (sku) =>
        api
          .item(`KIT-${sku}`, { components: linesOf({ [sku]: 5 }) })
          .then(() => api.hold({ [`KIT-${sku}`]: 1 })),
      (_sku, hold) => ok(api.act(hold, 'release')),
    ],
    'a sale and its return': [
      async (sku) =>
        ok(api.act(await api.paid({ [sku]: 5 }), 'fulfill', { lines: [{ sku, lot: 'L', quantity: 5 }] })),
      (sku, order) => ok(api.act(order, 'returns', { location: 'main', lines: linesOf({ [sku]: 5 }) })),
    ],
    'a write-off and a receipt': [
      (sku) => ok(api.adjust('damaged', { sku, lot: 'L', delta: -5 })),
      (sku) => api.receive({ sku, lot: 'L', delta: 5 }),
    ],
    counts: [(sku) => count(sku, 0), (sku) => count(sku, 5)],
    transfers: [(sku) => transfer(sku, 'main', 'quarantine'), (sku) => transfer(sku, 'quarantine', 'main')],
    'a recall': [
      (sku) => editLot(sku, { status: 'recalled' }),
      (sku) => editLot(sku, { status: 'active', note: 'A false alarm' }),
    ],
    'safety stock': [(sku) => api.item(sku, { safetyStock: 5 }), (sku) => api.item(sku, { safetyStock: 0 })],
    'a closed location': [() => setMain(false), () => setMain(true)],
    "a lot's expiry": [() => pass(102 * DAY), async (sku) => editLot(sku, { expiresOn: await inDays(100) })],
    'too little shelf life': [
      (sku) => api.item(sku, { minShelfLifeDays: 90 }).then(() => pass(12 * DAY)),
      (sku) => api.item(sku, { minShelfLifeDays: 0 }),
    ],
  };

  test.each(Object.keys(causes))('each crossing is told once: %s', async (cause) => {
    const sku = cause.replace(/\W/g, '-');
    const [take, giveBack] = causes[cause];
    await api.item(sku, { tracking: 'lot', lowStockThreshold: 2 });
    await api.receive({ sku, lot: 'L', expiresOn: await inDays(100), delta: 5 });
    const taken = await take(sku);
    expect(await told(sku)).toEqual(['stock.low', 'stock.out']);
    await giveBack(sku, taken);
    await pass(DAY);
    expect(await told(sku)).toEqual(['stock.low', 'stock.out', 'stock.back']);
  });

  test('stock.low is told again only after the stock has risen above the threshold', async () => {
    await api.item('LOW', { lowStockThreshold: 5 }, 8);
    await Promise.all(Array.from({ length: 6 }, () => api.hold({ LOW: 1 })));
    await api.receive({ sku: 'LOW', delta: 3 });
    await api.hold({ LOW: 1 });
    expect(await told('LOW')).toEqual(['stock.low']);
    await api.receive({ sku: 'LOW', delta: 2 });
    await api.hold({ LOW: 1 });
    expect(await told('LOW')).toEqual(['stock.low', 'stock.low']);
  });

  test('a lot in two locations is told once as expiring and once as expired', async () => {
    await ok(api.put('/v1/locations/shop', {}));
    await api.item('LOT', { tracking: 'lot' });
    const line = { sku: 'LOT', lot: 'L', expiresOn: await inDays(40), delta: 5 };
    await api.receive(line, { ...line, location: 'shop' });
    await pass(DAY);
    expect(await told('LOT', 'lot.*')).toEqual([]);
    for (const days of [10, 1, 1]) await pass(days * DAY);
    await api.receive(line);
    expect(await told('LOT', 'lot.*')).toEqual(['lot.expiring']);
    for (const days of [29, 1]) await pass(days * DAY);
    expect(await told('LOT', 'lot.*')).toEqual(['lot.expiring', 'lot.expired']);
  });
});

describe.each(QUEUES)('with the queue on %s', (_name, queue) => {
  beforeAll(async () => {
    ({ api } = service = await startService({
      ...queue,
      role: 'all',
      webhookAllow: '127.0.0.1',
      logLevel: 'silent',
    }));
  });
  afterAll(() => service.stop());

  test('selling out and then restocking gives one stock.out and then one stock.back', async () => {
    const receiver = await startReceiver();
    const webhook = await subscribe(api, receiver.url, { types: ['stock.out', 'stock.back'] });
    await api.item('A', {}, 3);
    await api.hold({ A: 3 });
    await api.receive({ sku: 'A', delta: 4 });
    await webhookShows(api, webhook, { pending: 0 });
    receiver.stop();
    expect(await told('A')).toEqual(['stock.out', 'stock.back']);
    expect(receiver.requests.map(({ event }) => [event.type, event.data.available])).toEqual([
      ['stock.out', 0],
      ['stock.back', 4],
    ]);
  });

  test('a hold that cannot be expired holds back no other, and the failure shows', async () => {
    await api.item('B', {}, 3);
    const holds = [];
    for (let count = 0; count < 3; count++) holds.push((await api.hold({ B: 1 }, { ttlSeconds: 60 })).id);
    await service.db.query(`
      CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'injected fault'; END $$;
      CREATE TRIGGER fail BEFORE UPDATE ON stockhold.reservations FOR EACH ROW WHEN (OLD.id = '${holds[0]}') EXECUTE FUNCTION fail()`);
    await service.db.advance(200);
    const expired = async () =>
      (await follow(api, '', 'types=reservation.expired')).events.map(({ data }) => data.id);

    await eventually(async () => {
      expect((await expired()).toSorted()).toEqual(holds.slice(1));
      const metrics = await scrape(api);
      expect(metrics.stockhold_overdue_holds).toBe(1);
      expect(metrics.stockhold_oldest_overdue_hold_seconds).toBeGreaterThanOrEqual(140);
      expect(metrics['stockhold_queue_jobs{queue="sweeps",state="failed"}']).toBeGreaterThan(0);
    });
    const board = await ok(api.get('/queues/api/queues?activeQueue=sweeps&status=failed'));
    expect(JSON.stringify(board)).toContain(holds[0]);

    await service.db.query('DROP TRIGGER fail ON stockhold.reservations');
    await eventually(async () => expect((await expired()).toSorted()).toEqual(holds));
  });
});
