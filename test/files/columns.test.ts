// A column that could change the result is understood, or asked about.
import { type Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { choosing, COUNT, csv, imported, NEW, refused, upload } from './importing.js';

let service: Service;
let api: Api;
beforeAll(async () => {
  ({ api } = service = await startService());
  await ok(api.put('/v1/locations/pier', { name: 'Pier 4' }));
});
afterAll(async () => {
  const audit = await api.audit();
  await service.stop();
  expect(audit).toMatchObject({ ok: true });
});

const ADD = 'mode=add&createItems=true';
const preview = (file, query = NEW) => ok(upload(api, file, `${query}&dryRun=true`));
const changes = async (file, query = NEW) => {
  const result = await preview(file, query);
  expect(result.problems).toEqual([]);
  return result.changes.map(({ location, lot, expiresOn, after }) =>
    [location !== 'main' && location, lot, expiresOn, after].filter(Boolean).join('|'),
  );
};

test.each([
  [
    'unread_dates',
    'Ważność',
    'SKU,Batch,Ważność,Qty\nA,K1,2024-05-31,30',
    NEW,
    ['K1|2024-05-31|30'],
    ['K1|30'],
  ],
  ['unread_dates', 'Date', 'SKU,Batch,Date,Qty\nA,K1,05/2040,30', ADD, ['K1|2040-05-31|30'], ['K1|30']],
  ['unread_counts', 'Gezählt', 'SKU,On hand,Gezählt\nA,40,31', NEW, ['31'], ['40']],
  ['unread_counts', 'Qty', 'SKU,Qty,Stock\nA,1,2', NEW, ['1'], ['2']],
  ['unread_counts', 'Recount', 'SKU,Counted,Recount\nA,9,8', NEW, ['8'], ['9']],
  ['unread_counts', 'Available', 'SKU,On hand,Available\nA,10,6', NEW, ['6'], ['10']],
  ['unread_counts', 'Reserved', 'SKU,On hand,Reserved\nA,10,4', NEW, ['6'], ['10']],
  ['unread_counts', 'Damaged', 'SKU,Received,Damaged\nA,10,3', ADD, ['7'], ['10']],
  ['unread_statuses', 'Zustand', 'SKU,Qty,Zustand\nA,4,gesperrt\nB,5,frei', NEW, ['5'], ['4', '5']],
  ['unread_statuses', 'Recalled?', 'SKU,Qty,Recalled?\nA,4,Y\nB,5,N', NEW, ['5'], ['4', '5']],
  ['unread_statuses', 'Sellable', 'SKU,Qty,Sellable\nA,4,0\nB,5,1', NEW, ['5'], ['4', '5']],
  ['unread_locations', 'Shop', 'SKU,Shop,Qty\nA,main,4\nB,pier,5', NEW, ['4', 'pier|5'], ['4', '5']],
  ['unread_locations', 'Où', 'SKU,Où,Qty\nA,Pier 4,5', ADD, ['pier|5'], ['5']],
  ['unread_locations', 'Outlet', 'SKU,Outlet,Qty\nA,North,5', NEW, null, ['5']],
  ['unread_statuses', 'Status name', 'SKU,Status name,Qty\nA,Blocked,5', NEW, [], ['5']],
  ['unread_counts', 'Counted amount', 'SKU,Qty,Counted amount\nA,5,4', NEW, ['4'], ['5']],
  ['rows_differ', 'Tote', 'SKU,Qty,Tote\nA,20,T1\nA,20,T2', NEW, ['40'], ['20']],
  ['rows_differ', 'Column C', 'SKU,Qty,\nA,20,top\nA,20,floor', NEW, ['40'], ['20']],
  ['unread_lots', 'Charge', 'SKU,Charge,Qty\nA,C7,3', `${NEW}&undatedLots=true`, ['C7|3'], ['3']],
  ['unread_directions', 'Type', 'SKU,Type,Qty\nA,In,5\nB,Return,3', ADD, ['5', '3'], ['5', '3']],
])('%s: %s is asked about', async (code, column, file, query, ifRead, ifIgnored) => {
  const problems = await refused(api, file, `${query}&skipInvalid=true`);
  expect(problems).toMatchObject([{ code, column, skippable: false }]);
  const [{ choices, message, value }] = problems;
  expect(message).toContain(value);
  expect(message).toContain(`column=${choices[0].value}`);
  if (ifRead) expect(await changes(file, choosing(query, choices[0]))).toEqual(ifRead);
  expect(await changes(file, choosing(query, { option: 'column', value: `${column}=ignore` }))).toEqual(
    ifIgnored,
  );
});

test.each([
  [
    'prices and descriptions',
    'SKU,Description,Price,Cost,EAN,Reorder level,Qty\nA,Recall game,12,7.50,5012345678900,5,3',
    NEW,
    ['3'],
  ],
  [
    'row numbers and other dates',
    '#,Date,Last received,SKU,Qty\n1,2020-01-02,2020-01-01,A,3\n2,2020-01-02,,B,9\n3,,,C,1',
    NEW,
    ['3', '9', '1'],
  ],
  ['a copy of the count', 'SKU,On hand,Available\nA,4,4.0', NEW, ['4']],
  ['a count beside the books', 'SKU,On hand,System qty,Count\nA,40,40,31', NEW, ['31']],
  ['a delivery beside the books', 'SKU,Current stock,Ordered,Quantity\nA,40,20,12', ADD, ['12']],
  [
    'a blank delivery',
    'SKU,Current Quantity main,New Quantity main,Current Quantity pier\nA,40,12,5\nB,30,,5',
    ADD,
    ['12'],
  ],
  ['invoices and pallets', 'SKU,Qty,Invoice,Pallet\nA,20,I1,P1\nA,20,I2,P1\nA,115,I2,P2', NEW, ['155']],
  [
    'a Magento source that is out of stock',
    'source_code,sku,status,quantity\nmain,A,0,10\npier,A,1,3',
    NEW,
    ['pier|3'],
  ],
  ['damaged units', 'SKU,Qty,Status\nA,10,OK\nA,2,Damaged\nB,0,Out of stock', NEW, ['10']],
  ['a quarantined delivery with no lot', 'SKU,Qty,Status\nA,10,Quarantine', ADD, ['quarantine|10']],
  [
    "Shopify's stock that is not for sale",
    'Handle,Title,SKU,Location,Incoming,Unavailable,Committed,Available,On hand\nt,T,A,main,7,4,5,1,10',
    NEW,
    ['1'],
  ],
  [
    "Shopify's products",
    'Title,URL handle,Status,SKU,Weight value (grams),Image position,Inventory quantity\nT,t,draft,A,200,1,6\nU,u,active,A,300,2,6\nV,v,,,,,3',
    NEW,
    ['6'],
  ],
  ['ERPNext', 'Item Code,Warehouse,Quantity,Valuation Rate,Current Qty\nA,main,6,15,9', NEW, ['6']],
  [
    'OpenBoxes',
    'Product code,Lot number,Expiration date,Bin location,OB QOH,Physical QOH\nA,L1,,R1,99,30',
    NEW,
    ['L1|30'],
  ],
])('no question for %s', async (_, file, query, expected) => {
  expect(await changes(file, query)).toEqual(expected);
});

test('unequal rows that a column tells apart are one question, not advice to drop one', async () => {
  expect(await refused(api, 'SKU,Qty,Box\nA,35,X\nA,120,Y\nB,1,X\nB,2,Y')).toMatchObject([
    { code: 'rows_differ', column: 'Box', count: 4, samples: [{ value: 'X' }, { value: 'Y' }] },
  ]);
});

test('row numbers do not become lots or SKUs', async () => {
  const lots = csv('Serial No,Item Code,B.No,Expiry,Qty', '1,A,K77,03/2040,40', '2,B,K78,04/2040,50');
  expect(await changes(lots)).toEqual(['K77|2040-03-31|40', 'K78|2040-04-30|50']);
  for (const file of ['Serial No,SKU,Qty\n1,A,4\n2,B,5', 'Item No,Code,Qty\n1,A,4\n2,B,5']) {
    const [problem] = await refused(api, file);
    expect(problem.code).toBe('row_numbers');
    expect((await preview(file, choosing(NEW, problem.choices[0]))).changes).toMatchObject([
      { sku: 'A', lot: null },
      { sku: 'B', lot: null },
    ]);
  }
});

test('a dry run gives the columns that it cannot map, from the row of headings', async () => {
  const file = csv('Stock list', 'Material,Base Unit,Unrestricted Stock', '5001,EA,35', '5002,Store,12');
  const result = await preview(file);
  expect(result).toMatchObject({
    status: 'invalid',
    headerRow: 2,
    columns: [{ heading: 'Material', field: null, samples: ['5001', '5002'] }, {}, {}],
    problems: [{ code: 'unknown_columns', message: expect.stringContaining('"Base Unit"') }],
  });
  expect(result.problems[0].choices).toContainEqual({
    option: 'column',
    value: 'Unrestricted Stock=on_hand',
  });
  const wrong = await preview('sku,qty\nA,1', `${NEW}&column=Charge=lot`);
  expect(wrong).toMatchObject({ columns: { length: 2 }, problems: [{ code: 'bad_mapping' }] });
  const [page] = await refused(api, '<html><body><table><tr><th>SKU</th></tr></table></body></html>');
  expect(page).toMatchObject({ code: 'unreadable_file', message: expect.stringContaining('web page') });
});

test('one cause is one problem, with its count, first rows and choices', async () => {
  const rows = Array.from({ length: 300 }, (_, n) => `N${n},${['main', 'Mars', 'Moon'][n % 3]},1`);
  const problems = await refused(api, csv('sku,location,qty', ...rows), COUNT);
  expect(problems).toMatchObject([
    { code: 'unknown_sku', count: 100, choices: [{ option: 'createItems', value: 'true' }] },
    { code: 'unknown_location', value: 'Mars', count: 100 },
    { code: 'unknown_location', value: 'Moon', count: 100 },
  ]);
  expect(problems[0].samples.map(({ row }) => row)).toEqual([2, 5, 8, 11, 14]);
  expect(problems[1].choices).toContainEqual({ option: 'locationMap', value: 'Mars=pier' });
});

describe('lots', () => {
  test('one that the file withdraws is never on sale, not even to a waiting order', async () => {
    await api.item('SYRUP', { tracking: 'lot', backorderLimit: 9 });
    const order = await api.paid({ SYRUP: 5 });
    const file = csv(
      'SKU,Batch,Expiry,Qty,Status',
      'SYRUP,R1,2040-06-30,12,Recalled',
      'SYRUP,R2,2040-07-31,6,Quarantine',
      'SYRUP,R3,2040-08-31,4,Released',
    );
    await imported(service, file);
    expect(await api.stock('SYRUP')).toMatchObject({ onHand: 22, committed: 4, available: 0 });
    expect((await ok(api.get(`/v1/movements?reservationId=${order.id}&lot=R1&sku=SYRUP`))).data).toEqual([]);

    await imported(service, 'sku,lot,qty,status\nSYRUP,R1,12,Quarantine\nSYRUP,R3,,Recalled');
    expect((await api.stock('SYRUP')).lots.map(({ status, onHand }) => `${status} ${onHand}`)).toEqual([
      'recalled 12',
      'quarantined 6',
      'recalled 4',
    ]);
  });

  test('dates with no known column of lots ask for it', async () => {
    expect(await changes('SKU;Charge;MHD;Qty\nA;C77;31.05.2024;30')).toEqual(['C77|2024-05-31|30']);
    const file = 'SKU,Partia,Expiry,Qty\nA,C77,2040-05,30';
    const [{ choices }] = await refused(api, file);
    expect(await changes(file, choosing(NEW, choices[0]))).toEqual(['C77|2040-05-31|30']);
  });

  test('a status that is not known, or not one for the whole lot, is a problem', async () => {
    const file = 'sku,lot,expiry,qty,status\nA,L1,2040-01,3,Q2';
    const [problem] = await refused(api, file);
    expect(problem).toMatchObject({ code: 'unknown_status', value: 'Q2' });
    const { notes } = await preview(file, choosing(NEW, problem.choices[1]));
    expect(notes).toContainEqual(expect.objectContaining({ code: 'lot_withdrawn' }));
    const both = 'sku,lot,expiry,bin,qty,status\nA,L1,2040-01,1,3,OK\nA,L1,2040-01,2,1,Hold';
    expect(await refused(api, both)).toMatchObject([{ code: 'two_statuses' }]);
    expect(await changes(both, `${NEW}&statusMap=Hold=unavailable`)).toEqual(['L1|2040-01-31|3']);
  });

  test('a new one is undated only on request, and a later file dates it', async () => {
    for (const file of ['sku,lot,qty\nBALM,L1,5', 'sku,lot,expiry,qty\nBALM,L1,,5']) {
      expect(await refused(api, file)).toMatchObject([
        { code: 'undated_lot', choices: [{ option: 'undatedLots' }] },
      ]);
    }
    await imported(service, 'sku,lot,expiry,qty\nBALM,L1,none,5', NEW);
    await imported(service, 'sku,lot,qty\nBALM,L1,6');
    expect(await api.stock('BALM')).toMatchObject({ available: 6 });
    await imported(service, 'SKU,Batch,Valid until,Qty\nBALM,L1,2024-05-31,6');
    expect(await api.stock('BALM')).toMatchObject({ onHand: 6, available: 0 });
  });
});
