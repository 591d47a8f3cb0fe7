import { COUNT, csv, upload } from '../files/importing.js';
import { linesOf, ok } from '../support/api.js';
import { openShop, picks, verdict } from './fixtures.js';

const { api, db, lots } = await openShop();
await ok(api.put('/v1/locations/stall', {}));
await ok(api.put('/v1/locations/trade', { onlyWhenNamed: true }));
const bazaar = await api.as('checkout', 'bazaar');
const staff = await api.as('warehouse', 'bazaar');
const confine = (locations: string[] | null) => ok(api.put('/v1/clients/bazaar', { locations }));
beforeEach(() => confine(['stall']));

/** With plenty at `main`, which the client may not have. */
async function stocked(sku: string, atStall: number, item = {}) {
  await api.item(sku, item, 50);
  await api.receive({ sku, location: 'stall', delta: atStall });
}
const lineOf = async (order) => (await api.reservation(order)).lines[0];

describe('no path gives a client units outside its locations', () => {
  test('reserve, the cart check and availability', async () => {
    await stocked('NEW', 2);
    const { body } = await bazaar.reserve({ NEW: 3 });
    expect(body.shortages).toMatchObject([{ available: 2, unavailable: { elsewhere: 0 } }]);
    expect((await ok(bazaar.get('/v1/availability?sku=NEW'))).data).toMatchObject([{ available: 2 }]);
    expect(await verdict(bazaar.reserve({ NEW: 1 }, { locations: ['main'] }))).toBe('403 forbidden');
    expect(picks(await bazaar.hold({ NEW: 3 }, { allowPartial: true }))).toEqual(['stall 2']);
  });

  test('a change and an amendment, whoever sends them', async () => {
    await stocked('MORE', 2);
    const order = await bazaar.hold({ MORE: 1 });
    const lines = linesOf({ MORE: 3 });
    expect(await verdict(api.put(`/v1/reservations/${order.id}/lines`, { lines }))).toBe(
      '409 insufficient_stock',
    );
    await ok(api.act(order, 'confirm'));
    expect(await verdict(api.act(order, 'amend', { lines }))).toBe('409 insufficient_stock');
    await api.act(order, 'amend', { locations: ['main'] });
    expect(picks(await api.reservation(order))).toEqual(['stall 1']);
  });

  test('a late payment', async () => {
    await stocked('LATE', 1);
    const order = await bazaar.hold({ LATE: 1 }, { ttlSeconds: 60 });
    await db.setClock('2031-01-15T13:00:00Z');
    await bazaar.hold({ LATE: 1 });
    expect(await verdict(api.act(order, 'confirm'))).toBe('409 reservation_expired');
  });

  test('a reallocation, and a transfer that moves orders', async () => {
    await stocked('LOST', 2);
    const order = await bazaar.paid({ LOST: 2 });
    await ok(api.adjust('lost', { sku: 'LOST', location: 'stall', delta: -1 }));
    await ok(
      api.post('/v1/stock/transfers', {
        from: 'stall',
        to: 'main',
        moveOrders: true,
        lines: linesOf({ LOST: 1 }),
      }),
    );
    expect(await lineOf(order)).toMatchObject({ shortfall: 2, allocations: [] });
  });

  test('the cover of a backorder, until its list grows', async () => {
    await stocked('OWED', 1, { backorderLimit: 5 });
    const order = await bazaar.paid({ OWED: 3 });
    await api.receive({ sku: 'OWED', delta: 5 });
    expect(await lineOf(order)).toMatchObject({ backordered: 2 });
    await confine(['stall', 'main']);
    expect(picks(await api.reservation(order)).sort()).toEqual(['main 2', 'stall 1']);
  });

  test("a picker's swap", async () => {
    await lots('SWAP', [
      ['L1', null, 1, 'stall'],
      ['L2', null, 9],
    ]);
    const order = await bazaar.paid({ SWAP: 1 });
    const { status } = await api.act(order, 'fulfill', { lines: [{ sku: 'SWAP', lot: 'L2', quantity: 1 }] });
    expect(status).toBe(409);
    expect(picks(await api.reservation(order))).toEqual(['stall/L1 1']);
  });

  test('an import, an adjustment and a sale', async () => {
    await stocked('FILE', 1);
    const { status } = await upload(staff, csv('sku,location,on hand', 'FILE,main,0'), COUNT);
    expect(status).toBeGreaterThanOrEqual(400);
    expect(await verdict(staff.adjust('lost', { sku: 'FILE', delta: -1 }))).toBe('403 forbidden');
    const till = await api.as('till', 'bazaar');
    expect(await verdict(till.post('/v1/sales', { location: 'main', lines: linesOf({ FILE: 1 }) }))).toBe(
      '403 forbidden',
    );
    expect((await api.stock('FILE')).onHand).toBe(51);
  });
});

test('what an order has stays and ships when its client loses the location', async () => {
  await stocked('KEPT', 1);
  const order = await bazaar.paid({ KEPT: 1 });
  await confine(['main']);
  expect(picks(await ok(api.act(order, 'fulfill')))).toEqual(['stall 1']);
});

test('a location that must be named serves only the orders of clients that list it', async () => {
  await api.item('APART', { safetyStock: 1 }, 3);
  await api.receive({ sku: 'APART', location: 'trade', delta: 10 });
  const web = await api.as('checkout', 'web');
  const { body } = await web.reserve({ APART: 3 });
  expect(body.shortages).toMatchObject([{ available: 2, unavailable: { keptApart: 10 } }]);
  expect(await verdict(web.reserve({ APART: 1 }, { locations: ['trade'] }))).toBe('403 forbidden');

  await confine(['trade']);
  expect(await verdict(bazaar.reserve({ APART: 1 }))).toBe('409 insufficient_stock');
  expect(picks(await bazaar.hold({ APART: 10 }, { locations: ['trade'] }))).toEqual(['trade 10']);
});
