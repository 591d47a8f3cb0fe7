import { REVIEW_LOCATIONS } from '../../src/features/expiry/location-review.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { linesOf, ok } from '../support/api.js';
import { openShop, picks, verdict } from './fixtures.js';

const { api, app, db, lots, noon } = await openShop();
const sweep = () => app.get(Sweeps).run(REVIEW_LOCATIONS);
const edit = (sku: string, lot: string, body: object) => ok(api.patch(`/v1/items/${sku}/lots/${lot}`, body));
const ship = (order, sku: string, lot: string, quantity = 1) =>
  api.act(order, 'fulfill', { lines: [{ sku, lot, quantity }] });
const told = async (type: string, sku: string) =>
  (await db.events(type)).map((it) => it.data).filter((it) => it.sku === sku);
afterEach(noon);

describe('a recall', () => {
  test('moves open orders to good lots at once, paid first, and the trace names who received it', async () => {
    await lots('RECALL', [
      ['BAD', '2031-06', 9],
      ['GOOD', '2032-06', 3],
    ]);
    const sent = await api.paid({ RECALL: 2 }, { reference: 'sent' });
    await ok(ship(sent, 'RECALL', 'BAD', 2));
    await ok(api.act(sent, 'returns', { lines: [{ sku: 'RECALL', quantity: 1 }] }));
    const [hold, paid] = [await api.hold({ RECALL: 2 }), await api.paid({ RECALL: 2 })];
    const trace = async () => (await ok(api.get('/v1/items/RECALL/lots/BAD/trace'))).data;
    expect((await trace()).map((it) => it.reservationId)).toEqual([paid.id, hold.id, sent.id]);

    expect(await edit('RECALL', 'BAD', { status: 'recalled', note: 'notice 12' })).toMatchObject({
      held: 0,
      committed: 0,
      onHand: 8,
    });
    expect(picks(await api.reservation(paid))).toEqual(['main/GOOD 2']);
    expect((await api.reservation(hold)).lines).toMatchObject([
      { shortfall: 1, allocations: [{ lot: 'GOOD', quantity: 1 }] },
    ]);
    expect(await trace()).toEqual([
      {
        reservationId: sent.id,
        reference: 'sent',
        status: 'fulfilled',
        quantity: 2,
        fulfilled: 2,
        returned: 1,
      },
    ]);
    expect(await told('lot.recalled', 'RECALL')).toHaveLength(1);
  });

  test('outlasts receipts and returns, and ends only when the lot is reinstated', async () => {
    await lots('STAYS', [['L', null, 2]]);
    const order = await api.paid({ STAYS: 1 });
    await ok(ship(order, 'STAYS', 'L'));
    await edit('STAYS', 'L', { status: 'recalled' });
    await api.receive({ sku: 'STAYS', lot: 'L', delta: 5 });
    await ok(api.act(order, 'returns', { lines: linesOf({ STAYS: 1 }), location: 'main' }));
    expect(await api.stock('STAYS')).toMatchObject({
      onHand: 7,
      available: 0,
      lots: [{ status: 'recalled' }],
    });
    await edit('STAYS', 'L', { status: 'active', note: 'Cleared' });
    expect(await api.stock('STAYS')).toMatchObject({ available: 7 });
  });

  test('of an unknown lot is not found', async () => {
    expect(await verdict(api.patch('/v1/items/RECALL/lots/NONE', { status: 'recalled' }))).toBe(
      '404 not_found',
    );
    expect(await verdict(api.get('/v1/items/RECALL/lots/NONE/trace'))).toBe('404 not_found');
  });
});

test.each<[string, (sku: string) => Promise<unknown>]>([
  ['recalled', (sku) => edit(sku, 'L', { status: 'recalled' })],
  ['quarantined', (sku) => edit(sku, 'L', { status: 'quarantined' })],
  ['redated', (sku) => edit(sku, 'L', { expiresOn: '2031-01-14' })],
  ['expired', () => db.setClock('2031-01-17T00:00:00Z')],
  ['closed-in', (sku) => ok(api.put(`/v1/locations/${sku}`, { sellable: false }))],
])('no route sells or ships a %s lot', async (sku, spoil) => {
  await ok(api.put(`/v1/locations/${sku}`, {}));
  await lots(sku, [['L', '2031-01-16', 9, sku]]);
  const kit = `${sku}-kit`;
  await api.item(kit, { components: linesOf({ [sku]: 1 }) });
  const [paid, boxed] = [await api.paid({ [sku]: 1 }), await api.paid({ [kit]: 1 })];
  const [hold, lapsed] = [
    await api.hold({ [sku]: 1 }, { ttlSeconds: 600_000 }),
    await api.hold({ [sku]: 1 }, { ttlSeconds: 1 }),
  ];
  await db.advance(1);
  await spoil(sku);
  const attempts = {
    ship: await verdict(ship(paid, sku, 'L')),
    shipWhole: await verdict(api.act(paid, 'fulfill')),
    shipComponent: await verdict(ship(boxed, sku, 'L')),
    shipKit: await verdict(api.act(boxed, 'fulfill', { lines: linesOf({ [kit]: 1 }) })),
    confirm: await verdict(api.act(hold, 'confirm')),
    confirmLate: await verdict(api.act(lapsed, 'confirm')),
    change: await verdict(api.put(`/v1/reservations/${hold.id}/lines`, { lines: linesOf({ [sku]: 2 }) })),
    reserve: await verdict(api.reserve({ [sku]: 1 }, { allowPartial: true, locations: [sku] })),
  };
  const [BARRED, SHORT] = ['409 lot_not_sellable', '409 insufficient_stock'];
  expect(attempts).toEqual({
    ship: BARRED,
    shipWhole: SHORT,
    shipComponent: BARRED,
    shipKit: '422 lot_required',
    confirm: SHORT,
    confirmLate: '409 reservation_expired',
    change: SHORT,
    reserve: SHORT,
  });
  expect(await api.stock(sku)).toMatchObject({ onHand: 9, unsellable: 9, available: 0 });
});

describe('the expiry day', () => {
  test('is usable to its end, by reads, reserve, confirm, fulfil and the sweep', async () => {
    await lots('TODAY', [['L', '2031-01-15', 2]]);
    await db.setClock('2031-01-15T23:55:00Z');
    await sweep();
    expect(await api.stock('TODAY')).toMatchObject({ available: 2 });
    await ok(ship(await api.paid({ TODAY: 1 }), 'TODAY', 'L'));
    expect(await told('lot.expired', 'TODAY')).toEqual([]);
    await db.advance(300);
    expect(await api.stock('TODAY')).toMatchObject({ available: 0, unsellable: 1 });
  });

  test("ends at each location's own midnight, when the sweep moves its orders", async () => {
    await ok(api.put('/v1/locations/tokyo', { timeZone: 'Asia/Tokyo' }));
    await lots('ZONE', [
      ['L', '2031-01-15', 1, 'tokyo'],
      ['L', '2031-01-15', 1],
      ['NEXT', '2032-01', 1, 'tokyo'],
    ]);
    const order = await api.paid({ ZONE: 1 }, { locations: ['tokyo'] });
    const moves = async () =>
      (await db.events('reservation.reallocated')).filter((it) => it.data.id === order.id);
    await db.setClock('2031-01-15T14:55:00Z');
    await sweep();
    expect(await moves()).toEqual([]);
    await db.advance(300);
    await sweep();
    await sweep();
    expect(await moves()).toHaveLength(1);
    expect(await told('lot.expired', 'ZONE')).toHaveLength(1);
    expect(picks(await api.reservation(order))).toEqual(['tokyo/NEXT 1']);
    expect(picks(await api.hold({ ZONE: 1 }))).toEqual(['main/L 1']);
  });

  test('alone is checked after allocation, not the minimum shelf life', async () => {
    await lots('KEPT', [['L', '2031-01-25', 1]], { minShelfLifeDays: 10 });
    const order = await api.paid({ KEPT: 1 });
    await db.setClock('2031-01-25T12:00:00Z');
    await sweep();
    expect(await verdict(ship(order, 'KEPT', 'L'))).toBe('200');
  });
});

test('a serial number is one unit, wherever it is', async () => {
  await lots(
    'PUMP',
    [
      ['S1', null, 1],
      ['S2', null, 1],
    ],
    { tracking: 'serial' },
  );
  for (const line of [
    { lot: 'S3', expiresOn: null, delta: 2 },
    { lot: 'S1', delta: 1, location: 'quarantine' },
  ])
    expect(await verdict(api.adjust('received', { sku: 'PUMP', ...line }))).toBe('422 quantity_exceeded');
  const order = await api.paid({ PUMP: 1 });
  expect(picks(await ok(ship(order, 'PUMP', 'S2')))).toEqual(['main/S2 1']);
  expect(await api.stock('PUMP')).toMatchObject({ lots: [{ lot: 'S1', available: 1 }] });
});

describe('goods-in by barcode', () => {
  const [GTIN, FNC1] = ['09506000134352', '\x1d'];
  const scan = (barcode: string, more = {}) => api.adjust('received', { barcode, delta: 1, ...more });
  beforeAll(async () => {
    await api.item('SCAN', { tracking: 'lot', gtin: GTIN.slice(1) });
    await api.item('SCAN-SERIAL', { tracking: 'serial', gtin: '4006381333931' });
    await api.item('SCAN-PLAIN', { gtin: '036000291452' });
  });

  test.each([
    [`(01)${GTIN}(17)320331(10)A1`, 'A1', '2032-03-31'],
    [`(01)${GTIN}(10)A2(17)320331(21)77`, 'A2', '2032-03-31'],
    [`(01) ${GTIN} (17) 320331 (10) A3`, 'A3', '2032-03-31'],
    [`01${GTIN}1732020010B1`, 'B1', '2032-02-29'],
    [`01${GTIN}10007${FNC1}17321231`, '007', '2032-12-31'],
    [`]d201${GTIN}2199${FNC1}1732010110c-1/x`, 'c-1/x', '2032-01-01'],
    [`${FNC1}01${GTIN}1732010110D1${FNC1}\r\n`, 'D1', '2032-01-01'],
    [`01${GTIN}113001011732010110E1${FNC1}7101234567`, 'E1', '2032-01-01'],
    [`01${GTIN}1732010110F(21)1`, 'F(21)1', '2032-01-01'],
  ])('reads %j', async (barcode, lot, expiresOn) => {
    expect((await ok(scan(barcode))).lines).toMatchObject([{ sku: 'SCAN', lot }]);
    expect((await api.stock('SCAN')).lots).toContainEqual(expect.objectContaining({ lot, expiresOn }));
  });

  test('takes the serial number of a serial item, and a plain UPC', async () => {
    expect((await ok(scan('(01)04006381333931(17)320331(10)L(21)S9'))).lines).toMatchObject([
      { sku: 'SCAN-SERIAL', lot: 'S9' },
    ]);
    expect((await ok(scan('036000291452'))).lines).toMatchObject([{ sku: 'SCAN-PLAIN', lot: null }]);
  });

  test.each([
    ['(01)09506000134353(17)320331(10)X', '400 invalid_request'],
    [`(01)${GTIN}(17)320231(10)X`, '400 invalid_request'],
    [`(01)${GTIN}(17)320000(10)X`, '400 invalid_request'],
    [`(01)${GTIN}(17)3203(10)X`, '400 invalid_request'],
    [`(01)${GTIN}(17)32031(10)X`, '400 invalid_request'],
    [`(01)${GTIN}(17)32033110(10)X`, '400 invalid_request'],
    [`01${GTIN}10X${FNC1}173203`, '400 invalid_request'],
    [`01${GTIN}10X${FNC1}172032`, '400 invalid_request'],
    [`01${GTIN}10ABCDEFGHIJ17320331211234567`, '400 invalid_request'],
    ['(10)X(17)320331', '400 invalid_request'],
    ['hello', '400 invalid_request'],
    ['(01)00012345600012(17)320331(10)X', '422 unknown_sku'],
    [`(01)${GTIN}(10)X`, '422 lot_required'],
    [`(01)${GTIN}`, '422 lot_required'],
  ])('refuses %j', async (barcode, expected) => expect(await verdict(scan(barcode))).toBe(expected));
});
