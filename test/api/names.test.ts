import { linesOf, ok } from '../support/api.js';
import { openShop, picks, tally, times, verdict, withKey } from './fixtures.js';

const { api, db, lots } = await openShop();
const rename = (sku: string, to: string, headers?) => api.post(`/v1/items/${sku}/rename`, { to }, headers);
const renameLot = (sku: string, lot: string, to: string, merge?: boolean) =>
  api.post(`/v1/items/${sku}/lots/${lot}/rename`, { to, merge });
const list = async (path: string) => (await ok(api.get(`/v1/${path}`))).data;
const ship = (order, sku: string, lot: string) =>
  ok(api.act(order, 'fulfill', { lines: [{ sku, lot, quantity: 1 }] }));

describe('renaming an item', () => {
  test('takes its stock, orders, kits and history along, and leaves replays and events as they were', async () => {
    await api.item('OLD', {}, 10);
    await api.item('BOX', { components: linesOf({ OLD: 2 }) });
    const request = { lines: linesOf({ OLD: 1, BOX: 1 }) };
    const hold = await ok(api.post('/v1/reservations', request, withKey('before')));

    expect(await ok(rename('OLD', 'NEW'))).toMatchObject({ sku: 'NEW' });
    await ok(rename('BOX', 'CRATE'));
    expect(await api.stock('NEW')).toMatchObject({ onHand: 10, held: 3 });
    expect((await ok(api.get('/v1/items/CRATE'))).components).toEqual(linesOf({ NEW: 2 }));
    expect((await list('movements?sku=NEW')).map((it) => it.sku)).toEqual(['NEW', 'NEW', 'NEW']);
    expect(await list('reservations?sku=CRATE')).toMatchObject([
      { lines: [{ sku: 'NEW' }, { sku: 'CRATE' }] },
    ]);
    expect(await list('items?q=new')).toMatchObject([{ sku: 'NEW' }]);
    expect(await ok(api.post('/v1/reservations', request, withKey('before')))).toEqual(hold);
    expect((await db.events('reservation.held')).at(-1).data.lines).toEqual(request.lines);
    await ok(api.act(hold, 'confirm'));
    expect((await ok(api.act(hold, 'fulfill'))).status).toBe('fulfilled');

    expect(await verdict(api.reserve({ OLD: 1 }))).toBe('422 unknown_sku');
    await api.item('OLD');
    expect(await list('movements?sku=OLD')).toEqual([]);
  });

  test('needs a free, usable SKU and the lease', async () => {
    await api.item('ONE');
    await api.item('TWO');
    const refused = [rename('ONE', 'TWO'), rename('ONE', 'ONE'), rename('ONE', '..'), rename('NONE', 'X')];
    expect(await Promise.all(refused.map(verdict))).toEqual([
      '409 invalid_state',
      '409 invalid_state',
      '400 invalid_request',
      '404 not_found',
    ]);
    await ok(api.put('/v1/items/ONE/lease'));
    expect(await verdict(rename('ONE', 'X'))).toBe('409 item_leased');
  });

  test('is safe beside checkouts, and only one of two items gets a SKU', async () => {
    await api.item('HOT0', {}, 60);
    await api.item('PACK', { components: linesOf({ HOT0: 1 }) });
    const renaming = (async () => {
      for (let step = 0; step < 8; step++) await ok(rename(`HOT${step}`, `HOT${step + 1}`));
    })();
    const buyers = await times(10, async () => {
      const answers = [];
      for (let cart = 0; cart < 8; cart++) answers.push(await api.reserve({ PACK: 1 }));
      return answers;
    });
    await renaming;
    expect(tally(buyers.flat())).toEqual({ 201: 60, '409 insufficient_stock': 20 });
    expect(await api.stock('HOT8')).toMatchObject({ held: 60 });
    expect(tally(await Promise.all([rename('HOT8', 'WON'), rename('PACK', 'WON')]))).toEqual({
      200: 1,
      '409 invalid_state': 1,
    });
  });
});

describe('renaming a lot', () => {
  test('mends a typo in stock, orders and the trace', async () => {
    await lots('TYPO', [['ab12', '2032-01', 5]]);
    const order = await api.paid({ TYPO: 2 });
    await ship(order, 'TYPO', 'ab12');
    expect(await ok(renameLot('TYPO', 'ab12', 'AB12'))).toMatchObject({ lot: 'AB12', onHand: 4 });
    expect(picks(await api.reservation(order))).toEqual(['main/AB12 2']);
    expect(await list('items/TYPO/lots/AB12/trace')).toMatchObject([{ fulfilled: 1 }]);
    expect(await list('lots?sku=TYPO')).toHaveLength(1);
  });

  test("leaves a withdrawn lot's code behind, so that more of it is not sold", async () => {
    await lots('GONE', [['X1', '2032-01', 5]]);
    await ok(api.patch('/v1/items/GONE/lots/X1', { status: 'recalled' }));
    await ok(renameLot('GONE', 'X1', 'X7'));
    await api.receive({ sku: 'GONE', lot: 'X1', delta: 3 });
    expect(await list('lots?sku=GONE')).toMatchObject([
      { lot: 'X1', status: 'recalled', onHand: 3 },
      { lot: 'X7', status: 'recalled', onHand: 5 },
    ]);
  });

  test('merges only when asked, and only what can be one lot', async () => {
    await lots('MIX', [
      ['A', '2032-01', 1],
      ['B', '2032-01', 1],
      ['C', '2033-01', 1],
    ]);
    await lots(
      'UNIT',
      [
        ['S1', null, 1],
        ['S2', null, 1],
      ],
      { tracking: 'serial' },
    );
    const refused = [
      renameLot('MIX', 'A', 'B'),
      renameLot('MIX', 'A', 'C', true),
      renameLot('MIX', 'A', 'A', true),
      renameLot('UNIT', 'S1', 'S2', true),
    ];
    for (const answer of refused) expect(await verdict(answer)).toBe('422 lot_mismatch');
  });

  test('a merge moves units and open orders by new movements, and the trace and returns cover both', async () => {
    await lots('JOIN', [
      ['K7', '2032-01', 3],
      ['K1', '2032-01', 4],
    ]);
    const [first, second] = [await api.paid({ JOIN: 2 }), await api.paid({ JOIN: 3 })];
    await ship(first, 'JOIN', 'K7');
    const before = await list('movements?sku=JOIN');

    expect(await ok(renameLot('JOIN', 'K7', 'K1', true))).toMatchObject({
      lot: 'K1',
      onHand: 6,
      committed: 4,
    });
    await ok(renameLot('JOIN', 'K1', 'K2'));
    const after = await list('movements?sku=JOIN&lot=K2');
    expect(after.slice(-before.length)).toEqual(before.map((it) => ({ ...it, lot: 'K2' })));
    expect(await list('items/JOIN/lots/K2/trace')).toMatchObject([
      { reservationId: second.id, quantity: 3 },
      { reservationId: first.id, quantity: 2, fulfilled: 1 },
    ]);
    await ship(first, 'JOIN', 'K2');
    await ok(api.act(first, 'returns', { lines: linesOf({ JOIN: 2 }) }));
    expect(await list('lots?sku=JOIN')).toMatchObject([{ lot: 'K2', onHand: 7 }]);
  });

  test.each(['BAD', 'GOOD'])('a merge keeps the recall of %s', async (recalled) => {
    const sku = `STRICT-${recalled}`;
    await lots(sku, [
      ['BAD', '2032-01', 2],
      ['GOOD', '2032-01', 2],
    ]);
    await ok(api.patch(`/v1/items/${sku}/lots/${recalled}`, { status: 'recalled' }));
    await api.paid({ [sku]: 1 });
    expect(await ok(renameLot(sku, 'BAD', 'GOOD', true))).toMatchObject({
      status: 'recalled',
      onHand: 4,
      committed: 0,
    });
    expect(await api.stock(sku)).toMatchObject({ available: 0, shortfall: 1 });
  });
});

describe('a new lot that looks like a known one', () => {
  const receive = (...codes: string[]) =>
    api.adjust('received', ...codes.map((lot) => ({ sku: 'TWIN', lot, expiresOn: '2032-01', delta: 1 })));
  beforeAll(async () => {
    await lots('TWIN', [['AB102', '2032-01', 1]]);
    await ok(api.patch('/v1/items/TWIN/lots/AB102', { status: 'recalled' }));
  });

  test.each(['ab102', '0AB102', 'AB102\u200b', 'AB 102', 'AB-102', 'AB1O2', 'АВ102', 'ＡＢ102'])(
    '%j is refused',
    async (code) => {
      expect((await receive(code)).body).toMatchObject({ code: 'lot_mismatch', knownLot: 'AB102' });
    },
  );

  test('is refused within one delivery, and may be made on purpose', async () => {
    expect(await verdict(receive('ZZ9', 'zz9'))).toBe('422 lot_mismatch');
    await ok(receive('1-12', '11-2'));
    await ok(api.put('/v1/items/TWIN/lots/ab102', { expiresOn: '2032-01' }));
    await ok(receive('ab102'));
  });

  test.each(['.', '..', '\u200b'])('%j cannot be a lot at all', async (code) => {
    expect(await verdict(receive(code))).toBe('422 lot_mismatch');
  });
});

test("a reference is its client's own", async () => {
  await api.item('REF', {}, 10);
  const [web, app] = [await api.as('checkout', 'web'), await api.as('checkout', 'app')];
  const [first] = await Promise.all([web, app].map((shop) => shop.hold({ REF: 1 }, { reference: '1001' })));
  expect((await web.reserve({ REF: 1 }, { reference: '1001' })).body.reservationId).toBe(first.id);
  expect(await list('reservations?reference=1001')).toHaveLength(2);
});

test('whatever has nothing to sell is sold out, in the list and the overview alike', async () => {
  await api.item('Z-NEW');
  await api.item('Z-ZERO');
  await ok(api.adjust('counted', { sku: 'Z-ZERO', setTo: 0, expected: null }));
  await lots('Z-OLD', [['L', '2030-01', 5]]);
  await api.item('Z-PART', { safetyStock: 1 }, 3);
  for (const [sku, parts] of Object.entries({
    'Z-KIT2': { 'Z-PART': 2 },
    'Z-KIT3': { 'Z-PART': 3 },
    'Z-KITX': { 'Z-PART': 1, 'Z-NEW': 1 },
  }))
    await api.item(sku, { components: linesOf(parts) });

  const out = await list('items?attention=out');
  expect(out.map((it) => it.sku).filter((sku) => sku.startsWith('Z-'))).toEqual([
    'Z-KIT3',
    'Z-KITX',
    'Z-NEW',
    'Z-OLD',
    'Z-ZERO',
  ]);
  expect(out).toEqual((await list('items')).filter((it) => it.stock.available === 0));
  expect((await ok(api.get('/v1/overview'))).counts.outItems).toBe(out.length);
});
