import { linesOf, ok } from '../support/api.js';
import { openShop, verdict } from './fixtures.js';

const { api, db, lots, noon } = await openShop();
afterEach(noon);

describe('releasing part of a hold just after its deadline', () => {
  test('lowers the cart, and a late payment takes the rest', async () => {
    await api.item('A', {}, 10);
    await api.item('B', {}, 10);
    const hold = await api.hold({ A: 3, B: 2 }, { ttlSeconds: 60 });
    await db.advance(61);
    expect(await verdict(api.act(hold, 'release', { lines: linesOf({ C: 999 }) }))).toBe('422 unknown_sku');
    expect(await verdict(api.act(hold, 'release', { lines: linesOf({ A: 4 }) }))).toBe(
      '422 quantity_exceeded',
    );
    expect(await ok(api.act(hold, 'release', { lines: linesOf({ A: 1 }) }))).toMatchObject({
      status: 'expired',
      version: 2,
      lines: [{ released: 1 }, { released: 0 }],
    });
    expect(await ok(api.act(hold, 'confirm'))).toMatchObject({ status: 'confirmed', late: true });
    expect([await api.stock('A'), await api.stock('B')]).toMatchObject([{ committed: 2 }, { committed: 2 }]);
  });

  test('ends it when nothing is left', async () => {
    await api.item('C', {}, 1);
    const hold = await api.hold({ C: 1 }, { ttlSeconds: 60 });
    await db.advance(61);
    expect((await ok(api.act(hold, 'release', { lines: linesOf({ C: 1 }) }))).status).toBe('released');
  });
});

describe('a refusal for want of stock', () => {
  beforeAll(async () => {
    await ok(api.put('/v1/locations/shed', {}));
    await ok(api.put('/v1/locations/shut', { sellable: false }));
  });

  test('tells a closed location from quarantine', async () => {
    await api.item('SHUT');
    await api.receive(
      { sku: 'SHUT', location: 'shut', delta: 5 },
      { sku: 'SHUT', location: 'quarantine', delta: 2 },
    );
    const { body } = await api.reserve({ SHUT: 1 });
    expect(body.shortages[0].unavailable).toMatchObject({ closed: 5, quarantined: 2 });
    expect((await api.stock('SHUT')).lots.map((it) => it.unsellableBecause)).toEqual([
      'closed',
      'quarantined',
    ]);
  });

  test('gives the figures of the place that was named', async () => {
    await api.item('SITE', {}, 20);
    await api.receive({ sku: 'SITE', location: 'shed', delta: 3 });
    await api.hold({ SITE: 7 });
    await api.hold({ SITE: 1 }, { locations: ['shed'] });
    const lines = linesOf({ SITE: 4 });
    const refusals = [
      await api.adjust('lost', { sku: 'SITE', location: 'shed', delta: -4 }),
      await api.post('/v1/stock/transfers', { from: 'shed', to: 'main', lines }),
      await api.reserve({ SITE: 4 }, { locations: ['shed'] }),
    ];
    expect(refusals.map(({ body }) => body.shortages[0])).toMatchObject([
      { location: 'shed', available: 3, unavailable: { held: 0, elsewhere: 20 } },
      { location: 'shed', available: 2, unavailable: { held: 1, elsewhere: 20 } },
      { available: 2, unavailable: { held: 1, elsewhere: 20 } },
    ]);
  });

  test('names the lot that a picker took', async () => {
    await lots('PICK', [
      ['FIRST', '2032-01', 5],
      ['SECOND', '2033-01', 1],
    ]);
    const order = await api.paid({ PICK: 2 });
    const { body } = await api.act(order, 'fulfill', {
      lines: [{ sku: 'PICK', lot: 'SECOND', quantity: 2 }],
    });
    expect(body.detail).toContain('Lot "SECOND"');
    expect(body.shortages).toMatchObject([{ lot: 'SECOND', available: 1, unavailable: { elsewhere: 5 } }]);
  });
});

describe('a recall', () => {
  test('is undone only by an admin who says why, and keeps its note meanwhile', async () => {
    await lots('UNDO', [['L1', '2032-01', 5]]);
    const [warehouse, path] = [await api.as('warehouse'), '/v1/items/UNDO/lots/L1'];
    await ok(warehouse.patch(path, { status: 'recalled', note: 'Notice 7' }));
    for (const status of ['active', 'quarantined']) {
      const edit = { status, note: 'Fine', expiresOn: '2032-01' };
      expect(await verdict(warehouse.patch(path, edit))).toBe('403 forbidden');
      expect(await verdict(warehouse.put(path, edit))).toBe('403 forbidden');
      expect(await verdict(api.patch(path, { status, note: ' ' }))).toBe('400 invalid_request');
    }
    for (const note of ['', null])
      expect((await ok(warehouse.patch(path, { status: 'recalled', note }))).note).toBe('Notice 7');
    await ok(api.patch(path, { status: 'active', note: 'Notice withdrawn' }));
    expect((await api.stock('UNDO')).available).toBe(5);
  });

  test('may come before the goods', async () => {
    await api.item('EARLY', { tracking: 'lot' });
    const put = (expiresOn) => api.put('/v1/items/EARLY/lots/L1', { expiresOn, status: 'recalled' });
    expect([await verdict(put('2032-01')), await verdict(put('2032-01'))]).toEqual(['201', '200']);
    expect(await verdict(put('2032-02'))).toBe('422 lot_mismatch');
    await api.receive({ sku: 'EARLY', lot: 'L1', delta: 5 });
    expect(await api.stock('EARLY')).toMatchObject({ onHand: 5, available: 0 });
  });
});
