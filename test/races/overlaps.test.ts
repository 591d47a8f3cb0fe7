import { picks, verdictOf, withKey } from '../api/fixtures.js';
import { type Api, linesOf } from '../support/api.js';
import { LOCK_TIME_OUT, overlap, type Pair, twoProcesses } from './fixtures.js';

// A batch that waits long for a lock starts afresh. One that gets it in time goes on from a statement that
// began before the other's commit; removing the time-out makes that case certain.
describe.each([
  ['gives up and starts afresh', undefined],
  ['waits out the lock', LOCK_TIME_OUT],
])('when the second batch %s', (_name, removeSql) => {
  let pair: Pair;
  let one: Api, two: Api;
  const stocked = (...skus: string[]) => Promise.all(skus.map((sku) => one.item(sku, {}, 1)));
  beforeAll(async () => {
    pair = await twoProcesses('api', removeSql);
    [one, two] = pair.apis;
  });
  afterAll(() => pair.stop());
  afterEach(async () => expect(await one.audit()).toEqual({ ok: true, problems: [] }));

  test('a confirm pays for the cart as it was just changed', async () => {
    await stocked('OLD', 'NEW');
    const hold = await one.hold({ OLD: 1 });
    const change = () => one.put(`/v1/reservations/${hold.id}/lines`, { lines: linesOf({ NEW: 1 }) });
    const [, { body }] = await overlap(pair.db, change, () => two.act(hold, 'confirm'));
    expect(body).toMatchObject({ status: 'confirmed', version: 2, lines: [{ sku: 'NEW' }] });
    expect([await one.stock('OLD'), await one.stock('NEW')]).toMatchObject([
      { available: 1 },
      { committed: 1 },
    ]);
  });

  test('a kit is reserved as it was just edited', async () => {
    await stocked('WAS', 'IS');
    await one.item('KIT', { components: linesOf({ WAS: 1 }) });
    const edit = () => one.item('KIT', { components: linesOf({ IS: 1 }) });
    const [, hold] = await overlap(pair.db, edit, () => two.hold({ KIT: 1 }));
    expect(hold.lines[0].allocations).toMatchObject([{ sku: 'IS', quantity: 1 }]);
  });

  test('a lot that was just recalled does not ship', async () => {
    await one.item('DRUG', { tracking: 'lot' });
    await one.receive(...['L1', 'L2'].map((lot) => ({ sku: 'DRUG', lot, expiresOn: null, delta: 1 })));
    const order = await one.paid({ DRUG: 1 });
    const recall = () => one.patch('/v1/items/DRUG/lots/L1', { status: 'recalled' });
    const ship = () => two.act(order, 'fulfill', { lines: [{ sku: 'DRUG', lot: 'L1', quantity: 1 }] });
    expect((await overlap(pair.db, recall, ship)).map(verdictOf)).toEqual(['200', '409 lot_not_sellable']);
    expect(picks(await one.reservation(order))).toEqual(['main/L2 1']);
  });

  test("a twin in another process gets the first one's answer", async () => {
    await stocked('TWIN');
    const send = (api: Api) => () =>
      api.post('/v1/reservations', { lines: linesOf({ TWIN: 1 }) }, withKey('twin'));
    const [first, twin] = await overlap(pair.db, send(one), send(two));
    expect([twin.status, twin.body, twin.headers.get('idempotent-replayed')]).toEqual([
      201,
      first.body,
      'true',
    ]);
  });

  test.each([
    ['key', {}, withKey('contested'), '422 idempotency_key_reused'],
    ['reference', { reference: 'contested' }, {}, '409 reference_in_use'],
  ])('one %s on different items has one winner', async (name, fields, headers, refusal) => {
    const [a, b] = [`${name}-a`, `${name}-b`];
    await stocked(a, b);
    const send = (api: Api, sku: string) => () =>
      api.post('/v1/reservations', { lines: linesOf({ [sku]: 1 }), ...fields }, headers);
    expect((await overlap(pair.db, send(one, a), send(two, b))).map(verdictOf).sort()).toEqual([
      '201',
      refusal,
    ]);
    expect((await one.stock(a)).held + (await one.stock(b)).held).toBe(1);
  });

  test('one key for a location and for a cart has one winner', async () => {
    await stocked('MIXED');
    const reserve = () => one.post('/v1/reservations', { lines: linesOf({ MIXED: 1 }) }, withKey('mixed'));
    const answers = overlap(pair.db, reserve, () => two.put('/v1/locations/mixed', {}, withKey('mixed')));
    expect((await answers).map(verdictOf).sort()).toEqual(['201', '422 idempotency_key_reused']);
  });
});
