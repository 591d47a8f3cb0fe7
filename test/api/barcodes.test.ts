import { readBarcode } from '../../src/features/stock/barcode.js';
import { ok } from '../support/api.js';
import { startService } from '../support/service.js';

const [GTIN, FNC1, SSCC] = ['09506000134352', '\x1d', '095060001343520008'];
const LINK = `https://id.example.com/01/${GTIN}`;

describe('reading', () => {
  test.each([
    [']E09506000134352', {}],
    [']E3950600013435251299', {}],
    [`]I1${GTIN}`, {}],
    [`]e001${GTIN}`, {}],
    [']E496385074', { gtins: ['00000096385074'] }],
    [`]J101${GTIN}10A${FNC1}21B`, { lot: 'A', serial: 'B' }],
    [`]C1${FNC1}01${GTIN}10A`, { lot: 'A' }],
    [']E09506000134352|]e01731013110A', { lot: 'A', expiresOn: '2031-01-31' }],
    ['04252614', { gtins: ['00042100005264'] }],
    [']E001234531', { gtins: ['00012300000451'] }],
    ['01234543', { gtins: ['00012340000053'] }],
    ['01234565', { gtins: ['00000001234565', '00012345000065'] }],
    [']E401234565', { gtins: ['00000001234565'] }],
    [`(01)${GTIN}(15)310200`, { expiresOn: '2031-02' }],
    [`(01)${GTIN}(15)310101(17)310301`, { expiresOn: '2031-03-01' }],
    [`(00)${SSCC}(02)${GTIN}(37)0024(10)A`, { lot: 'A', count: 24, ofContents: true }],
    [`]C102${GTIN}3712${FNC1}10A`, { lot: 'A', count: 12, ofContents: true }],
    [`(01)${GTIN}(30)6`, { count: 6 }],
    [`(01)${GTIN}(02)04006381333931(37)6`, {}],
    [LINK, {}],
    [
      `]Q1${LINK}/10/A%2FB+1/21/7?17=310131&utm=x#top`,
      { lot: 'A/B+1', serial: '7', expiresOn: '2031-01-31' },
    ],
    [`HTTPS://EXAMPLE.COM/2024/01/P/01/9506000134352/22/V/?10=A&30=3`, { lot: 'A', count: 3 }],
    [`https://example.com/00/${SSCC}?02=${GTIN}&37=5`, { count: 5, ofContents: true }],
  ])('%j', (scanned, expected) => expect(readBarcode(scanned)).toEqual({ gtins: [GTIN], ...expected }));

  test.each([
    [']E09506000134353', /check digit/],
    ['04252615', /check digit/],
    [`(02)${GTIN}(10)A`, /not their count/],
    [`(02)${GTIN}(37)0`, /has a count, 0,/],
    [`02${GTIN}371217310131`, /FNC1/],
    [`(01)${GTIN}(15)310231`, /\(15\), 310231/],
    [`(00)${SSCC}`, /no GTIN/],
    ['https://example.com/mugs', /not a GS1 Digital Link/],
    ['https://', /not a GS1 Digital Link/],
    [`${LINK}/10/%E0`, /percent-encoding/],
    [`${LINK}/10/A%00`, /lot \(10\)/],
    [`${LINK}/10/A?10=B`, /twice/],
    [`${LINK}?17=2031-01-31`, /YYMMDD/],
    [`${LINK}?17=`, /YYMMDD/],
  ])('%j is refused', (scanned, reason) => expect(readBarcode(scanned)).toMatch(reason));
});

const { api, stop } = await startService();
afterAll(stop);

describe('in the API', () => {
  const scan = (code: string) => api.get(`/v1/scan?code=${encodeURIComponent(code)}`);
  beforeAll(async () => {
    await api.item('SYRUP', { tracking: 'lot', gtin: GTIN });
    await api.item('METER', { tracking: 'serial', gtin: '4006381333931' });
    await api.item('COLA', { gtin: '012345000065' });
  });

  test('a line with a count in its barcode counts packs', async () => {
    const barcode = `(02)${GTIN}(15)310131(37)12(10)A`;
    expect(await ok(scan(barcode))).toMatchObject({ lot: 'A', expiresOn: '2031-01-31', quantity: 12 });
    expect((await api.receive({ barcode, delta: 2 })).lines).toMatchObject([{ lot: 'A', onHand: 24 }]);
    const counted = await ok(api.adjust('counted', { barcode, setTo: 3, expected: 24 }));
    expect(counted.lines).toMatchObject([{ onHand: 36 }]);
    expect((await api.adjust('received', { barcode, delta: 100_000_000 })).body).toMatchObject({
      errors: [{ path: 'lines[0]', message: expect.stringContaining('packs of 12') }],
    });
  });

  test('a line may repeat the date in its barcode, but not contradict it', async () => {
    const line = { barcode: `(01)${GTIN}(15)310200(10)B`, delta: 1 };
    await api.receive({ ...line, expiresOn: '2031-02-28' });
    for (const expiresOn of ['2031-03-01', null])
      expect((await api.adjust('received', { ...line, expiresOn })).status).toBe(400);
  });

  test('an untracked item ignores the lot and date', async () => {
    const { lines } = await api.receive({ barcode: '(01)00012345000065(15)310131(10)A', delta: 1 });
    expect(lines).toMatchObject([{ sku: 'COLA', lot: null }]);
  });

  test('a scan gives the batch of a serial number, and reads a SKU behind a prefix', async () => {
    expect(await ok(scan('(01)04006381333931(10)B7(21)S1'))).toMatchObject({
      lot: 'S1',
      batch: 'B7',
      quantity: 1,
    });
    expect(await ok(scan(']C0METER'))).toMatchObject({ sku: 'METER', lot: null, batch: null });
    expect((await scan('https://example.com/')).body.detail).toContain('not a GS1 Digital Link');
  });

  test('eight digits are a UPC-E or an EAN-8, whichever an item has, and never a guess', async () => {
    const line = { barcode: '01234565', delta: 1 };
    expect((await api.receive(line)).lines).toMatchObject([{ sku: 'COLA' }]);
    await api.item('BUN', { gtin: '01234565' });
    for (const { body } of [await scan(line.barcode), await api.adjust('received', line)])
      expect(body.detail).toMatch(/"BUN" as an EAN-8 and "COLA" as a UPC-E/);
    expect(await ok(scan(']E401234565'))).toMatchObject({ sku: 'BUN' });
  });
});
