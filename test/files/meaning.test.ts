// What is read is what was meant.
import writeXlsx from 'write-excel-file/node';
import { type Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { choosing, COUNT, csv, finish, imported, NEW, refused, upload } from './importing.js';
import { inlineCells, rawWorkbook } from './workbooks.js';

let service: Service;
let api: Api;
beforeAll(async () => ({ api } = service = await startService()));
afterAll(async () => {
  const audit = await api.audit();
  await service.stop();
  expect(audit).toMatchObject({ ok: true });
});

const onHand = async (sku) => (await api.stock(sku)).onHand;
const preview = (file, query = NEW) => ok(upload(api, file, `${query}&dryRun=true`));
async function moment() {
  const [{ now }] = await service.db.query('SELECT stockhold.clock() AS now');
  await service.db.advance(1);
  return now.toISOString();
}

describe('deliveries', () => {
  test('keep their sign, and cannot take more than there is', async () => {
    await api.item('TAPE', {}, 10);
    await imported(service, 'sku,qty\nTAPE,12\nTAPE,-2', 'mode=add');
    expect(await onHand('TAPE')).toBe(20);
    expect(await refused(api, 'sku,qty\nTAPE,(21)', 'mode=add')).toMatchObject([
      { code: 'insufficient_stock', row: 2 },
    ]);
  });

  test('that came before the last count are in it already', async () => {
    await api.item('ROPE', {}, 10);
    const before = await moment();
    await imported(service, 'sku,qty\nROPE,16');
    await service.db.advance(1);
    const result = await imported(
      service,
      `sku,qty,as_of\nROPE,6,${before}\nROPE,1,${await moment()}`,
      'mode=add',
    );
    expect(result).toMatchObject({ applied: 1, skipped: 1 });
    expect(await onHand('ROPE')).toBe(17);
  });
});

describe('figures that are net', () => {
  test('of paid orders get those back, and no holds', async () => {
    await api.item('VASE', {}, 10);
    await api.paid({ VASE: 4 });
    await api.hold({ VASE: 1 });
    await imported(service, 'ID,Type,SKU,Name,In stock?,Stock\n11,simple,VASE,Vase,1,6');
    expect(await api.stock('VASE')).toMatchObject({ onHand: 10, available: 5 });
    await imported(service, 'sku,committed,on hand\nVASE,6,12');
    expect(await onHand('VASE')).toBe(10);
  });

  test('of safety stock keep it, once', async () => {
    await ok(api.put('/v1/locations/loft'));
    await api.item('SAFE', { safetyStock: 2 }, 10);
    for (const [rows, units] of [
      ['SAFE,main,8', 10],
      ['SAFE,main,11', 13],
      ['SAFE,main,11\nSAFE,loft,5', 18],
      ['SAFE,main,13\nSAFE,loft,5', 18],
      ['SAFE,main,13', 18],
      ['SAFE,main,0\nSAFE,loft,0', 2],
    ]) {
      await imported(service, `sku,location,available\n${rows}`);
      expect([rows, await onHand('SAFE')]).toEqual([rows, units]);
    }
  });
});

test("Odoo's 0 for a row that nobody counted empties nothing", async () => {
  for (const sku of ['DESK', 'LAMP']) await api.item(sku, {}, 40);
  const bare = 'Product,Counted Quantity\n[DESK] Desk,0.00';
  const [problem] = await refused(api, bare, COUNT);
  expect(problem.code).toBe('maybe_uncounted');
  expect((await preview(bare, choosing(COUNT, problem.choices[0]))).changes).toMatchObject([{ after: 0 }]);
  await imported(
    service,
    csv(
      'Product,On Hand Quantity,Counted Quantity,Difference',
      '[DESK] Desk,40.00,0.00,0.00',
      '[LAMP] Lamp,40.00,0.00,-40.00',
    ),
  );
  expect([await onHand('DESK'), await onHand('LAMP')]).toEqual([40, 0]);
});

describe('totals', () => {
  test.each([
    ['S-41,Shoe,,3', 'S-41 total:,,,3', 'S-42,Shoe,,2', 'S-42 total:,,,2', 'Total:,,,5'],
    ['S-41,Shoe,,3', 'S-42,Shoe,,2', 'Total for Shoe,,,5', 'Grand Total,,,5'],
    ['S-41,Shoe,A,1', 'S-41,Shoe,B,2', 'S-41,Shoe,Subtotal,3', 'S-42,Shoe,A,2', ',,Summe,5'],
    ['S-41,Shoe,,3', 'S-41 Ergebnis,,,3', 'S-42,Shoe,,2'],
  ])('are no stock: %s; %s; %s', async (...rows) => {
    expect(await preview(csv('Code,Name,Bin,Qty', ...rows))).toMatchObject({
      status: 'checked',
      summary: { newItems: 2, unitsAdded: 5 },
    });
  });

  test('one in doubt makes no item, and a product may be called Total', async () => {
    const file = csv('Code,Name,Qty', 'T-1,Cap,3', 'T-2,Hat,2', 'Razem,,5');
    expect(await refused(api, file)).toMatchObject([{ code: 'maybe_total', row: 4 }]);
    await api.item('Razem');
    expect((await preview(file)).summary.unitsAdded).toBe(10);
    expect((await preview(csv('sku,qty', 'T-1,3', 'Paste Total,8'))).summary.newItems).toBe(2);
  });
});

test('a queued import follows renames, and refuses to count a lot that was merged away', async () => {
  await api.item('WAS', { tracking: 'lot' });
  await api.receive(...['A', 'B', 'C'].map((lot) => ({ sku: 'WAS', lot, expiresOn: '2040-01', delta: 1 })));
  const count = await ok(upload(api, 'sku,lot,qty\nWAS,A,5\nWAS,B,6\nWAS,C,7'));
  const delivery = await ok(upload(api, 'sku,lot,qty\nWAS,A,10\nWAS,B,20', 'mode=add'));
  await service.db.advance(1);
  await ok(api.post('/v1/items/WAS/lots/A/rename', { to: 'Z' }));
  await ok(api.post('/v1/items/WAS/rename', { to: 'NOW' }));
  await ok(api.post('/v1/items/NOW/lots/B/rename', { to: 'C', merge: true }));
  await api.item('WAS');
  expect(await finish(service, count)).toMatchObject({
    applied: 2,
    problems: [{ code: 'stale_count', row: 3 }],
  });
  expect(await finish(service, delivery)).toMatchObject({ applied: 2 });
  expect((await api.stock('NOW')).lots).toMatchObject([
    { lot: 'Z', onHand: 15 },
    { lot: 'C', onHand: 28 },
  ]);
  expect(await onHand('WAS')).toBe(0);
});

describe('look-alikes', () => {
  test('a lot makes no twin of a recalled one', async () => {
    await imported(
      service,
      'sku,lot,expiry,qty,status\nDROPS,004512,2040-06,1,recalled\nDROPS,AB12,2040-06,1,recalled',
      NEW,
    );
    const [problem] = await refused(api, 'sku,lot,expiry,qty\nDROPS,4512,2040-06,20\nDROPS,ab12,2040-06,8');
    expect(problem).toMatchObject({
      code: 'similar_lot',
      count: 2,
      message: expect.stringContaining('"004512"'),
    });
  });

  test('a SKU makes no twin of a known one, nor lets that be emptied', async () => {
    await ok(api.put('/v1/locations/bay'));
    await api.item('004711');
    await api.item('Cap-a');
    await api.receive({ sku: '004711', location: 'bay', delta: 5 });
    const [problem] = await refused(api, 'sku,qty\n4711,9\nCAP-A,1');
    expect(problem).toMatchObject({
      code: 'similar_sku',
      count: 2,
      message: expect.stringContaining('"004711"'),
    });
    const skus = async (file, query) => (await preview(file, query)).changes.map(({ sku }) => sku);
    expect(await skus('sku,qty\n4711,9', `${NEW}&similarSkus=same`)).toEqual(['004711']);
    expect(await skus('sku,qty\n4711,9', `${NEW}&similarSkus=different`)).toEqual(['4711']);
    expect(await skus('sku,qty\nCap-a,1\nCAP-A,2', NEW)).toEqual(['Cap-a', 'CAP-A']);
    await imported(
      service,
      'sku,qty\n4711,9\nCap-a,1',
      `${COUNT}&location=bay&missing=zero&skipInvalid=true`,
    );
    expect(await onHand('004711')).toBe(5);
  });
});

describe('workbooks', () => {
  const date = (iso, format = 'mm/dd/yyyy') => ({ value: new Date(iso), type: Date, format });
  const dated = (...dates) =>
    writeXlsx([
      ['sku', 'lot', 'expiry', 'qty'],
      ...dates.map((cell, n) => ['D', `L${n}`, cell, 1]),
    ]).toBuffer();

  test.each([[date('2027-11-26', 'd-mmm')], [date('1931-03-01')], ['2207-03-31'], ['31/03/1900']])(
    'a date that cannot be meant is a problem: %j',
    async (cell) => expect(await refused(api, await dated(cell))).toMatchObject([{ code: 'damaged_date' }]),
  );

  test('so is a column that was converted only where day and month could be swapped', async () => {
    const file = await dated('25/03/2040', date('2040-12-01'), date('2040-05-05'));
    const problems = await refused(api, file);
    expect(problems).toMatchObject([{ code: 'swapped_date', row: 3, count: 1 }]);
    expect((await preview(file, choosing(NEW, problems[0].choices[0]))).changes[1].expiresOn).toBe(
      '2040-01-12',
    );
    expect((await preview(await dated('25/03/2040', date('2040-12-01'), date('2040-12-20')))).status).toBe(
      'checked',
    );
  });

  test('a code is what its cell shows', async () => {
    const shown = [
      [42, '"SKU-"0000'],
      [1002, '000-000'],
      [7.1, '0.00'],
      [12345, '#,##0'],
    ];
    const rows = shown.map(([value, format]) => [{ value, format, type: Number }, 1]);
    const { changes } = await preview(await writeXlsx([['sku', 'qty'], ...rows]).toBuffer());
    expect(changes.map(({ sku }) => sku)).toEqual(['SKU-0042', '001-002', '7.10', '12345']);
  });

  test('a merged cell is in each of its rows, and a merged count in none', async () => {
    await ok(api.put('/v1/locations/shed'));
    await api.item('WIPE', { tracking: 'lot' });
    const lots = ['W1', 'W2'].map((lot) => ({
      sku: 'WIPE',
      lot,
      location: 'shed',
      expiresOn: null,
      delta: 1,
    }));
    await api.receive(...lots);
    const query = `${COUNT}&location=shed&missing=zero`;
    const table = [
      ['sku', 'lot', 'qty'],
      ['WIPE', 'W1', '5'],
      ['', 'W2', '7'],
    ];
    const rows = table.map((cells) => `<row>${inlineCells(...cells)}</row>`).join('');
    await imported(service, rawWorkbook({ rows, merges: ['A2:A3'] }), query);
    expect(await onHand('WIPE')).toBe(12);
    expect(await refused(api, rawWorkbook({ rows, merges: ['A2:A3', 'C2:C3'] }), query)).toMatchObject([
      { code: 'shared_count', row: 3 },
    ]);

    // Saved as CSV, the merge is gone.
    const saved = csv(...table.map(String));
    expect(await refused(api, saved, query)).toMatchObject([
      { code: 'no_sku', choices: [{ option: 'fillDown' }] },
    ]);
    for (const option of ['skipInvalid', 'fillDown']) {
      await imported(service, saved, `${query}&${option}=true`);
      expect(await onHand('WIPE')).toBe(12);
    }
    expect(await refused(api, 'sku,location,qty\nX,shed,1\nY,,2')).toMatchObject([
      { code: 'no_location', row: 3 },
    ]);
  });
});

describe('missing=zero', () => {
  test('says truly what becomes of stock that came after the count', async () => {
    await ok(api.put('/v1/locations/yard'));
    for (const sku of ['Y-IN', 'Y-OLD', 'Y-NEW']) await api.item(sku);
    await api.receive({ sku: 'Y-OLD', location: 'yard', delta: 3 });
    const asOf = await moment();
    await api.receive(...['Y-OLD', 'Y-NEW'].map((sku) => ({ sku, location: 'yard', delta: 4 })));
    const { notes } = await imported(
      service,
      'sku,qty\nY-IN,1',
      `mode=set&asOf=${asOf}&location=yard&missing=zero`,
    );
    expect(
      notes.map(({ code, value, message }) => [code, value, /keeps (its|the) 4/.test(message)]).sort(),
    ).toEqual([
      ['emptied', 'Y-OLD', true],
      ['left_out', 'Y-NEW', true],
    ]);
    expect([await onHand('Y-OLD'), await onHand('Y-NEW')]).toEqual([4, 4]);
  });

  test('spares what a refused row may have meant', async () => {
    await ok(api.put('/v1/locations/cold'));
    await api.item('C-LOT', { tracking: 'lot' });
    await api.item('C-IN');
    await api.receive({ sku: 'C-LOT', lot: 'L1', expiresOn: null, location: 'cold', delta: 3 });
    const query = `${COUNT}&location=cold&missing=zero&skipInvalid=true`;
    for (const rows of ['C-IN,1\nC-LOT,3', 'C-IN,1\n5.01234E+12,3', 'NOBODY,1']) {
      await imported(service, `sku,qty\n${rows}`, query);
      expect([rows, await onHand('C-LOT')]).toEqual([rows, 3]);
    }
  });
});

test("a preview is what the import does, though an item's lots fill several chunks", async () => {
  const rows = Array.from(
    { length: 3_200 },
    (_, n) => `MANY,K${n >> 1},2040-01,${n % 2 ? 'main' : 'quarantine'},2`,
  );
  const file = csv('sku,lot,expiry,location,qty', ...rows);
  const { summary } = await preview(file);
  expect(summary).toMatchObject({ newItems: 1, newLots: 1_600, unitsAdded: 6_400 });
  expect(await imported(service, file, NEW)).toMatchObject({ applied: 3_200, summary });
  expect(await onHand('MANY')).toBe(6_400);
});
