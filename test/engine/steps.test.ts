import { Engine } from '../../src/engine/engine.js';
import { REVIEW_LOCATIONS } from '../../src/features/expiry/location-review.js';
import { SETTLE_ITEMS } from '../../src/features/expiry/settling.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { settleStep, STEP_ORDERS } from '../../src/inventory/commands/settle-step.js';
import { LIMITS } from '../../src/limits.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { openShop, picks, times, verdict } from '../api/fixtures.js';
import { ok } from '../support/api.js';
import { eventually, startService } from '../support/service.js';

// This service runs no jobs, so a large change stays half done until a test sweeps.
const { api, app, db, lots, noon } = await openShop();
const engine = app.get(Engine);
const sweep = (name = SETTLE_ITEMS) => app.get(Sweeps).run(name);
const MANY = LIMITS.ordersSettled + 100;

/** Oldest first. */
const orders = (sku: string, count: number, more = {}) =>
  times(count, () =>
    engine.result(reserve({ lines: [{ sku, quantity: 1 }], ...more }, 6 * 86_400), { client: 'shop' }),
  );
const recall = (sku: string, lot = 'BAD') =>
  ok(api.patch(`/v1/items/${sku}/lots/${lot}`, { status: 'recalled' }));

/** The most that any one batch has loaded or moved while `act` ran. */
async function largestBatch(act: () => Promise<unknown>) {
  const most = { claims: 0, balances: 0, movements: 0 };
  const note = ({ books }) => {
    const stocks = [...books.stocks.values()].filter(Boolean);
    most.claims = Math.max(most.claims, stocks.flatMap((it) => it.claims).length);
    most.balances = Math.max(most.balances, stocks.flatMap((it) => it.balances).length);
    most.movements = Math.max(most.movements, books.movements.length);
  };
  engine.on('batch', note);
  await act().finally(() => engine.off('batch', note));
  return most;
}

/** How many events of each type about orders there have been since the last call. */
let cursor = '';
async function news() {
  const counts = {};
  for (let more = true; more;) {
    const page = await ok(api.get(`/v1/events?limit=1000${cursor}`));
    for (const { type } of page.data)
      if (/reallocated|short|covered/.test(type)) counts[type] = (counts[type] ?? 0) + 1;
    cursor = `&cursor=${page.nextCursor}`;
    more = page.data.length > 0;
  }
  return counts;
}
beforeEach(news);

const twoLots = (sku: string, bad: number, good: number, expiresOn = '2032-01-01') =>
  lots(sku, [
    ['BAD', expiresOn, bad],
    ['GOOD', null, good],
  ]);

test('a small recall is finished before its answer', async () => {
  await twoLots('SMALL', 5_000, 5_000);
  const order = await api.hold({ SMALL: 2_000 });
  expect(await recall('SMALL')).not.toHaveProperty('remaining');
  expect(picks(await api.reservation(order))).toEqual(['main/GOOD 2000']);
});

test('a large recall is in force at once, keeps its cover, and moves its orders in steps', async () => {
  await twoLots('LARGE', MANY + 5, MANY + 3);
  const [first, , third] = await orders('LARGE', MANY);
  const commit = await largestBatch(async () => expect((await recall('LARGE')).remaining).toBe(MANY));
  expect(commit).toMatchObject({ claims: 0, movements: 1 });

  expect(await api.stock('LARGE')).toMatchObject({ available: 3, unavailable: { owed: MANY } });
  expect(await verdict(api.reserve({ LARGE: 4 }))).toBe('409 insufficient_stock');
  expect(picks(await api.hold({ LARGE: 3 }))).toEqual(['main/GOOD 3']);
  expect(picks(await ok(api.act(third, 'confirm')))).toEqual(['main/GOOD 1']);
  expect(picks(await api.reservation(first))).toEqual(['main/BAD 1']);
  expect(await api.audit()).toMatchObject({ ok: true });

  expect((await largestBatch(sweep)).claims).toBeLessThanOrEqual(STEP_ORDERS);
  expect(await news()).toEqual({ 'reservation.reallocated': MANY });
  expect(await api.stock('LARGE')).toMatchObject({ available: 0, shortfall: 0, unavailable: { owed: 0 } });
});

test('scarce cover goes to paid orders, then the oldest, and a hold cannot jump a paid order', async () => {
  await twoLots('SCARCE', MANY, 300);
  const holds = await orders('SCARCE', MANY - 300);
  const paid = await orders('SCARCE', 300, { paid: true });
  await recall('SCARCE');
  expect(await verdict(api.act(holds.at(-1), 'confirm'))).toBe('409 insufficient_stock');
  await ok(api.act(paid.at(-1), 'fulfill', { lines: [{ sku: 'SCARCE', lot: 'GOOD', quantity: 1 }] }));
  await api.receive({ sku: 'SCARCE', lot: 'GOOD', delta: 10 });
  await sweep();

  const given = async (order) => picks(await api.reservation(order)).join();
  expect(await Promise.all([paid[0], paid.at(-1), holds[9], holds[10]].map(given))).toEqual([
    ...Array(3).fill('main/GOOD 1'),
    '',
  ]);
  expect(await news()).toEqual({ 'reservation.reallocated': 310, 'reservation.short': MANY - 310 });
});

test('paid orders take from holds on a sound lot, without reading the holds that are stranded too', async () => {
  await twoLots('TAKEN', MANY, 5);
  const paid = await orders('TAKEN', 300, { paid: true });
  await orders('TAKEN', MANY - 300);
  const sound = await api.hold({ TAKEN: 5 });
  await recall('TAKEN');
  expect((await largestBatch(sweep)).claims).toBeLessThanOrEqual(STEP_ORDERS + 1);
  expect(picks(await api.reservation(paid[4]))).toEqual(['main/GOOD 1']);
  expect((await api.reservation(sound)).lines[0].shortfall).toBe(5);
});

test('another process finishes what a crash left half done', async () => {
  await twoLots('CRASH', MANY, MANY);
  const all = await orders('CRASH', MANY);
  await recall('CRASH');
  const ids = all.slice(0, 100).map((it) => it.id);
  await engine.result(settleStep('CRASH', ids));

  const worker = await startService({ role: 'all' }, db);
  try {
    await eventually(async () => expect((await api.stock('CRASH')).unavailable.owed).toBe(0));
  } finally {
    await worker.stop();
  }
  expect(await news()).toEqual({ 'reservation.reallocated': MANY });
});

test('undoing a recall before its orders have moved leaves them where they are', async () => {
  await twoLots('UNDONE', MANY, 7);
  await orders('UNDONE', MANY);
  await recall('UNDONE');
  await ok(api.patch('/v1/items/UNDONE/lots/BAD', { status: 'active', note: 'False alarm' }));
  await sweep();
  expect(await news()).toEqual({});
  expect(await api.stock('UNDONE')).toMatchObject({ available: 7, held: MANY });
});

test('closing a busy location answers with the orders that remain', async () => {
  await ok(api.put('/v1/locations/depot', { priority: -1 }));
  await api.item('PLAIN', {}, MANY);
  await api.receive({ sku: 'PLAIN', location: 'depot', delta: MANY });
  const all = await orders('PLAIN', MANY);
  expect((await ok(api.put('/v1/locations/depot', { sellable: false }))).remaining).toBe(MANY);
  expect((await api.stock('PLAIN')).available).toBe(0);
  await sweep(REVIEW_LOCATIONS);
  await sweep();
  expect(picks(await api.reservation(all.at(-1)))).toEqual(['main 1']);
  expect(await news()).toEqual({ 'reservation.reallocated': MANY });
});

test('a delivery for many backorders covers them in steps, and no new cart takes their units', async () => {
  await api.item('AWAITED', { backorderLimit: MANY });
  await orders('AWAITED', MANY);
  await api.receive({ sku: 'AWAITED', delta: MANY + 2 });
  expect(await api.stock('AWAITED')).toMatchObject({ available: 2, backordered: 100 });
  await sweep();
  expect(await api.stock('AWAITED')).toMatchObject({ available: 2, backordered: 0 });
  expect(await news()).toEqual({ 'reservation.covered': MANY });
});

test('orders that cannot use the free units are not read', async () => {
  await ok(api.put('/v1/locations/counter', { onlyWhenNamed: true }));
  await api.item('APART', { backorderLimit: 501 });
  await orders('APART', 500);
  const local = await api.hold({ APART: 1 }, { locations: ['counter'] });
  const batch = await largestBatch(() => api.receive({ sku: 'APART', location: 'counter', delta: 9 }));
  expect(batch.claims).toBe(1);
  expect(picks(await api.reservation(local))).toEqual(['counter 1']);
});

test('availability and a refusal read no more for many serial numbers', async () => {
  await api.item('SERIAL', { tracking: 'serial' });
  await api.receive(
    ...(await times(3_000, (at) => ({ sku: 'SERIAL', lot: `S${at}`, expiresOn: null, delta: 1 }))),
  );
  const batch = await largestBatch(async () => {
    expect((await ok(api.get('/v1/availability?sku=SERIAL'))).data[0].available).toBe(3_000);
    expect((await api.reserve({ SERIAL: 999_999 })).body.shortages[0].available).toBe(3_000);
  });
  expect(batch.balances).toBeLessThanOrEqual(64);
  const first = await api.stock('SERIAL');
  const next = await ok(api.get(`/v1/items/SERIAL/stock?cursor=${first.nextCursor}`));
  expect([first.lots.length, next.lots[0].lot, next.onHand]).toEqual([1_000, 'S1000', 3_000]);
});

test('at midnight, the orders on an expired lot count as owed before anything has run', async () => {
  await twoLots('AGED', MANY, MANY + 1, '2031-01-16');
  await orders('AGED', MANY);
  await db.setClock('2031-01-17T00:00:01Z');
  expect((await api.stock('AGED')).available).toBe(1);
  await sweep(REVIEW_LOCATIONS);
  await sweep();
  expect(await news()).toEqual({ 'reservation.reallocated': MANY });
  await noon();
});

test('among many locations, a cart reads those that it needs', async () => {
  const codes = await times(200, (at) => `shop-${at}`);
  for (const [priority, code] of codes.entries()) await ok(api.put(`/v1/locations/${code}`, { priority }));
  for (const sku of ['WIDE', 'WIDER']) {
    await api.item(sku);
    await api.receive(
      ...codes.map((location) => ({ sku, location, delta: location === 'shop-150' ? 9 : 2 })),
    );
  }
  const cart = async (units: number, terms = {}) => {
    let order;
    const { balances } = await largestBatch(
      async () => (order = await api.hold({ WIDE: 1, WIDER: units }, terms)),
    );
    return [...picks(order), balances <= 20];
  };
  expect(await cart(1)).toEqual(['shop-0 1', 'shop-0 1', true]);
  expect(await cart(1, { locations: ['shop-199'] })).toEqual(['shop-199 1', 'shop-199 1', true]);
  expect(await cart(9)).toEqual(['shop-150 1', 'shop-150 9', false]);
  expect((await api.stock('WIDER')).available).toBe(199 * 2 - 2);
});

test('units that are gone are taken from a bounded number of orders at a time', async () => {
  const count = LIMITS.ordersDisplaced + 1;
  await lots('CROWD', [
    ['L1', null, count],
    ['L2', null, 1, 'quarantine'],
  ]);
  for (let made = 0; made < count; made += 1_000) await orders('CROWD', Math.min(1_000, count - made));
  const line = { sku: 'CROWD', lot: 'L1' };
  const moving = { from: 'main', to: 'quarantine', moveOrders: true, lines: [{ ...line, quantity: count }] };
  const most = await largestBatch(async () => {
    for (const pending of [
      api.adjust('counted', { ...line, setTo: 0, expected: null }),
      api.post('/v1/stock/transfers', moving),
      api.post('/v1/items/CROWD/lots/L1/rename', { to: 'L2', merge: true }),
    ])
      expect(await verdict(pending)).toBe('422 quantity_exceeded');
  });
  expect(most.claims).toBe(0);

  await ok(api.adjust('lost', { ...line, delta: -2 }));
  expect(await api.stock('CROWD')).toMatchObject({ shortfall: 2 });
});
