import { linesOf, ok } from '../support/api.js';
import { openShop, picks, verdict, withKey } from './fixtures.js';

const { api, db, lots, noon } = await openShop();
const [till, otherTill] = [await api.as('till'), await api.as('till', 'other')];
afterEach(noon);

const sell = (lines: object[], more = {}, headers = {}) =>
  till.post('/v1/sales', { location: 'main', lines, ...more }, headers);
const ledger = async ({ id }: { id: string }) =>
  (await ok(api.get(`/v1/movements?reservationId=${id}`))).data.toReversed();

test('a sale takes free units, then those of holds, then finds the rest, whatever the limits', async () => {
  const settings = { maxPerReservation: 1, maxPerCustomer: { quantity: 1, days: 9 }, safetyStock: 1 };
  await api.item('A', settings, 3);
  const hold = await api.hold({ A: 1 }, { customer: 'c-1' });
  await api.item('A', { status: 'retired' });

  expect(await ok(sell(linesOf({ A: 2 }), { reference: 'R' }))).toMatchObject({ status: 'fulfilled' });
  expect((await api.reservation(hold)).lines[0].shortfall).toBe(0);
  const second = await ok(sell(linesOf({ A: 3 }), { reference: 'R', customer: 'c-1' }));
  expect((await api.reservation(hold)).lines[0].shortfall).toBe(1);
  expect(await ledger(second)).toMatchObject([
    { kind: 'adjusted', reason: 'found', delta: 2 },
    { kind: 'fulfilled', delta: -3 },
  ]);
});

test('a sale needs a key, is replayed, counts against its customer, and cannot be unfulfilled', async () => {
  await api.item('B', { maxPerCustomer: { quantity: 2, days: 9 } }, 9);
  await api.item('PAIR', { components: linesOf({ B: 2 }) });
  const lines = linesOf({ PAIR: 1 });
  expect(await verdict(sell(lines, {}, withKey(undefined)))).toBe('400 idempotency_key_required');
  const sale = await ok(sell(lines, { customer: 'c-2' }, withKey('k')));
  expect(await ok(sell(lines, { customer: 'c-2' }, withKey('k')))).toEqual(sale);

  expect((await api.stock('B')).onHand).toBe(7);
  expect(await verdict(api.reserve({ B: 1 }, { customer: 'c-2' }))).toBe('422 quantity_exceeded');
  expect(await verdict(api.act(sale, 'unfulfill'))).toBe('409 invalid_state');
  expect(await verdict(otherTill.act(sale, 'returns', { lines }))).toBe('404 not_found');
  await ok(till.act(sale, 'returns', { lines }));
  await api.hold({ B: 2 }, { customer: 'c-2' });
});

test("a till takes no return of its client's online order", async () => {
  await api.item('WEB', {}, 1);
  const order = await api.hold({ WEB: 1 }, { paid: true, client: 'till' });
  await ok(api.act(order, 'fulfill'));
  expect(await verdict(till.act(order, 'returns', { lines: linesOf({ WEB: 1 }) }))).toBe('404 not_found');
});

test('tracked goods need their lot, and one that should not have been sold is announced', async () => {
  await lots('MED', [['BAD', '2032-01-01', 2]], { gtin: '09506000134352' });
  await ok(api.patch('/v1/items/MED/lots/BAD', { status: 'recalled' }));
  const barcode = '(01)09506000134352(10)BAD';

  expect(await verdict(sell(linesOf({ MED: 1 })))).toBe('422 lot_required');
  const scan = (code: string) => ok(till.get(`/v1/scan?code=${code}&location=main`));
  expect(
    await Promise.all([barcode, `${barcode}X`, `${barcode}X(17)300101`, 'MED', 'A'].map(scan)),
  ).toMatchObject([
    { status: 'recalled', unsellableBecause: 'quarantined' },
    { status: null, unsellableBecause: 'unknownLot' },
    { unsellableBecause: 'expired' },
    { unsellableBecause: null },
    { unsellableBecause: 'offSale' },
  ]);
  const sale = await ok(
    sell([
      { barcode, quantity: 1 },
      { barcode: '(01)09506000134352(17)330101(10)NEW', quantity: 1 },
    ]),
  );
  expect((await db.events('lot.sold_unsellable')).map((it) => it.data.lot)).toEqual(['BAD', 'NEW']);
  expect((await ok(api.get('/v1/lots?lot=NEW'))).data).toMatchObject([
    { status: 'quarantined', expiresOn: '2033-01-01', onHand: 0 },
  ]);
  expect((await ok(api.get('/v1/items/MED/lots/BAD/trace'))).data).toMatchObject([
    { reservationId: sale.id },
  ]);
});

test('a serial number is taken from wherever it is booked, and its order gets another', async () => {
  await ok(api.put('/v1/locations/north', {}));
  const serials = ['S1', 'S2'].map((lot) => [lot, null, 1, 'north'] as [string, null, number, string]);
  await lots('PEN', serials, { tracking: 'serial' });
  const order = await api.paid({ PEN: 1 });
  await ok(sell([{ sku: 'PEN', lot: 'S1', quantity: 1 }]));

  expect(picks(await api.reservation(order))).toEqual(['north/S2 1']);
  expect((await api.stock('PEN')).onHand).toBe(1);
});

test("a case's barcode sells its units", async () => {
  await api.item('COLA', { barcodes: [{ gtin: '96385074', quantity: 12 }] }, 30);
  await ok(sell([{ barcode: '96385074', quantity: 2 }]));
  expect((await api.stock('COLA')).onHand).toBe(6);
});

test('a count goes by when a sale happened, whichever of them is sent first', async () => {
  await Promise.all(['LATE', 'EARLY'].map((sku) => api.item(sku, {}, 5)));
  await db.advance(3_600);
  const [soldAt, asOf] = ['2031-01-15T12:10:00.000Z', '2031-01-15T12:20:00.000Z'];
  await ok(sell(linesOf({ EARLY: 2 }), { occurredAt: soldAt }));
  await ok(api.adjust('counted', ...['LATE', 'EARLY'].map((sku) => ({ sku, setTo: 3, asOf }))));
  await api.paid({ LATE: 3 });
  const late = await ok(sell(linesOf({ LATE: 2 }), { occurredAt: soldAt }));

  expect([await api.stock('LATE'), await api.stock('EARLY')]).toMatchObject([
    { onHand: 3, shortfall: 0 },
    { onHand: 3 },
  ]);
  expect(await ledger(late)).toMatchObject([
    { delta: 2 },
    { kind: 'fulfilled', delta: -2, occurredAt: soldAt },
  ]);
  expect(await verdict(sell(linesOf({ LATE: 1 }), { occurredAt: '2031-01-15T14:00:00Z' }))).toBe(
    '400 invalid_request',
  );
});
