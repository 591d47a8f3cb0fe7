import { linesOf, ok } from '../support/api.js';
import { ROW_COUNTS } from '../support/tables.js';
import { openShop, picks, tally, times, verdict } from './fixtures.js';

const { api, db, lots } = await openShop({ poolSize: 2 });
const cart = (lines: object[]) => api.post('/v1/reservations', { lines });
const check = (quantities, terms = {}) =>
  ok(api.post('/v1/availability', { lines: linesOf(quantities), ...terms }));

describe('a cart', () => {
  test('is held for 30 minutes, and reads back the same', async () => {
    await api.item('MUG', {}, 5);
    const metadata = { note: '<b>\u0000é', list: [1, null] };
    const { status, body } = await api.reserve({ MUG: 2 }, { reference: 'order-1', metadata });
    expect(status).toBe(201);
    expect(body).toMatchObject({ reference: 'order-1', status: 'held', version: 1, late: false, metadata });
    expect(Date.parse(body.expiresAt) - Date.parse(body.createdAt)).toBe(1_800_000);
    expect(await api.reservation(body)).toEqual(body);
    expect(await api.stock('MUG')).toMatchObject({ onHand: 5, held: 2, committed: 0, available: 3 });
  });

  test('has its lines of one SKU summed before they are checked', async () => {
    await api.item('TWICE', {}, 5);
    await api.item('BETWEEN', {}, 5);
    const lines = (first: number) => [{ TWICE: first }, { BETWEEN: 1 }, { TWICE: 3 }].flatMap(linesOf);
    expect((await cart(lines(3))).body.shortages).toMatchObject([
      { sku: 'TWICE', requested: 6, available: 5 },
    ]);
    expect((await ok(cart(lines(2)))).lines).toMatchObject(linesOf({ TWICE: 5, BETWEEN: 1 }));
  });

  test('that is short names every short SKU and leaves no trace', async () => {
    await Promise.all([api.item('A', {}, 5), api.item('B'), api.item('C', {}, 1)]);
    const before = await db.query(ROW_COUNTS);
    const { status, body } = await api.reserve({ A: 1, B: 1, C: 2 });
    expect([status, body.code]).toEqual([409, 'insufficient_stock']);
    expect(body.shortages).toMatchObject([
      { sku: 'B', available: 0 },
      { sku: 'C', available: 1 },
    ]);
    expect(await db.query(ROW_COUNTS)).toEqual(before);
  });

  test('that is short is told where the other units are', async () => {
    await lots(
      'WHERE',
      [
        ['OLD', '2031-01-14', 1],
        ['SOON', '2031-01-17', 2],
        ['GOOD', '2032-01', 10],
        ['GOOD', '2032-01', 3, 'quarantine'],
      ],
      { minShelfLifeDays: 7, safetyStock: 5 },
    );
    await api.hold({ WHERE: 4 });
    expect((await api.reserve({ WHERE: 2 })).body.shortages).toMatchObject([
      { available: 1, unavailable: { expired: 1, shortDated: 2, quarantined: 3, held: 4, safetyStock: 5 } },
    ]);
    expect(await api.stock('WHERE')).toMatchObject({ onHand: 16, held: 4, unsellable: 6, available: 1 });
  });

  test('with allowPartial takes what there is, and is refused when that is nothing', async () => {
    await api.item('PART', {}, 3);
    const { lines } = await api.hold({ PART: 5 }, { allowPartial: true });
    expect(lines).toMatchObject([{ quantity: 3, requested: 5 }]);
    expect(await verdict(api.reserve({ PART: 1 }, { allowPartial: true }))).toBe('409 insufficient_stock');
  });

  test('cannot take the reference of a live reservation', async () => {
    await api.item('REF', {}, 9);
    const again = () => api.reserve({ REF: 1 }, { reference: 'click' });
    const first = await ok(again());
    expect((await again()).body).toMatchObject({ code: 'reference_in_use', reservationId: first.id });
    await ok(api.act(first, 'release'));
    await ok(again());
    await db.advance(1801);
    const third = await ok(again());
    await ok(api.act(third, 'confirm'));
    await ok(api.act(third, 'fulfill'));
    expect(await verdict(again())).toBe('409 reference_in_use');
  });

  test('waits its turn when the pool has two connections', async () => {
    await api.item('POOL', {}, 50);
    const answers = await times(50, () =>
      Promise.all([api.reserve({ POOL: 1 }), api.get('/v1/reservations?limit=1')]),
    );
    expect(tally(answers.flat())).toEqual({ 200: 50, 201: 50 });
  });
});

describe('availability', () => {
  test('answers as reserve would, and holds nothing', async () => {
    await api.item('LOOK', {}, 3);
    expect(await check({ LOOK: 3 })).toMatchObject({ ok: true, lines: [{ requested: 3, available: 3 }] });
    expect(await check({ LOOK: 4 })).toMatchObject({ ok: false, lines: [{ requested: 4, available: 3 }] });
    expect(await ok(api.get('/v1/availability?sku=LOOK&sku=nothing'))).toEqual({
      data: [
        { sku: 'LOOK', available: 3, incoming: 0, expectedOn: null },
        { sku: 'nothing', available: null, incoming: 0, expectedOn: null },
      ],
    });
    expect((await ok(api.get('/v1/availability?sku=LOOK'))).data).toHaveLength(1);
  });
});

describe('allocation', () => {
  test('goes by expiry, then receipt, with undated lots last', async () => {
    await lots('FEFO', [
      ['NONE', null, 9],
      ['JUNE-Z', '2031-06', 4],
      ['JUNE-A', '2031-06', 1],
      ['MARCH', '2031-03', 2],
    ]);
    expect(picks(await api.hold({ FEFO: 5 }))).toEqual(['main/MARCH 2', 'main/JUNE-Z 3']);
    expect(picks(await api.hold({ FEFO: 3 }))).toEqual(['main/JUNE-Z 1', 'main/JUNE-A 1', 'main/NONE 1']);
  });

  test("skips expired and short-dated lots with no sweep, by the larger of the item's and the cart's minimum", async () => {
    await lots(
      'LIFE',
      [
        ['GONE', '2031-01-14', 5],
        ['2-DAYS', '2031-01-17', 5],
        ['90-DAYS', '2031-04-15', 5],
      ],
      { minShelfLifeDays: 7 },
    );
    expect(await verdict(api.reserve({ LIFE: 6 }, { minShelfLifeDays: 0 }))).toBe('409 insufficient_stock');
    expect(await verdict(api.reserve({ LIFE: 1 }, { minShelfLifeDays: 91 }))).toBe('409 insufficient_stock');
    expect(picks(await api.hold({ LIFE: 5 }, { minShelfLifeDays: 90 }))).toEqual(['main/90-DAYS 5']);
  });

  test.each([
    ['the first location that fills the cart', 2, undefined, ['main 2']],
    ['a later location rather than a split', 4, undefined, ['north 4']],
    ['a split by priority when none fills it', 6, undefined, ['main 2', 'north 4']],
    ["the request's order", 2, ['north', 'main'], ['north 2']],
    ["a split in the request's order", 6, ['north', 'main'], ['main 1', 'north 5']],
  ])('uses %s', async (sku, quantity, locations, expected) => {
    await ok(api.put('/v1/locations/north', { priority: 5 }));
    await api.item(sku, {}, 2);
    await api.receive({ sku, location: 'north', delta: 5 }, { sku, location: 'quarantine', delta: 50 });
    expect(picks(await api.hold({ [sku]: quantity }, { locations })).sort()).toEqual(expected);
    expect(await verdict(api.reserve({ [sku]: 1 }, { locations: ['quarantine'] }))).toBe(
      '409 insufficient_stock',
    );
  });
});

describe('selling rules', () => {
  test('safety stock is kept once an item, not once a lot', async () => {
    await lots(
      'SAFE',
      [
        ['L1', null, 3],
        ['L2', null, 3],
      ],
      { safetyStock: 2 },
    );
    expect(await verdict(api.reserve({ SAFE: 5 }))).toBe('409 insufficient_stock');
    await api.hold({ SAFE: 4 });
  });

  test('backorders are capped in total, may be paid, and are covered paid first', async () => {
    await api.item('BACK', { backorderLimit: 4 }, 1);
    const older = await api.hold({ BACK: 3 });
    expect(older.lines).toMatchObject([{ backordered: 2, shortfall: 0 }]);
    expect(await verdict(api.reserve({ BACK: 3 }))).toBe('409 insufficient_stock');
    const paid = await api.paid({ BACK: 2 });
    expect(await verdict(api.act(paid, 'fulfill'))).toBe('409 insufficient_stock');
    await api.receive({ sku: 'BACK', delta: 3 });
    expect((await api.reservation(older)).lines).toMatchObject([{ backordered: 1 }]);
    expect(await ok(api.act(paid, 'fulfill'))).toMatchObject({ status: 'fulfilled' });
  });

  test("a kit's demand is summed with its components' own lines", async () => {
    await Promise.all([api.item('PEN', {}, 7), api.item('PAD', {}, 9)]);
    await api.item('SET', { components: linesOf({ PEN: 2, PAD: 1 }) });
    expect(await api.stock('SET')).toMatchObject({ available: 3 });
    expect(await check({ SET: 3, PEN: 2 })).toMatchObject({ ok: false });
    expect((await api.reserve({ SET: 3, PEN: 2 })).body.shortages).toMatchObject([
      { sku: 'PEN', requested: 8, available: 7 },
    ]);
    const order = await api.paid({ SET: 3, PEN: 1 });
    await api.item('SET', { components: linesOf({ PAD: 5 }) });
    await ok(api.act(order, 'fulfill', { lines: linesOf({ SET: 1 }) }));
    expect([(await api.stock('PEN')).onHand, (await api.stock('PAD')).onHand]).toEqual([5, 8]);
  });

  test('the limit for a reservation counts repeated lines and kits', async () => {
    await api.item('MAX', { maxPerReservation: 2 }, 9);
    await api.item('MAX-KIT', { components: linesOf({ MAX: 2 }) });
    expect(await verdict(cart([{ MAX: 2 }, { MAX: 1 }].flatMap(linesOf)))).toBe('422 quantity_exceeded');
    expect(await verdict(api.reserve({ 'MAX-KIT': 1, MAX: 1 }))).toBe('422 quantity_exceeded');
    await api.hold({ MAX: 2 });
  });
});

describe('limits', () => {
  const line = { sku: 'LIMIT', quantity: 1 };
  beforeAll(() => api.item('LIMIT', {}, 1e9).then(() => api.receive({ sku: 'LIMIT', delta: 1e9 })));

  test.each<[string, (size: number) => object, number]>([
    ['lines', (size) => ({ lines: Array(size).fill(line) }), 5_000],
    ['lines[0].quantity', (quantity) => ({ lines: [{ ...line, quantity }] }), 1e9],
    ['reference', (size) => ({ reference: '語'.repeat(size) }), 128],
    ['metadata', (size) => ({ metadata: { a: 'x'.repeat(size - 8) } }), 16_384],
    ['ttlSeconds', (ttlSeconds) => ({ ttlSeconds }), 604_800],
  ])('%s may reach its limit and not pass it', async (path, make, limit) => {
    const send = (size: number) => api.post('/v1/reservations', { lines: [line], ...make(size) });
    expect(await verdict(send(limit))).toBe('201');
    expect((await send(limit + 1)).body).toMatchObject({ code: 'invalid_request', errors: [{ path }] });
  });

  test.each<[string, unknown, string]>([
    ['an unknown field', { lines: [line], ttl: 5 }, '400 invalid_request'],
    ['a quantity as text', { lines: [{ ...line, quantity: '1' }] }, '400 invalid_request'],
    ['a fraction', { lines: [{ ...line, quantity: 1.5 }] }, '400 invalid_request'],
    ['a quantity of nothing', { lines: [{ ...line, quantity: 0 }] }, '400 invalid_request'],
    ['a SKU as a number', { lines: [{ ...line, sku: 777 }] }, '400 invalid_request'],
    ['no lines', { lines: [] }, '400 invalid_request'],
    ['broken JSON', '{"lines":', '400 invalid_request'],
    ['a body past 2 MiB', JSON.stringify({ lines: [line] }).padEnd(2 ** 21 + 1), '413 too_large'],
    ['an unknown SKU', { lines: [{ ...line, sku: 'limit' }] }, '422 unknown_sku'],
    ['an unknown location', { lines: [line], locations: ['moon'] }, '422 unknown_location'],
  ])('a cart with %s is refused', async (_name, body, expected) => {
    expect(await verdict(api.post('/v1/reservations', body))).toBe(expected);
  });

  test('availability takes 500 long SKUs and not 501', async () => {
    const query = (count: number) =>
      Array.from({ length: count }, (_, at) => `sku=${`${at}`.padEnd(128, 'x')}`).join('&');
    expect((await ok(api.get(`/v1/availability?${query(500)}`))).data).toHaveLength(500);
    expect(await verdict(api.get(`/v1/availability?${query(501)}`))).toBe('400 invalid_request');
  });
});
