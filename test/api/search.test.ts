import { ok } from '../support/api.js';
import { ANALYZE_CATALOGUE, FILL_CATALOGUE } from '../support/tables.js';
import { openShop } from './fixtures.js';

const { api, db } = await openShop();

beforeAll(async () => {
  // More items than are read in order, so that rare words go through the index.
  await db.query(FILL_CATALOGUE);
  await api.item('a_1', { name: 'Crème 100% Pure' });
  await api.item('ab1', { name: 'Pure water 💧💧', gtin: '4006381333931' });
  await api.item('z', { name: String.raw`O'Neil\'s &|!:* 茶` });
  await db.query(ANALYZE_CATALOGUE);
});

const search = (q: string, more = '') => ok(api.get(`/v1/items?limit=2&q=${encodeURIComponent(q)}${more}`));
const found = async (q: string) => (await search(q)).data.map((item) => item.sku).join(' ');

test.each([
  ['PURE', 'a_1 ab1'],
  ['rèm 10 ure', 'a_1'],
  ['0%', 'a_1'],
  ['a_1', 'a_1'],
  ['💧💧', 'ab1'],
  ['💧', 'ab1'],
  ['茶', 'z'],
  ['rè pu', 'a_1'],
  ['qq', ''],
  ["o'", 'z'],
  [String.raw`l\'s &|!:*`, 'z'],
  ['333931', 'ab1'],
  ['water crème', ''],
  ['tablets', 'F10000 F10001'],
  ['tab 54321', 'F54321'],
])('in a large catalogue, "%s" finds "%s"', async (q, expected) => {
  expect(await found(q)).toBe(expected);
});

test('a rare word pages in SKU order', async () => {
  const { nextCursor } = await search('f5432');
  const { data } = await search('f5432', `&cursor=${nextCursor}`);
  expect(data.map((item) => item.sku)).toEqual(['F54322', 'F54323']);
});

test('no match is lost or doubled where the reading in order gives way to the index', async () => {
  const expected = (
    await db.query(`SELECT sku FROM stockhold.items WHERE sku LIKE 'F%333%' ORDER BY sku`)
  ).map(({ sku }) => sku);
  const skus = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await ok(api.get(`/v1/items?q=333+tab&limit=90&cursor=${cursor}`));
    skus.push(...page.data.map(({ sku }) => sku));
    cursor = page.nextCursor;
  }
  expect(skus).toEqual(expected);
});

test('a search follows a change of name', async () => {
  await api.item('F20000', { name: 'Saline' });
  expect([await found('alin'), await found('tablets 20000')]).toEqual(['F20000', '']);
});
