import { ok } from '../support/api.js';
import { openShop, tally, times, verdict } from './fixtures.js';

const { api } = await openShop();
const [UNIT, CASE, OLD, SPARE] = ['9506000134352', '19506000134359', '4006381333931', '96385074'];
const scan = (code: string) => api.get(`/v1/scan?code=${encodeURIComponent(code)}`);

beforeAll(() =>
  api.item('TEA', {
    gtin: UNIT,
    barcodes: [
      { gtin: CASE, quantity: 12 },
      { gtin: OLD, quantity: 1 },
    ],
  }),
);

test.each([
  [CASE, 24],
  [OLD, 2],
  [`(01)${CASE}(30)12`, 24],
  [`(02)${CASE}(37)5`, 120],
])('two of %s are %i units', async (barcode, delta) => {
  expect((await api.receive({ barcode, delta: 2 })).lines).toMatchObject([{ sku: 'TEA', delta }]);
  expect(await ok(scan(barcode))).toMatchObject({ sku: 'TEA', quantity: delta / 2 });
});

test('a search finds an item by any of its barcodes', async () => {
  expect((await ok(api.get(`/v1/items?q=${CASE}`))).data).toMatchObject([{ sku: 'TEA' }]);
});

test('a barcode names one pack of one item, however it is padded, until it is taken off', async () => {
  const put = (sku: string, edit: object) => api.put(`/v1/items/${sku}`, edit);
  const padded = [{ gtin: `0${OLD}`, quantity: 6 }];
  expect(await verdict(put('COCOA', { gtin: CASE }))).toBe('409 invalid_state');
  expect(await verdict(put('COCOA', { barcodes: padded }))).toBe('409 invalid_state');
  expect(await verdict(put('TEA', { gtin: OLD }))).toBe('400 invalid_request');

  expect(await ok(put('TEA', { barcodes: [] }))).toMatchObject({ gtin: UNIT, barcodes: [] });
  expect(await verdict(scan(CASE))).toBe('422 unknown_sku');
  await ok(put('COCOA', { barcodes: padded }));
  expect(await ok(scan(OLD))).toMatchObject({ sku: 'COCOA', quantity: 6 });

  const rivals = await times(10, (n) => put(`R${n}`, { barcodes: [{ gtin: SPARE, quantity: 1 }] }));
  expect(tally(rivals)).toEqual({ 201: 1, '409 invalid_state': 9 });
});
