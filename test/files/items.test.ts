import writeXlsx from 'write-excel-file/node';
import { ok } from '../support/api.js';
import { startService } from '../support/service.js';
import { choosing, csv, finish, imported, refused, upload } from './importing.js';

const [shop, copy] = await Promise.all([startService(), startService()]);
const { api } = shop;
afterAll(() => Promise.all([shop.stop(), copy.stop()]));

const ITEMS = 'mode=items';
const load = (file: string | Uint8Array, query = ITEMS) => imported(shop, file, query);
const item = (sku: string) => ok(api.get(`/v1/items/${encodeURIComponent(sku)}`));
const codes = (remarks) => remarks.map(({ code, count }) => `${code} ${count}`);

test('an export loads into an empty service as the same items, and again as no change', async () => {
  const awkward = ['=1+1', 'SALT; FINE', '4 x 6', '"Q"', '007', 'none', 'Total'];
  for (const sku of awkward) await api.item(sku, { name: `${sku}\nsecond line` });
  await api.item('AMOX', {
    name: 'None',
    status: 'retired',
    tracking: 'serial',
    gtin: '09506000134352',
    barcodes: [
      { gtin: '19506000134359', quantity: 12 },
      { gtin: '96385074', quantity: 1 },
    ],
    minShelfLifeDays: 30,
    safetyStock: 2,
    lowStockThreshold: 0,
    backorderLimit: 1200,
    maxPerReservation: 5,
    maxPerCustomer: { quantity: 2, days: 30 },
  });
  await api.item('0-KIT', { components: awkward.map((sku, at) => ({ sku, quantity: at + 1 })) });
  await api.item('1-KIT', { components: [{ sku: '=1+1', quantity: 2 }] });
  const file = await ok(api.get('/v1/exports/items.csv'));
  const all = (it) => ok(it.api.get('/v1/items?status=all'));

  expect(file).not.toMatch(/(^|,)"?=/m);
  expect(await imported(copy, file, ITEMS)).toMatchObject({ status: 'completed', applied: 10, notes: [] });
  expect(await all(copy)).toEqual(await all(shop));
  expect((await load(file)).summary).toMatchObject({ newItems: 0, changedItems: 0, unchanged: 10 });
  expect((await ok(api.get('/v1/events?types=item.changed'))).data).toEqual([]);
});

test('a blank cell keeps a setting and says so, and "none" takes it away', async () => {
  await api.item('MUG', { name: 'Mug', lowStockThreshold: 5, maxPerReservation: 3 });
  const file = csv('SKU;Name;Reorder point;Max per order;Safety stock;Price', 'MUG;;;none;4,00;9,99');
  const preview = await ok(upload(api, file, `${ITEMS}&dryRun=true`));

  expect(preview.itemChanges).toEqual([
    { row: 2, sku: 'MUG', field: 'safety_stock', before: '0', after: '4' },
    { row: 2, sku: 'MUG', field: 'max_per_reservation', before: '3', after: '' },
  ]);
  expect(preview.notes).toMatchObject([{ code: 'setting_kept', column: 'Reorder point' }]);
  expect((await item('MUG')).safetyStock).toBe(0);
  await load(file);
  expect(await item('MUG')).toMatchObject({
    name: 'Mug',
    lowStockThreshold: 5,
    maxPerReservation: null,
    safetyStock: 4,
  });
});

test.each([
  ['Strichcode', '4006381333931', 'gtin', { gtin: '4006381333931' }],
  ['Stav', 'discontinued', 'status', { status: 'retired' }],
  ['Reserve', '7', 'safety_stock', { safetyStock: 7 }],
  ['Führung', 'batch', 'tracking', { tracking: 'lot' }],
])('asks about the column %s, which holds %s', async (heading, value, field, settings) => {
  const file = csv(`sku,name,${heading},Weight`, `ASK-${field},Thing,${value},250`);
  const [problem, ...others] = await refused(api, file, ITEMS);

  expect([problem, others]).toMatchObject([
    { code: 'unread_settings', column: heading, skippable: false },
    [],
  ]);
  await load(
    file,
    choosing(
      ITEMS,
      problem.choices.find((it) => it.value.endsWith(field)),
    ),
  );
  expect(await item(`ASK-${field}`)).toMatchObject(settings);
});

describe('with stock on hand', () => {
  beforeAll(() => api.item('004711', { gtin: '5012345678900' }, 3));

  test.each([
    ['damaged_code 1', 'gtin', 'A,5.01235E+12'],
    ['bad_setting 1', 'gtin', 'A,5012345678901'],
    ['bad_setting 1', 'safety_stock', 'A,-1'],
    ['ambiguous_number 1', 'safety_stock', 'A,1.200'],
    ['bad_setting 1', 'max_per_customer', 'A,2'],
    ['bad_setting 1', 'tracking', '004711,lot'],
    ['unknown_status 1', 'status', 'A,seasonal'],
    ['similar_sku 1', 'name', '4711,Cologne'],
    ['two_settings 2', 'name', 'A,One\nA,Other'],
    ['barcode_in_use 1', 'gtin', '004711,none\nA,05012345678900'],
    ['barcode_in_use 2', 'barcodes', 'A,40170725 x 2\nB,40170725'],
    ['unknown_sku 1', 'components', 'A,NOWHERE x 2'],
    ['bad_setting 1', 'components', 'A,B x 2\nB,004711'],
    ['shifted_row 1', 'name', 'A,Salt, fine'],
    ['no_sku 1', 'name', ',Salt'],
    ['maybe_total 1', 'safety_stock', 'A,1\nGrand total,1'],
  ])('%s: %s %j', async (expected, heading, rows) => {
    expect(codes(await refused(api, `sku,${heading}\n${rows}`, ITEMS))).toEqual([expected]);
    expect((await api.get('/v1/items/A')).status).toBe(404);
  });
});

test('a kit may come before its components, and is rejected with one that is', async () => {
  const filler = Array.from({ length: 1_100 }, (_, n) => `FILL-${n},,`);
  const rows = ['GOOD,FILL-1099 x 2; FILL-0,', 'BAD,BROKEN x 1,', 'BROKEN,,-1', 'FILL-0,,'];
  const result = await load(
    csv('sku,components,safety_stock', ...rows, ...filler),
    `${ITEMS}&skipInvalid=true`,
  );

  expect(result).toMatchObject({ status: 'completed', applied: 1_101, skipped: 3, rejected: 2 });
  expect((await item('GOOD')).components).toHaveLength(2);
  expect(await ok(api.get(`/v1/imports/${result.id}/rejected.csv`))).toMatch(/\nBAD,.*\nBROKEN,.*\n$/);
});

test("a workbook's numbers are barcodes, and variants have their product's status", async () => {
  const rows = [
    ['Handle', 'Title', 'Variant SKU', 'Variant Barcode', 'Variant Inventory Qty', 'Status'],
    ['tee', 'Tee', 'TEE-S', 4012345678901, 4, 'draft'],
    ['tee', null, 'TEE-M', null, 2, null],
    ['tee', null, null, null, null, null],
  ];
  const { notes } = await load(await writeXlsx(rows).toBuffer());

  expect(codes(notes)).toEqual(['stock_not_loaded 1', 'no_sku 1']);
  expect((await item('TEE-S')).gtin).toBe('4012345678901');
  expect(await item('TEE-M')).toMatchObject({ name: 'Tee', status: 'paused' });
});

test('a queued import follows a rename, and reports a row that can no longer be applied', async () => {
  await api.item('OLD');
  await api.item('EMPTY');
  const queued = await ok(upload(api, csv('sku,name,tracking', 'OLD,Named,', 'EMPTY,,lot'), ITEMS));
  await ok(api.post('/v1/items/OLD/rename', { to: 'NEW' }));
  await api.receive({ sku: 'EMPTY', delta: 1 });

  expect(await finish(shop, queued)).toMatchObject({ status: 'failed', applied: 1, problems: [{ row: 3 }] });
  expect((await item('NEW')).name).toBe('Named');
  expect((await api.get('/v1/items/OLD')).status).toBe(404);
});

test('only an admin key loads items', async () => {
  expect((await upload(await api.as('warehouse'), 'sku,name\nA,B', ITEMS)).status).toBe(403);
});
