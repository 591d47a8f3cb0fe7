import { linesOf, ok } from '../support/api.js';
import { DAY, NO_ID, openShop, picks, tally, times, verdict } from './fixtures.js';

const { api, db, lots } = await openShop();
const change = ({ id }, quantities) =>
  api.put(`/v1/reservations/${id}/lines`, { lines: linesOf(quantities) });
const some = (quantities: Record<string, number>) => ({ lines: linesOf(quantities) });

describe('each state', () => {
  const [REFUSED, EXPIRED] = ['409 invalid_state', '409 reservation_expired'];
  const STEPS = {
    held: [],
    expired: [],
    confirmed: ['confirm'],
    released: ['release'],
    fulfilled: ['confirm', 'fulfill'],
  };

  test.each([
    [
      'held',
      {
        confirm: 'confirmed',
        release: 'released',
        fulfill: REFUSED,
        extend: 'held',
        change: 'held',
        returns: REFUSED,
      },
    ],
    [
      'expired',
      {
        confirm: 'confirmed',
        release: 'released',
        fulfill: REFUSED,
        extend: EXPIRED,
        change: EXPIRED,
        returns: REFUSED,
      },
    ],
    [
      'confirmed',
      {
        confirm: 'confirmed',
        release: 'released',
        fulfill: 'fulfilled',
        extend: REFUSED,
        change: REFUSED,
        returns: '422 quantity_exceeded',
      },
    ],
    [
      'released',
      {
        confirm: REFUSED,
        release: 'released',
        fulfill: REFUSED,
        extend: REFUSED,
        change: REFUSED,
        returns: REFUSED,
      },
    ],
    [
      'fulfilled',
      {
        confirm: 'fulfilled',
        release: REFUSED,
        fulfill: 'fulfilled',
        extend: REFUSED,
        change: REFUSED,
        returns: 'fulfilled',
      },
    ],
  ])('a reservation that is %s answers each action', async (state, expected) => {
    await api.item(state, {}, 20);
    const answers = {};
    for (const action of Object.keys(expected)) {
      const order = await api.hold({ [state]: 1 });
      for (const step of STEPS[state]) await ok(api.act(order, step));
      if (state === 'expired') await db.advance(1800);
      const body = { extend: { ttlSeconds: 60 }, returns: some({ [state]: 1 }) }[action];
      const answer = await (action === 'change'
        ? change(order, { [state]: 2 })
        : api.act(order, action, body));
      answers[action] = answer.status === 200 ? answer.body.status : `${answer.status} ${answer.body.code}`;
    }
    expect(answers).toEqual(expected);
  });

  test.each([NO_ID, 'not-an-id'])('%s is not found', async (id) => {
    expect(await verdict(api.act({ id }, 'confirm'))).toBe('404 not_found');
  });
});

describe('changing a hold', () => {
  test('counts its own units as free, raises the version, and leaves it whole on a refusal', async () => {
    await Promise.all([api.item('CART', {}, 5), api.item('MORE', {}, 1)]);
    const hold = await api.hold({ CART: 4 });
    const changed = await ok(change(hold, { CART: 5, MORE: 1 }));
    expect(changed).toMatchObject({ version: 2, expiresAt: hold.expiresAt });
    expect(await verdict(change(hold, { CART: 1, MORE: 2 }))).toBe('409 insufficient_stock');
    expect(await api.reservation(hold)).toEqual(changed);
    await ok(change(hold, { MORE: 1 }));
    expect(await api.stock('CART')).toMatchObject({ held: 0, available: 5 });
    expect(await verdict(api.act(hold, 'confirm', { expectedVersion: 2 }))).toBe('409 stale_version');
    expect(await ok(api.act(hold, 'confirm', { expectedVersion: 3 }))).toMatchObject({
      status: 'confirmed',
      expiresAt: null,
    });
  });

  test('keeps its minimum shelf life', async () => {
    await lots('TERMS', [
      ['SOON', '2031-02', 5],
      ['LATE', '2032-02', 2],
    ]);
    const hold = await api.hold({ TERMS: 1 }, { minShelfLifeDays: 100 });
    expect(await verdict(change(hold, { TERMS: 3 }))).toBe('409 insufficient_stock');
  });

  test('cannot extend it past seven days in all', async () => {
    await api.item('WEEK', {}, 1);
    const hold = await api.hold({ WEEK: 1 }, { ttlSeconds: 2 * DAY });
    await db.advance(DAY);
    expect(await verdict(api.act(hold, 'extend', { ttlSeconds: 6 * DAY + 1 }))).toBe('400 invalid_request');
    expect(await verdict(api.act(hold, 'extend', { ttlSeconds: 5 * DAY }))).toBe('200');
  });
});

describe('the deadline, with no worker', () => {
  test('shows in every read, and frees the unit', async () => {
    await lots('DUE', [['L', null, 1]]);
    const hold = await api.hold({ DUE: 1 }, { ttlSeconds: 600 });
    await db.advance(500);
    expect(await verdict(api.reserve({ DUE: 1 }))).toBe('409 insufficient_stock');
    await db.advance(100);
    const listed = async (path: string) => (await ok(api.get(`/v1/${path}`))).data;
    expect(await api.reservation(hold)).toMatchObject({ status: 'expired' });
    expect(await api.stock('DUE')).toMatchObject({
      held: 0,
      available: 1,
      lots: [{ held: 0, available: 1 }],
    });
    expect(await listed('reservations?sku=DUE&status=held')).toEqual([]);
    expect(await listed('reservations?sku=DUE&status=expired')).toMatchObject([{ id: hold.id }]);
    expect(await listed('availability?sku=DUE')).toMatchObject([{ available: 1 }]);
    expect(await listed('lots?sku=DUE')).toMatchObject([{ held: 0 }]);
    expect(await listed('items?q=DUE')).toMatchObject([{ stock: { available: 1 } }]);
    expect(await listed('items/DUE/lots/L/trace')).toEqual([]);
    await api.hold({ DUE: 1 });
  });

  test('lets a late payment take stock that is free', async () => {
    await api.item('LATE', {}, 1);
    const hold = await api.hold({ LATE: 1 });
    await db.advance(1800);
    expect(await ok(api.act(hold, 'confirm'))).toMatchObject({ status: 'confirmed', late: true });
    expect(await api.stock('LATE')).toMatchObject({ held: 0, committed: 1, available: 0 });
  });

  test('refuses a late payment for good once the stock was resold', async () => {
    await api.item('RESOLD', {}, 1);
    const hold = await api.hold({ RESOLD: 1 });
    await db.advance(1800);
    await api.hold({ RESOLD: 1 });
    const { body } = await api.act(hold, 'confirm');
    expect(body).toMatchObject({
      code: 'reservation_expired',
      shortages: [{ sku: 'RESOLD', requested: 1, available: 0 }],
    });
    await api.receive({ sku: 'RESOLD', delta: 5 });
    expect((await api.act(hold, 'confirm')).body).toEqual(body);
  });

  test('refuses a late payment whose reference was taken', async () => {
    await api.item('TAKEN', {}, 5);
    const hold = await api.hold({ TAKEN: 1 }, { reference: 'taken' });
    await db.advance(1800);
    const { id } = await api.hold({ TAKEN: 1 }, { reference: 'taken' });
    expect((await api.act(hold, 'confirm')).body).toMatchObject({
      code: 'reference_in_use',
      reservationId: id,
    });
  });
});

describe('paying and shipping', () => {
  test('two confirms at once with different keys commit once', async () => {
    await api.item('PAY', {}, 10);
    const hold = await api.hold({ PAY: 2 });
    expect(tally(await times(2, () => api.act(hold, 'confirm')))).toEqual({ 200: 2 });
    expect(await api.stock('PAY')).toMatchObject({ held: 0, committed: 2, available: 8 });
    expect((await db.events('reservation.confirmed')).filter((it) => it.data.id === hold.id)).toHaveLength(1);
  });

  test('two holds that share the last of a lot both confirm and ship', async () => {
    await lots('PAIR', [['L', '2032-01', 2]]);
    for (const hold of await times(2, () => api.hold({ PAIR: 1 }))) {
      await ok(api.act(hold, 'confirm'));
      await ok(api.act(hold, 'fulfill', { lines: [{ sku: 'PAIR', lot: 'L', quantity: 1 }] }));
    }
    expect(await api.stock('PAIR')).toMatchObject({ onHand: 0, committed: 0 });
  });

  test('release frees only what has not shipped', async () => {
    await api.item('SHIP', {}, 20);
    const order = await api.paid({ SHIP: 8 });
    expect(await ok(api.act(order, 'fulfill', some({ SHIP: 5 })))).toMatchObject({ status: 'confirmed' });
    expect(await verdict(api.act(order, 'fulfill', some({ SHIP: 4 })))).toBe('422 quantity_exceeded');
    expect(await verdict(api.act(order, 'release', some({ SHIP: 4 })))).toBe('422 quantity_exceeded');
    expect((await ok(api.act(order, 'release', some({ SHIP: 1 })))).lines).toMatchObject([{ released: 1 }]);
    const done = await ok(api.act(order, 'release'));
    expect(done).toMatchObject({ status: 'fulfilled', lines: [{ quantity: 8, fulfilled: 5, released: 3 }] });
    expect(await ok(api.act(order, 'release'))).toEqual(done);
    expect(await api.stock('SHIP')).toMatchObject({ onHand: 15, committed: 0, available: 15 });
  });

  test('the picker names lots, and may take another that is free and fit', async () => {
    await lots('PICK', [
      ['SHORT', '2031-03', 1],
      ['FIRST', '2032-01', 2],
      ['OTHER', '2032-06', 1],
    ]);
    const order = await api.paid({ PICK: 2 }, { minShelfLifeDays: 100 });
    const ship = (lot?: string, quantity = 1) =>
      api.act(order, 'fulfill', { lines: [{ sku: 'PICK', lot, quantity }] });
    expect(await verdict(api.act(order, 'fulfill'))).toBe('422 lot_required');
    expect(await verdict(ship())).toBe('422 lot_required');
    expect(await verdict(ship('NONE'))).toBe('422 unknown_lot');
    expect(await verdict(ship('SHORT'))).toBe('409 lot_not_sellable');
    expect(await verdict(ship('OTHER', 2))).toBe('409 insufficient_stock');
    expect(picks(await ok(ship('OTHER')))).toEqual(['main/FIRST 1', 'main/OTHER 1']);
    expect(await api.stock('PICK')).toMatchObject({ onHand: 3, committed: 1 });
  });
});

describe('returns', () => {
  test('come back once however often they are retried, and never exceed what shipped', async () => {
    await api.item('BACK', {}, 6);
    const order = await api.paid({ BACK: 6 });
    await ok(api.act(order, 'fulfill'));
    const four = () =>
      api.post(`/v1/reservations/${order.id}/returns`, some({ BACK: 4 }), { 'idempotency-key': 'four' });
    expect(await ok(four())).toEqual(await ok(four()));
    expect(await verdict(api.act(order, 'returns', some({ BACK: 3 })))).toBe('422 quantity_exceeded');
    expect(await api.stock('BACK')).toMatchObject({ onHand: 4, available: 4 });
  });

  test("of a kit's tracked component name their lot and go to quarantine", async () => {
    await lots('DRUG', [
      ['L1', '2032-01', 1],
      ['L2', '2032-02', 3],
    ]);
    await api.item('COURSE', { components: linesOf({ DRUG: 2 }) });
    const order = await api.paid({ COURSE: 2 });
    const lines = (lot?: string, quantity = 1) => [{ sku: 'DRUG', lot, quantity }];
    const shipped = await ok(api.act(order, 'fulfill', { lines: [...lines('L1'), ...lines('L2', 3)] }));
    expect(shipped).toMatchObject({ status: 'fulfilled', lines: [{ sku: 'COURSE', fulfilled: 2 }] });
    expect(await verdict(api.act(order, 'returns', { lines: lines() }))).toBe('422 lot_required');
    expect(await verdict(api.act(order, 'returns', { lines: lines('L1', 2) }))).toBe('422 quantity_exceeded');
    await ok(api.act(order, 'returns', { lines: lines('L1') }));
    await ok(api.act(order, 'returns', { lines: lines('L2'), location: 'main' }));
    expect(await api.stock('DRUG')).toMatchObject({
      available: 1,
      lots: [
        { lot: 'L1', location: 'quarantine' },
        { lot: 'L2', location: 'main' },
      ],
    });
  });
});
