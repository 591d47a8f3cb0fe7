import { linesOf, ok } from '../support/api.js';
import { openShop, verdict } from './fixtures.js';

const { api, lots } = await openShop();
await ok(api.put('/v1/locations/north', {}));

const presell = (units: Record<string, number>, more = {}) =>
  ok(api.post('/v1/incoming', { expectedOn: '2031-02-01', presell: true, lines: linesOf(units), ...more }));
const act = ({ id }, action: string, body = {}) => ok(api.post(`/v1/incoming/${id}/${action}`, body));
const room = async (sku: string, terms = {}) =>
  (await ok(api.post('/v1/availability', { lines: linesOf({ [sku]: 1 }), ...terms }))).lines[0].backorderable;
const lineOf = async (order) => {
  const { backordered, shortfall, expectedOn } = (await api.reservation(order)).lines[0];
  return [backordered, shortfall, expectedOn];
};

test('the allowance is on top of the backorder limit, and does not refill on arrival', async () => {
  await api.item('GAME', { backorderLimit: 2 });
  const delivery = await presell({ GAME: 10 });
  expect(await room('GAME')).toBe(12);
  const order = await api.paid({ GAME: 10 });
  expect(order.lines[0]).toMatchObject({ backordered: 10, expectedOn: '2031-02-01' });

  await act(delivery, 'receive', { lines: linesOf({ GAME: 4 }) });
  expect([await lineOf(order), await room('GAME')]).toEqual([[6, 0, '2031-02-01'], 2]);
  await act(delivery, 'receive');
  expect([await lineOf(order), await room('GAME')]).toEqual([[0, 0, undefined], 2]);
  expect(await verdict(api.reserve({ GAME: 3 }))).toBe('409 insufficient_stock');
});

test('only what will be sellable to the order counts, less unmet safety stock', async () => {
  await lots('MILK', [['M1', '2031-02-10', 1]], { safetyStock: 3 });
  await ok(api.put('/v1/items/MILK/lots/M2', { expiresOn: '2031-01-31' }));
  await presell({ MILK: 100 }, { presell: false });
  await presell({ MILK: 100 }, { to: 'quarantine' });
  await presell({}, { lines: [{ sku: 'MILK', lot: 'M2', quantity: 100 }] });
  await presell({}, { lines: [{ sku: 'MILK', lot: 'M1', quantity: 10 }] });
  await presell({ MILK: 20 }, { to: 'north' });

  expect(await room('MILK')).toBe(28);
  expect(await room('MILK', { locations: ['main'] })).toBe(8);
  expect(await room('MILK', { locations: ['main'], minShelfLifeDays: 10 })).toBe(0);
});

test('each order shows the day on which its place in the queue is reached', async () => {
  await api.item('BOOK');
  const first = await presell({ BOOK: 3 });
  await presell({ BOOK: 3 }, { expectedOn: '2031-03-01' });
  const outlook = async () => (await ok(api.get('/v1/availability?sku=BOOK'))).data[0];
  expect(await outlook()).toEqual({ sku: 'BOOK', available: 0, incoming: 6, expectedOn: '2031-02-01' });

  const older = await api.hold({ BOOK: 3 });
  expect((await outlook()).expectedOn).toBe('2031-03-01');
  const newer = await api.hold({ BOOK: 2 });
  expect([older, newer].map((it) => it.lines[0].expectedOn)).toEqual(['2031-02-01', '2031-03-01']);
  await ok(api.act(newer, 'confirm'));
  await ok(api.patch(`/v1/incoming/${first.id}`, { expectedOn: '2031-02-14' }));
  expect([await lineOf(older), await lineOf(newer)]).toEqual([
    [3, 0, '2031-03-01'],
    [2, 0, '2031-02-14'],
  ]);
});

test('a kit is due when the last of its components is', async () => {
  await Promise.all([api.item('BODY'), api.item('LENS', {}, 1)]);
  await api.item('CAMERA', { components: linesOf({ BODY: 1, LENS: 2 }) });
  await presell({ BODY: 5 });
  await presell({ LENS: 5 }, { expectedOn: '2031-04-01' });

  const { lines } = await ok(api.post('/v1/availability', { lines: linesOf({ CAMERA: 2 }) }));
  expect(lines).toMatchObject([{ available: 0, backorderable: 3, incoming: 3, expectedOn: '2031-04-01' }]);
  expect(await lineOf(await api.hold({ CAMERA: 2 }))).toEqual([2, 0, '2031-04-01']);
});

test('a cancellation leaves short those who cannot be covered, unpaid and newest first', async () => {
  await api.item('LAMP', { backorderLimit: 1 });
  const [lost] = [await presell({ LAMP: 4 }), await presell({ LAMP: 3 })];
  const orders = [await api.hold({ LAMP: 2 }), await api.hold({ LAMP: 2 }), await api.paid({ LAMP: 3 })];
  const { nextCursor } = await ok(api.get('/v1/events?cursor=now'));
  await act(lost, 'cancel');

  expect(await Promise.all(orders.map(lineOf))).toEqual([
    [1, 1, undefined],
    [0, 2, undefined],
    [3, 0, '2031-02-01'],
  ]);
  const { data } = await ok(api.get(`/v1/events?cursor=${nextCursor}&types=incoming.*&types=reservation.*`));
  expect(data.map((it) => [it.type, it.data.id])).toEqual([
    ['incoming.cancelled', lost.id],
    ['reservation.short', orders[0].id],
    ['reservation.short', orders[1].id],
  ]);
});

test('so does the recall of a lot that is on its way', async () => {
  await lots('VIAL', [['V1', '2033-01', 5, 'quarantine']]);
  await presell({}, { from: 'quarantine', lines: [{ sku: 'VIAL', lot: 'V1', quantity: 5 }] });
  const order = await api.paid({ VIAL: 5 });
  await ok(api.patch('/v1/items/VIAL/lots/V1', { status: 'recalled' }));
  expect(await lineOf(order)).toEqual([0, 5, undefined]);
});
