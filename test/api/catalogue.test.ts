import { once } from 'node:events';
import { Engine } from '../../src/engine/engine.js';
import { linesOf, ok } from '../support/api.js';
import { startService } from '../support/service.js';
import { openShop, verdict } from './fixtures.js';

const { api, db, lots } = await openShop();

describe('an item', () => {
  test('is created with defaults, and an edit keeps the fields left out', async () => {
    expect(await api.put('/v1/items/EDIT', { name: 'Mug', safetyStock: 2 })).toMatchObject({
      status: 201,
      body: { tracking: 'none' },
    });
    expect(await verdict(api.put('/v1/items/EDIT', { name: null, lowStockThreshold: 1 }))).toBe('200');
    expect(await ok(api.get('/v1/items/EDIT'))).toMatchObject({
      name: null,
      safetyStock: 2,
      lowStockThreshold: 1,
    });
    expect(await verdict(api.get('/v1/items/edit'))).toBe('404 not_found');
  });

  test.each(['00777', 'a/b c?d#e%20', 'NULL', `{"a",'b'}\\`, '__proto__', 'دواء', '💊'.repeat(128)])(
    'may be named %s',
    async (sku) => {
      await lots(sku, [[sku, null, 2]]);
      const path = encodeURIComponent(sku);
      const hold = await ok(api.post('/v1/reservations', { lines: [{ sku, quantity: 1 }], reference: sku }));
      expect(await ok(api.act(hold, 'confirm'))).toMatchObject({
        reference: sku,
        lines: [{ sku, allocations: [{ lot: sku }] }],
      });
      expect((await ok(api.get(`/v1/items/${path}/lots/${path}/trace`))).data).toHaveLength(1);
      expect(await api.stock(sku)).toMatchObject({ sku, available: 1 });
    },
  );

  test('has its SKU trimmed and composed', async () => {
    await api.item(' cafe\u0301 ', {}, 1);
    expect(await api.stock('caf\u00e9')).toMatchObject({ sku: 'caf\u00e9', onHand: 1 });
  });

  test('made without a SKU gets the next code that is free', async () => {
    await api.item('PRD-0002');
    const next = async () => (await ok(api.post('/v1/items', {}))).sku;
    expect([await next(), await next()]).toEqual(['PRD-0001', 'PRD-0003']);
  });

  describe('refuses', () => {
    beforeAll(async () => {
      await api.item('STOCKED', { gtin: '4006381333931' }, 1);
      await api.item('KIT', { components: linesOf({ STOCKED: 1 }) });
    });
    test.each<[string, string, object, string]>([
      ['new tracking while it has stock', 'STOCKED', { tracking: 'lot' }, '409 invalid_state'],
      ['a wrong check digit', 'NEW', { gtin: '4006381333932' }, '400 invalid_request'],
      ["another item's GTIN, however padded", 'NEW', { gtin: '04006381333931' }, '409 invalid_state'],
      ['an unknown component', 'NEW', { components: linesOf({ NONE: 1 }) }, '422 unknown_sku'],
      ['a kit as a component', 'NEW', { components: linesOf({ KIT: 1 }) }, '400 invalid_request'],
      ['itself as a component', 'NEW', { components: linesOf({ NEW: 1 }) }, '400 invalid_request'],
    ])('%s', async (_name, sku, edit, expected) => {
      expect(await verdict(api.put(`/v1/items/${sku}`, edit))).toBe(expected);
      expect(await verdict(api.get('/v1/items/NEW'))).toBe('404 not_found');
    });
  });
});

describe('a location', () => {
  test('main and quarantine exist from the start', async () => {
    expect((await ok(api.get('/v1/locations'))).data).toMatchObject([
      { code: 'main', sellable: true },
      { code: 'quarantine', sellable: false },
    ]);
  });

  test('keeps the fields left out of an edit', async () => {
    expect(await verdict(api.put('/v1/locations/west', { name: 'West', timeZone: 'europe/lisbon' }))).toBe(
      '201',
    );
    expect(await ok(api.put('/v1/locations/west', { priority: 3 }))).toEqual({
      code: 'west',
      name: 'West',
      timeZone: 'Europe/Lisbon',
      priority: 3,
      sellable: true,
      onlyWhenNamed: false,
    });
  });

  test.each([
    ['west', { timeZone: 'Mars/Olympus' }],
    ['west', { timeZone: 'UTC+3' }],
    ['quarantine', { sellable: true }],
  ])('%s refuses %j', async (code, edit) =>
    expect(await verdict(api.put(`/v1/locations/${code}`, edit))).toBe('400 invalid_request'),
  );
});

describe('a lease', () => {
  const lease = (sku: string, body = {}, token?: string) =>
    api.put(`/v1/items/${sku}/lease`, body, { 'lease-token': token });

  test("bars others' edits, naming its owner, and lets its holder through", async () => {
    await lots('MINE', [['L', null, 5]]);
    const { token } = await ok(lease('MINE', { owner: 'aisle 4' }));
    const line = { sku: 'MINE', lot: 'L' };
    for (const [method, path, body] of [
      ['PUT', 'items/MINE', { name: 'x' }],
      ['PUT', 'items/MINE/lease', {}],
      ['PATCH', 'items/MINE/lots/L', { expiresOn: '2033-01' }],
      ['POST', 'stock/adjustments', { reason: 'found', lines: [{ ...line, delta: 1 }] }],
      ['POST', 'stock/transfers', { from: 'main', to: 'quarantine', lines: [{ ...line, quantity: 1 }] }],
      ['DELETE', 'items/MINE/lease', undefined],
    ] as const) {
      expect((await api.send(method, `/v1/${path}`, body, { 'lease-token': 'wrong' })).body).toMatchObject({
        code: 'item_leased',
        owner: 'aisle 4',
      });
      expect(JSON.stringify(await ok(api.get('/v1/items/MINE')))).not.toContain(token);
      await ok(api.send(method, `/v1/${path}`, body, { 'lease-token': token }));
    }
    await api.item('MINE', { name: 'free again' });
  });

  test('never bars checkout, shipping or a recall', async () => {
    await lots('BUSY', [['L', null, 5]]);
    await ok(lease('BUSY'));
    const lines = [{ sku: 'BUSY', lot: 'L', quantity: 1 }];
    await ok(api.act(await api.paid({ BUSY: 1 }), 'fulfill', { lines }));
    for (const status of ['quarantined', 'recalled'])
      await ok(api.patch('/v1/items/BUSY/lots/L', { status }));
    expect(await verdict(api.patch('/v1/items/BUSY/lots/L', { status: 'active', note: 'Cleared' }))).toBe(
      '409 item_leased',
    );
  });

  test('is not waited for by a service that is shutting down', async () => {
    await api.item('WAITED');
    await ok(lease('WAITED'));
    const other = await startService({}, db);
    const refused = once(other.app.get(Engine), 'batch');
    const waiting = verdict(other.api.put('/v1/items/WAITED/lease', { waitSeconds: 50 }));
    await refused;
    await other.stop();
    expect(await waiting).toBe('503 unavailable');
  });

  test('runs out, or is ended by an admin', async () => {
    await api.item('LEFT');
    await ok(lease('LEFT', { ttlSeconds: 600 }));
    expect(await verdict(lease('LEFT', { waitSeconds: 1 }))).toBe('409 item_leased');
    await db.advance(600);
    await ok(lease('LEFT'));
    expect(await verdict((await api.as('warehouse')).delete('/v1/items/LEFT/lease?force=true'))).toBe(
      '403 forbidden',
    );
    expect(await verdict(api.delete('/v1/items/LEFT/lease?force=true'))).toBe('204');
    expect(await ok(api.get('/v1/items/LEFT'))).toMatchObject({ lease: null });
  });
});
