import { createClient, RefusedError, unwrap, type Client } from '../../packages/client/src/index.js';
import { ADMIN_KEY, linesOf } from '../support/api.js';
import { type Service, startService } from '../support/service.js';

let service: Service;
let stockhold: Client;

beforeAll(async () => {
  service = await startService();
  stockhold = createClient({ url: `${service.api.url}/`, key: ADMIN_KEY });
});
afterAll(() => service.stop());

test('takes an order from receipt to return, for a SKU that needs escaping', async () => {
  const sku = 'Crème 5% / 30 g?#{id}';
  await unwrap(stockhold.putItem(sku));
  await unwrap(stockhold.adjustStock({ reason: 'received', lines: [{ sku, delta: 5 }] }));
  const { id } = await unwrap(stockhold.reserve({ lines: [{ sku, quantity: 3 }] }));
  await unwrap(stockhold.confirm(id));
  await unwrap(stockhold.fulfill(id));
  await unwrap(stockhold.returnGoods(id, { lines: [{ sku, quantity: 1 }] }));

  expect(await unwrap(stockhold.getStock(sku))).toMatchObject({ sku, onHand: 3 });
  expect((await unwrap(stockhold.checkSkus({ sku: [sku, 'a,b'] }))).data).toMatchObject([
    { sku, available: 3 },
    { sku: 'a,b', available: null },
  ]);
});

test('returns a refusal as a value, which unwrap throws', async () => {
  await service.api.item('SCARCE', {}, 1);
  const result = await stockhold.reserve({ lines: linesOf({ SCARCE: 2 }) });

  expect(result).toMatchObject({
    ok: false,
    refusal: { code: 'insufficient_stock', shortages: [{ sku: 'SCARCE', requested: 2, available: 1 }] },
  });
  await expect(unwrap(result)).rejects.toEqual(new RefusedError(result.refusal));
});

test("each call has a new key, unless it is given the caller's", async () => {
  await service.api.item('KEYED', {}, 10);
  const reserve = (options = {}) => stockhold.reserve({ lines: linesOf({ KEYED: 1 }) }, options);
  await Promise.all([reserve(), reserve()]);
  const first = await reserve({ idempotencyKey: 'cart-1' });

  expect(first).toMatchObject({ ok: true, replayed: false });
  expect(await reserve({ idempotencyKey: 'cart-1' })).toEqual({ ...first, replayed: true });
  await expect(reserve({ idempotencyKey: '' })).rejects.toThrow('must not be blank');
  expect((await service.api.stock('KEYED')).held).toBe(3);
});

test('sends a lease token, and gives no data for 204', async () => {
  await service.api.item('LEASED');
  const { token } = await unwrap(stockhold.takeLease('LEASED', { owner: 'aisle 4' }));

  expect((await stockhold.putItem('LEASED', { name: 'A' })).refusal).toMatchObject({ owner: 'aisle 4' });
  expect((await stockhold.putItem('LEASED', { name: 'A' }, { leaseToken: token })).ok).toBe(true);
  expect(await stockhold.endLease('LEASED', {}, { leaseToken: token })).toEqual({
    ok: true,
    replayed: false,
  });
});

test('a list gives one page when awaited and every entry when looped over', async () => {
  const skus = ['PAGED-1', 'PAGED-2', 'PAGED-3', 'PAGED-4', 'PAGED-5'];
  await Promise.all(skus.map((sku) => service.api.item(sku)));
  const query = { q: 'paged', limit: 2 };
  const seen = [];
  for await (const item of stockhold.listItems(query)) seen.push(item.sku);

  expect(seen).toEqual(skus);
  expect((await unwrap(stockhold.listItems(query))).data).toHaveLength(2);
});

test('a refused list throws from the loop rather than seeming empty', async () => {
  const stranger = createClient({ url: service.api.url });
  await expect(stranger.listItems()[Symbol.asyncIterator]().next()).rejects.toMatchObject({
    refusal: { code: 'unauthorized' },
  });
});

test('sends extra headers, and needs no key of its own', async () => {
  const client = createClient({ url: service.api.url, headers: { authorization: `Bearer ${ADMIN_KEY}` } });
  expect((await client.listLocations()).ok).toBe(true);
});

test.each(['', '.', '..', undefined])(
  'refuses the path value %p, which would name another route',
  async (sku) => {
    expect((await stockhold.putItem(sku)).refusal).toMatchObject({
      code: 'invalid_request',
      errors: [{ path: 'sku' }],
    });
  },
);
