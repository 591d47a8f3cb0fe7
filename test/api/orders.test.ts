import { linesOf, ok } from '../support/api.js';
import { DAY, openShop, picks, verdict, withKey } from './fixtures.js';

const { api, db, lots, noon } = await openShop();
const [checkout, shop, warehouse] = await Promise.all(
  ['checkout', 'shop', 'warehouse'].map((it) => api.as(it)),
);
afterEach(noon);

const ledger = async ({ id }: { id: string }) =>
  (await ok(api.get(`/v1/movements?reservationId=${id}`))).data;
const lastEvent = async (type: string) => (await db.events(type)).at(-1).data;

test('only the scopes that may oversell, pass limits or act for others do', async () => {
  await api.item('A', { maxPerReservation: 2 }, 1);
  const short = { paid: true, allowShort: true };
  expect(
    await Promise.all(
      [
        checkout.reserve({ A: 2 }, short),
        shop.reserve({ A: 3 }, { ...short, overrideLimits: true }),
        shop.reserve({ A: 1 }, { client: 'checkout' }),
        shop.reserve({ A: 2 }, { allowShort: true }),
        shop.reserve({ A: 2 }, { ...short, allowPartial: true }),
        api.reserve({ A: 1 }, { client: 'chekout' }),
      ].map(verdict),
    ),
  ).toEqual([...Array(3).fill('403 forbidden'), ...Array(3).fill('400 invalid_request')]);

  const order = await api.hold(
    { A: 3 },
    { ...short, overrideLimits: true, client: 'checkout', reference: 'R' },
  );
  expect(await checkout.reservation(order)).toMatchObject({ status: 'confirmed', lines: [{ shortfall: 2 }] });
  expect(await verdict(checkout.reserve({ A: 1 }, { reference: 'R' }))).toBe('409 reference_in_use');
  expect(await verdict(shop.act(order, 'fulfill'))).toBe('404 not_found');
  expect(await verdict(warehouse.act(order, 'release'))).toBe('403 forbidden');
  await ok(warehouse.act(order, 'release', { lines: linesOf({ A: 2 }) }));
  expect(await api.stock('A')).toMatchObject({ committed: 1, shortfall: 0 });
});

test('an amended order is stored with its new terms, and the version that was paid', async () => {
  await ok(api.put('/v1/locations/north', {}));
  await lots('MED', [
    ['L1', null, 2],
    ['L2', null, 3, 'north'],
  ]);
  await api.item('B');
  const order = await shop.hold({ MED: 2, B: 1 }, { paid: true, allowShort: true });
  const lines = linesOf({ MED: 3, B: 1 });
  expect(picks(await ok(shop.act(order, 'amend', { lines, locations: ['north'] })))).toEqual(['north/L2 3']);
  await api.receive({ sku: 'B', delta: 1 });
  expect((await api.stock('B')).shortfall).toBe(1);
  await api.receive({ sku: 'B', delta: 1, location: 'north' });
  expect(await ok(shop.act(order, 'confirm', { expectedVersion: 1 }))).toMatchObject({
    version: 2,
    lines: [{}, { shortfall: 0 }],
  });
  expect(await verdict(shop.put(`/v1/reservations/${order.id}/lines`, { lines }))).toBe('409 invalid_state');
});

test("a parcel's and a return's references are in the ledger and the events", async () => {
  await api.item('C', {}, 2);
  const order = await api.paid({ C: 2 });
  await ok(warehouse.act(order, 'fulfill', { reference: 'parcel-1' }));
  await ok(
    warehouse.act(order, 'returns', { lines: linesOf({ C: 1 }), reference: 'rma-1', note: 'Too small' }),
  );
  expect((await ledger(order)).slice(0, 2)).toMatchObject([
    { kind: 'returned', reference: 'rma-1', note: 'Too small' },
    { kind: 'fulfilled', reference: 'parcel-1' },
  ]);
  expect(await lastEvent('reservation.fulfilled')).toMatchObject({ shipmentReference: 'parcel-1' });
  expect(await lastEvent('reservation.returned')).toMatchObject({ returnReference: 'rma-1' });
});

test('a shipment is undone into the lot that it was merged into, and leaves its trace', async () => {
  await lots('MIX', [
    ['TYPO', null, 2],
    ['RIGHT', null, 1],
  ]);
  const order = await api.paid({ MIX: 2 });
  const lines = [{ sku: 'MIX', lot: 'TYPO', quantity: 2 }];
  await ok(api.act(order, 'fulfill', { lines }));
  await ok(api.post('/v1/items/MIX/lots/TYPO/rename', { to: 'RIGHT', merge: true }));
  const one = { lines: linesOf({ MIX: 1 }) };
  expect(await verdict(api.post(`/v1/reservations/${order.id}/unfulfill`, one, withKey(undefined)))).toBe(
    '400 idempotency_key_required',
  );
  await ok(warehouse.act(order, 'unfulfill', one));
  expect(picks(await ok(warehouse.act(order, 'unfulfill')))).toEqual(['main/RIGHT 2']);
  expect(await api.stock('MIX')).toMatchObject({ onHand: 3, committed: 2 });
  expect((await ok(api.get('/v1/items/MIX/lots/RIGHT/trace'))).data).toMatchObject([
    { quantity: 2, fulfilled: 0 },
  ]);
});

test('a shipment that a count has already put right is undone without adding stock', async () => {
  await api.item('D', {}, 4);
  const order = await api.paid({ D: 3 });
  await ok(api.act(order, 'fulfill'));
  await db.advance(60);
  await ok(api.adjust('counted', { sku: 'D', setTo: 2, expected: 1 }));
  expect(await ok(api.act(order, 'unfulfill'))).toMatchObject({ lines: [{ fulfilled: 0, shortfall: 1 }] });
  expect(await api.stock('D')).toMatchObject({ onHand: 2, committed: 2 });
});

test('stored orders and kits count against a customer, less what came back or is old', async () => {
  await api.item('E', { maxPerCustomer: { quantity: 4, days: 2 } }, 99);
  await api.item('PAIR', { components: linesOf({ E: 2 }), maxPerCustomer: { quantity: 1, days: 2 } });
  const ann = { customer: 'ann' };
  const check = async (quantities: Record<string, number>, more: object = ann) =>
    (await ok(checkout.post('/v1/availability', { lines: linesOf(quantities), ...more }))).refusal;

  const order = await shop.paid({ PAIR: 1, E: 1 }, ann);
  expect([
    await check({ E: 1 }),
    await check({ E: 2 }),
    await check({ PAIR: 1 }),
    await check({ E: 1 }, {}),
  ]).toEqual([null, 'quantity_exceeded', 'quantity_exceeded', 'customer_required']);
  const { body } = await checkout.reserve({ E: 2 }, ann);
  expect(JSON.stringify([body.detail, body.requested])).not.toMatch(/[35]/);

  await ok(shop.act(order, 'fulfill'));
  await ok(shop.act(order, 'returns', { lines: linesOf({ PAIR: 1 }) }));
  await checkout.hold({ PAIR: 1, E: 1 }, { ...ann, ttlSeconds: 3 * DAY });
  await db.advance(2 * DAY + 1);
  expect([await check({ E: 1 }), await check({ E: 2 })]).toEqual([null, 'quantity_exceeded']);
  await db.advance(DAY);
  expect(await check({ E: 4 })).toBe(null);
});

test('an amendment is all or nothing, and keeps what has shipped, its recipe and its place in the queue', async () => {
  await api.item('F', { backorderLimit: 9 }, 2);
  await api.item('G');
  await api.item('SET', { components: linesOf({ F: 2 }) });
  const order = await api.paid({ F: 1, SET: 1 });
  const later = await api.paid({ F: 1 });
  await api.item('SET', { components: linesOf({ F: 5 }) });
  await ok(api.act(order, 'fulfill', { lines: linesOf({ F: 1 }) }));
  const amend = (quantities: Record<string, number>, more = {}) =>
    api.act(order, 'amend', { lines: linesOf(quantities), ...more });

  expect(await verdict(amend({ F: 1, G: 1 }))).toBe('409 insufficient_stock');
  expect(await verdict(amend({ SET: 1 }))).toBe('422 quantity_exceeded');
  expect(await verdict(amend({ SET: 2, F: 1 }, { expectedVersion: 7 }))).toBe('409 stale_version');
  expect((await api.reservation(order)).version).toBe(1);
  await ok(amend({ SET: 2, F: 1 }));
  await api.receive({ sku: 'F', delta: 3 });
  expect(await api.stock('F')).toMatchObject({ committed: 4, backordered: 1 });
  expect((await api.reservation(later)).lines[0].backordered).toBe(1);
});

test("a picker may take a hold's lot, but not leave a paid order short", async () => {
  await lots('H', [
    ['SOON', '2031-03-01', 1],
    ['LONG', '2033-01-01', 1],
  ]);
  const [order, picky] = [await api.paid({ H: 1 }), await api.hold({ H: 1 }, { minShelfLifeDays: 365 })];
  const take = () => warehouse.act(order, 'fulfill', { lines: [{ sku: 'H', lot: 'LONG', quantity: 1 }] });
  await ok(take());
  expect((await api.reservation(picky)).lines[0].shortfall).toBe(1);

  await ok(warehouse.act(order, 'unfulfill'));
  await ok(api.act(order, 'release'));
  await ok(api.act(picky, 'confirm'));
  const next = await api.paid({ H: 1 });
  const { status, body } = await api.act(next, 'fulfill', {
    lines: [{ sku: 'H', lot: 'LONG', quantity: 1 }],
  });
  expect([status, body.detail]).toEqual([409, expect.stringContaining('"LONG"')]);
});

test('a transfer takes allocated units only when asked to, and orders follow where their terms allow', async () => {
  await ok(api.put('/v1/locations/north', {}));
  await api.item('I', {}, 2);
  const [free, bound] = [await api.paid({ I: 1 }), await api.paid({ I: 1 }, { locations: ['main'] })];
  const move = (more = {}) =>
    warehouse.post('/v1/stock/transfers', { from: 'main', to: 'north', lines: linesOf({ I: 2 }), ...more });

  expect((await move()).body).toMatchObject({ status: 409, detail: expect.stringContaining('moveOrders') });
  await ok(move({ moveOrders: true }));
  expect(picks(await api.reservation(free))).toEqual(['north 1']);
  expect((await api.reservation(bound)).lines[0].shortfall).toBe(1);
});

test.each(['paused', 'retired'])('a %s item takes nothing new, and its open orders go on', async (status) => {
  const kit = `${status}-kit`;
  await api.item(status, { backorderLimit: 9 }, 3);
  await api.item(kit, { components: linesOf({ [status]: 1 }) });
  const one = { [status]: 1 };
  const [lapsed, hold, paid] = [
    await api.hold(one, { ttlSeconds: 1 }),
    await api.hold(one),
    await api.paid(one),
  ];
  await api.item(status, { status });
  await db.advance(2);
  const more = { lines: linesOf({ [status]: 2 }) };

  expect((await ok(api.get(`/v1/availability?sku=${status}&sku=${kit}`))).data).toMatchObject([
    { available: 0 },
    { available: 0 },
  ]);
  const refused = [
    api.reserve({ [kit]: 1 }),
    api.put(`/v1/reservations/${hold.id}/lines`, more),
    api.act(paid, 'amend', more),
    api.act(lapsed, 'confirm'),
  ];
  expect(await Promise.all(refused.map(verdict))).toEqual([
    ...Array(3).fill('409 insufficient_stock'),
    '409 reservation_expired',
  ]);
  await ok(api.adjust('lost', { sku: status, delta: -2 }));
  await api.receive({ sku: status, delta: 1 });
  await ok(api.act(await ok(api.act(hold, 'confirm')), 'fulfill'));
  await ok(api.act(paid, 'fulfill'));
});

test("a late payment past a customer's limit is refused for good", async () => {
  await api.item('J', { maxPerCustomer: { quantity: 1, days: 9 } }, 9);
  const lapsed = await checkout.hold({ J: 1 }, { customer: 'bo', ttlSeconds: 1 });
  await db.advance(2);
  const other = await shop.hold({ J: 1 }, { customer: 'bo' });
  expect(await verdict(checkout.act(lapsed, 'confirm'))).toBe('409 reservation_expired');
  await ok(shop.act(other, 'release'));
  expect(await verdict(checkout.act(lapsed, 'confirm'))).toBe('409 reservation_expired');
});
