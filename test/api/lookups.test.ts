import { ok } from '../support/api.js';
import { startService } from '../support/service.js';

const { api, stop } = await startService();
afterAll(stop);

beforeAll(async () => {
  await api.item('SYRUP', { name: 'Syrup', tracking: 'lot', gtin: '9506000134352' });
  await api.item('METER', { tracking: 'serial', gtin: '4006381333931' });
  await api.item('SOAP', { gtin: '96385074' });
  await api.item('12345670');
});

const scan = (code: string) => api.get(`/v1/scan?code=${encodeURIComponent(code)}`);

test.each([
  ['SYRUP', 'SYRUP', null, null],
  ['9506000134352', 'SYRUP', null, null],
  ['010950600013435210AB1\x1d17310300', 'SYRUP', 'AB1', '2031-03'],
  ['(01)04006381333931(10)BATCH(21)S1', 'METER', 'S1', null],
  ['(01)00000096385074(17)310131(10)IGNORED', 'SOAP', null, null],
  ['12345670', '12345670', null, null],
])('%j is a scan of %s', async (code, sku, lot, expiresOn) => {
  expect(await ok(scan(code))).toMatchObject({ sku, lot, expiresOn });
});

test.each([
  ['syrup', /^No item has the SKU "syrup"\.$/],
  ['9506000134353', /check digit/],
  ['5012345678900', /No item has the GTIN 05012345678900/],
])('a scan of %j is refused with its reason', async (code, detail) => {
  expect((await scan(code)).body).toMatchObject({
    code: 'unknown_sku',
    detail: expect.stringMatching(detail),
  });
});

test('names are given for the SKUs that exist', async () => {
  const { data } = await ok(api.get('/v1/item-names?sku=SYRUP&sku=NONE&sku=SOAP'));
  expect(data.toSorted((a, b) => a.sku.localeCompare(b.sku))).toEqual([
    { sku: 'SOAP', name: null },
    { sku: 'SYRUP', name: 'Syrup' },
  ]);
});
