import { ok } from '../support/api.js';
import { openShop } from './fixtures.js';

const { api } = await openShop();

beforeAll(async () => {
  await api.item('SOLD');
  await api.item('PAUSED', { status: 'paused', lowStockThreshold: 9 }, 1);
  await api.item('RETIRED', { backorderLimit: 1 });
  await api.paid({ RETIRED: 1 });
  await api.item('RETIRED', { status: 'retired' });
  await api.receive({ sku: 'RETIRED', location: 'quarantine', delta: 4 });
});

test.each([
  ['', ['PAUSED', 'SOLD']],
  ['q=retired', []],
  ['status=retired', ['RETIRED']],
  ['status=all', ['PAUSED', 'RETIRED', 'SOLD']],
  ['attention=out', ['SOLD']],
  ['attention=low', []],
  ['attention=short', ['RETIRED']],
])('the list of items with "%s"', async (query, skus) => {
  expect((await ok(api.get(`/v1/items?${query}`))).data.map((it) => it.sku)).toEqual(skus);
});

test('the overview counts as the lists do, and the export keeps retired stock', async () => {
  expect((await ok(api.get('/v1/overview'))).counts).toMatchObject({
    outItems: 1,
    lowItems: 0,
    shortItems: 1,
  });
  expect(await ok(api.get('/v1/exports/stock.csv'))).toMatch(/^RETIRED,,quarantine,,,4,/m);
});
