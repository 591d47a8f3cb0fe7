import { linesOf, ok } from '../support/api.js';
import { LEDGER_EDITS } from '../support/tables.js';
import { openShop, picks, verdict } from './fixtures.js';

const { api, db, lots } = await openShop();
await ok(api.put('/v1/locations/north', {}));

const count = (sku: string, setTo: number, guard: object) => api.adjust('counted', { sku, setTo, ...guard });
const ship = async (quantities) => ok(api.act(await api.paid(quantities), 'fulfill'));
const missing = async (order) => (await api.reservation(order)).lines[0].shortfall;
const transfer = (from: string, to: string, quantities) =>
  api.post('/v1/stock/transfers', { from, to, lines: linesOf(quantities) });

/** The service's time, which is then left a minute behind. */
async function aMinuteAgo() {
  const [{ now }] = await db.query('SELECT stockhold.clock() AS now');
  await db.advance(60);
  return new Date(now.getTime() + 1).toISOString();
}

describe('an adjustment', () => {
  beforeAll(async () => {
    await api.item('PLAIN', {}, 5);
    await lots('LOT', [['L1', '2032-02', 5]]);
    await api.item('KIT', { components: linesOf({ PLAIN: 1 }) });
  });

  test('answers with the new figures, and the ledger says who and why', async () => {
    await api.item('WHY', {}, 5);
    const request = {
      reason: 'damaged',
      reference: 'doc-7',
      note: 'dropped',
      lines: [{ sku: 'WHY', delta: -2 }],
    };
    const { status, body } = await (
      await api.as('warehouse', 'night shift')
    ).post('/v1/stock/adjustments', request);
    expect([status, body.lines]).toEqual([
      201,
      [{ sku: 'WHY', location: 'main', lot: null, delta: -2, onHand: 3 }],
    ]);
    expect((await ok(api.get('/v1/movements?sku=WHY'))).data).toMatchObject([
      {
        client: 'night shift',
        reason: 'damaged',
        reference: 'doc-7',
        note: 'dropped',
        delta: -2,
        causeId: body.id,
      },
      { client: 'admin', reason: 'received', delta: 5 },
    ]);
  });

  test.each<[object, string]>([
    [{ sku: 'PLAIN', delta: -7 }, '409 insufficient_stock'],
    [{ sku: 'NONE', delta: 1 }, '422 unknown_sku'],
    [{ sku: 'KIT', delta: 1 }, '409 invalid_state'],
    [{ sku: 'PLAIN', delta: 1, location: 'moon' }, '422 unknown_location'],
    [{ sku: 'PLAIN', delta: 1, lot: 'L1' }, '422 lot_mismatch'],
    [{ sku: 'LOT', delta: 1 }, '422 lot_required'],
    [{ sku: 'LOT', delta: 1, lot: 'NEW' }, '422 lot_required'],
    [{ sku: 'LOT', delta: -1, lot: 'NEW' }, '422 unknown_lot'],
    [{ sku: 'LOT', delta: 1, lot: 'L1', expiresOn: '2032-02-28' }, '422 lot_mismatch'],
    [{ sku: 'LOT', delta: 1, lot: 'NEW', expiresOn: '2031-02-29' }, '400 invalid_request'],
    [{ sku: 'PLAIN' }, '400 invalid_request'],
    [{ delta: 1 }, '400 invalid_request'],
    [{ sku: 'PLAIN', setTo: 1 }, '400 invalid_request'],
    [{ sku: 'PLAIN', setTo: 1, delta: 1, expected: 5 }, '400 invalid_request'],
    [{ sku: 'PLAIN', setTo: 1, asOf: '2040-01-01T00:00:00Z' }, '400 invalid_request'],
    [{ sku: 'PLAIN', setTo: 1, asOf: '2031-01-15T11:00:00' }, '400 invalid_request'],
  ])('with the line %j is %s, and none of its lines counts', async (line, expected) => {
    expect(await verdict(api.adjust('correction', { sku: 'PLAIN', delta: 1 }, line))).toBe(expected);
    expect(await api.stock('PLAIN')).toMatchObject({ onHand: 5 });
  });

  test('may write off an expired lot', async () => {
    await lots('OLD', [['L', '2030-12', 4]]);
    await ok(api.adjust('expired', { sku: 'OLD', lot: 'L', delta: -4 }));
    expect(await api.stock('OLD')).toMatchObject({ onHand: 0, unsellable: 0, lots: [] });
  });
});

describe('a count', () => {
  test('is stale once stock has moved, unless it overwrites', async () => {
    await api.item('STALE', {}, 10);
    await ship({ STALE: 3 });
    expect((await count('STALE', 12, { expected: 10 })).body).toMatchObject({
      code: 'stale_count',
      onHand: 7,
    });
    expect((await ok(count('STALE', 12, { expected: 7 }))).lines).toMatchObject([{ delta: 5, onHand: 12 }]);
    expect((await ok(count('STALE', 1, { expected: null }))).lines).toMatchObject([{ onHand: 1 }]);
  });

  test('has later movements applied on top, and is skipped after a newer one', async () => {
    await api.item('ASOF', {}, 10);
    const [earlier, asOf] = [await aMinuteAgo(), await aMinuteAgo()];
    await ship({ ASOF: 2 });
    expect((await ok(count('ASOF', 8, { asOf }))).lines).toMatchObject([{ onHand: 6 }]);
    expect((await ok(count('ASOF', 8, { asOf }))).lines).toMatchObject([{ delta: 0, onHand: 6 }]);
    expect((await ok(count('ASOF', 50, { asOf: earlier }))).lines).toMatchObject([
      { onHand: 6, skipped: true },
    ]);
  });
});

describe('shortfall', () => {
  test('a count below what is held is recorded, bars confirm, and lets the hold go', async () => {
    await api.item('LOST', {}, 5);
    const hold = await api.hold({ LOST: 4 });
    await ok(count('LOST', 2, { expected: 5 }));
    expect(await api.stock('LOST')).toMatchObject({ onHand: 2, shortfall: 2, available: 0 });
    expect(await verdict(api.act(hold, 'confirm'))).toBe('409 insufficient_stock');
    await ok(api.act(hold, 'release'));
    expect(await api.stock('LOST')).toMatchObject({ onHand: 2, held: 0, shortfall: 0, available: 2 });
  });

  test('falls on the newest holds before a paid order, and is covered oldest first', async () => {
    await api.item('QUEUE', {}, 6);
    const orders = [await api.hold({ QUEUE: 2 }), await api.hold({ QUEUE: 2 }), await api.paid({ QUEUE: 2 })];
    await ok(api.adjust('lost', { sku: 'QUEUE', delta: -3 }));
    expect(await Promise.all(orders.map(missing))).toEqual([1, 2, 0]);
    await api.receive({ sku: 'QUEUE', delta: 2 });
    expect(await Promise.all(orders.map(missing))).toEqual([0, 1, 0]);
    expect(await verdict(api.reserve({ QUEUE: 1 }))).toBe('409 insufficient_stock');
  });

  test('closing a location moves its orders, and opening it covers the rest', async () => {
    await ok(api.put('/v1/locations/shed', { priority: -1 }));
    await api.item('SHED', {}, 1);
    await api.receive({ sku: 'SHED', location: 'shed', delta: 3 });
    const order = await api.paid({ SHED: 3 });
    await ok(api.put('/v1/locations/shed', { sellable: false }));
    const told = (await db.events('reservation.%')).filter((it) => it.data.id === order.id);
    expect(told.map((it) => it.type)).toEqual(
      expect.arrayContaining(['reservation.reallocated', 'reservation.short']),
    );
    expect([picks(await api.reservation(order)), await missing(order)]).toEqual([['main 1'], 2]);
    expect(await verdict(api.act(order, 'fulfill'))).toBe('409 insufficient_stock');
    await ok(api.put('/v1/locations/shed', { sellable: true }));
    expect(await verdict(api.act(order, 'fulfill'))).toBe('200');
  });
});

test('a transfer moves only unallocated units', async () => {
  await api.item('MOVE', {}, 5);
  await api.hold({ MOVE: 2 });
  expect(await verdict(transfer('main', 'north', { MOVE: 4 }))).toBe('409 insufficient_stock');
  expect(await verdict(transfer('main', 'main', { MOVE: 1 }))).toBe('400 invalid_request');
  expect(await verdict(transfer('main', 'moon', { MOVE: 1 }))).toBe('422 unknown_location');
  expect(await verdict(transfer('main', 'north', { MOVE: 3 }))).toBe('201');
  expect((await api.stock('MOVE')).lots).toMatchObject([
    { location: 'main', onHand: 2, held: 2 },
    { location: 'north', onHand: 3, available: 3 },
  ]);
});

test.each(LEDGER_EDITS)('the ledger refuses %s', (sql) =>
  expect(db.query(sql)).rejects.toThrow('append-only'),
);
