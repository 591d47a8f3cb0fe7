import { ok } from '../support/api.js';
import { LEDGER_IDS } from '../support/tables.js';
import { openShop, verdict } from './fixtures.js';

const { api, db, lots } = await openShop();
const ids: Record<string, string> = {};

beforeAll(async () => {
  await ok(api.put('/v1/locations/north', {}));
  await api.item('a_1', { name: 'Crème 100% Pure', lowStockThreshold: 20 }, 10);
  await api.item('ab1', { name: 'Pure water', gtin: '4006381333931', backorderLimit: 1 });
  await lots('B', [
    ['L3', null, 5],
    ['L2', '2031-06', 5, 'north'],
    ['L1', '2031-03', 2],
    ['L0', '2031-03', 1],
  ]);
  await api.item('KIT', { components: [{ sku: 'a_1', quantity: 1 }] });
  await ok(api.patch('/v1/items/B/lots/L0', { status: 'quarantined' }));
  const order = async (reference: string, quantities, actions: string[], options = {}) => {
    const hold = await api.hold(quantities, { reference, ...options });
    for (const action of actions) await ok(api.act(hold, action));
    ids[reference] = hold.id;
  };
  await order('lapsed', { a_1: 1 }, [], { ttlSeconds: 60 });
  await order('dropped', { a_1: 1 }, ['release']);
  await order('shipped', { KIT: 1 }, ['confirm', 'fulfill']);
  await order('paid', { B: 1, ab1: 1 }, ['confirm'], { locations: ['north'] });
  await order('open', { B: 3 }, [], { locations: ['north'] });
  await ok(api.adjust('damaged', { sku: 'B', lot: 'L1', delta: -2 }));
  await db.advance(60);
});

async function pages(path: string, limit: number) {
  const rows = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await ok(
      api.get(`/v1/${path}${path.includes('?') ? '&' : '?'}limit=${limit}${cursor && `&cursor=${cursor}`}`),
    );
    expect(page.data.length).toBeLessThanOrEqual(limit);
    rows.push(...page.data);
    cursor = page.nextCursor;
  }
  return rows;
}

test.each([
  ['locations', 'code', 'main north quarantine'],
  ['items', 'sku', 'B KIT a_1 ab1'],
  ['items?q=PURE', 'sku', 'a_1 ab1'],
  ['items?q=pure+CR%C3%88ME', 'sku', 'a_1'],
  ['items?q=r%C3%A8m+10+ure', 'sku', 'a_1'],
  ['items?q=water+cr%C3%A8me', 'sku', ''],
  ['items?q=a_', 'sku', 'a_1'],
  ['items?q=%25', 'sku', 'a_1'],
  ['items?q=4006381333931', 'sku', 'ab1'],
  ['items?attention=low', 'sku', 'a_1'],
  ['items?attention=short', 'sku', 'ab1'],
  ['reservations', 'reference', 'open paid shipped dropped lapsed'],
  ['reservations?reference=paid', 'reference', 'paid'],
  ['reservations?status=held', 'reference', 'open'],
  ['reservations?status=confirmed', 'reference', 'paid'],
  ['reservations?status=fulfilled', 'reference', 'shipped'],
  ['reservations?status=released', 'reference', 'dropped'],
  ['reservations?status=expired', 'reference', 'lapsed'],
  ['reservations?sku=a_1', 'reference', 'shipped dropped lapsed'],
  ['reservations?sku=KIT', 'reference', 'shipped'],
  ['reservations?sku=ab1', 'reference', 'paid'],
  ['reservations?location=north', 'reference', 'open paid'],
  ['reservations?location=north&sku=B&status=held', 'reference', 'open'],
  ['reservations?sku=a_1&status=expired', 'reference', 'lapsed'],
  ['reservations?sku=a_1&status=held', 'reference', ''],
  ['reservations?first=oldest', 'reference', 'lapsed dropped shipped paid open'],
  ['reservations?first=oldest&sku=a_1', 'reference', 'lapsed dropped shipped'],
  ['reservations?sku=none', 'reference', ''],
  ['lots', 'lot', 'L0 L1 L2 L3'],
  ['lots?sku=a_1', 'lot', ''],
  ['lots?sku=B&lot=L2', 'lot', 'L2'],
  ['lots?status=quarantined', 'lot', 'L0'],
  ['lots?expiresBefore=2031-06-30', 'lot', 'L0 L1'],
  ['lots?expiresBefore=2031-07-01&inStock=true', 'lot', 'L0 L2'],
  ['items/B/lots/L2/trace', 'reference', 'open paid'],
  ['movements?sku=B&lot=L1', 'delta', '-2 2'],
  ['movements?sku=a_1&lot=L1', 'delta', ''],
  ['movements?location=north', 'kind', 'held confirmed held adjusted'],
  ['movements?reservationId=SHIPPED', 'kind', 'fulfilled confirmed held'],
])('%s gives the same rows whole and a page at a time', async (template, field, expected) => {
  const path = template.replace('SHIPPED', ids.shipped);
  const whole = await pages(path, 1000);
  expect(whole.map((row) => row[field]).join(' ')).toBe(expected);
  expect(await pages(path, 1)).toEqual(whole);
});

test('the whole ledger pages newest first across locations', async () => {
  const stored = await db.query(LEDGER_IDS);
  expect((await pages('movements', 3)).map((it) => it.id)).toEqual(stored.map((it) => it.id));
});

test('a page has 100 rows unless asked otherwise', async () => {
  await api.receive(...Array(101).fill({ sku: 'a_1', location: 'quarantine', delta: 1 }));
  expect((await ok(api.get('/v1/movements'))).data).toHaveLength(100);
});

test.each(['limit=0', 'limit=1001', 'limit=ten', 'limit=Infinity', 'cursor=forged', 'colour=red'])(
  '%s is refused',
  async (query) => {
    for (const list of ['reservations', 'lots', 'movements', 'items', 'locations', 'keys'])
      expect([list, await verdict(api.get(`/v1/${list}?${query}`))]).toEqual([list, '400 invalid_request']);
  },
);

test('reservations can be listed by their ids, and only by their owner', async () => {
  await api.item('BY-ID', {}, 3);
  const orders = [
    await api.hold({ 'BY-ID': 1 }),
    await api.hold({ 'BY-ID': 1 }),
    await api.hold({ 'BY-ID': 1 }),
  ];
  const path = `/v1/reservations?id=${orders[0].id}&id=${orders[2].id}`;
  expect((await ok(api.get(path))).data).toEqual([orders[2], orders[0]]);
  expect((await ok((await api.as('checkout', 'stranger')).get(path))).data).toEqual([]);
  expect((await api.get('/v1/reservations?id=1')).status).toBe(400);
});
