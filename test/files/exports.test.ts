import Papa from 'papaparse';
import { ok } from '../support/api.js';
import { eventually, type Service, startService } from '../support/service.js';
import { COUNT, csv, imported } from './importing.js';

let source: Service;
let copy: Service;
beforeAll(async () => ([source, copy] = await Promise.all([startService(), startService()])));
afterAll(() => Promise.all([source.stop(), copy.stop()]));

const download = ({ api }: Service, path: string): Promise<string> => ok(api.get(`/v1/exports/${path}`));
const records = (text: string) => Papa.parse<any>(text, { header: true, skipEmptyLines: true }).data;

const AWKWARD = [
  '=1+1',
  '+44',
  '-5',
  '@A',
  "'=B",
  "'007",
  '007',
  'a,"b";c',
  '日本 語',
  'Total',
  'sku',
  '1.5E+12',
  '#N/A',
  '[A] b',
];

test('an export imports back to the same stock, and none of its text is a formula', async () => {
  const { api } = source;
  for (const service of [source, copy]) await ok(service.api.put('/v1/locations/-north'));
  for (const [index, sku] of AWKWARD.entries()) await api.item(sku, { name: `=SUM(${index})` }, index + 1);
  await api.item('NEVER');
  await api.item('KIT', { components: [{ sku: '007', quantity: 1 }] });
  await api.item('LOTS', { tracking: 'lot' });
  await api.receive(
    { sku: 'LOTS', lot: '=L', expiresOn: '2040-03-04', delta: 1200 },
    { sku: 'LOTS', lot: '=L', location: '-north', delta: 2 },
    { sku: 'LOTS', lot: '0042', expiresOn: null, delta: 3 },
    { sku: 'LOTS', lot: 'N/A', expiresOn: null, delta: 4 },
  );
  const many = Array.from({ length: 2_100 }, (_, n) => `BULK-${n},${n}`);
  await imported(source, csv('sku,qty', ...many), `${COUNT}&createItems=true`);
  await api.hold({ '007': 2 });

  const { headers, body: file } = await api.get('/v1/exports/stock.csv');
  expect(headers.get('content-type')).toBe('text/csv; charset=utf-8');
  expect(file.split('\n')[0]).toBe('sku,name,location,lot,expires_on,on_hand,as_of,status');
  expect(records(file)).toHaveLength(AWKWARD.length + 5 + many.length);
  expect(
    records(file)
      .flatMap(Object.values)
      .filter((cell) => /^[=+\-@]/.test(cell)),
  ).toEqual([]);

  expect(await imported(copy, file, 'mode=set&createItems=true')).toMatchObject({
    status: 'completed',
    skipped: 0,
  });
  const stock = ({ db }: Service) =>
    db.query(`SELECT sku, i.name, tracking, l.code AS lot, place.code AS location, b.expires_on, on_hand
              FROM stockhold.balances b JOIN stockhold.items i ON i.id = item_id JOIN stockhold.locations place ON place.id = location_id
              LEFT JOIN stockhold.lots l ON l.item_id = i.id AND number = lot_number WHERE on_hand > 0 ORDER BY 1, 4, 5`);
  expect(await stock(copy)).toEqual(await stock(source));
  expect((await imported(source, file, 'mode=set&missing=zero')).changes).toEqual([]);
});

test('importing an export does not undo a shipment that was being committed while it was written', async () => {
  const { api, db } = source;
  await api.item('FLIGHT', {}, 10);
  const order = await api.paid({ FLIGHT: 3 });
  const blocker = await db.connect();
  await blocker.query('BEGIN; SELECT FROM stockhold.event_counter FOR UPDATE');
  const shipping = api.act(order, 'fulfill');
  await eventually(async () =>
    expect(
      await db.query(
        `SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`,
      ),
    ).toHaveLength(1),
  );
  const file = await download(source, 'stock.csv?location=main');
  await blocker.end();
  await ok(shipping);

  expect(records(file).find(({ sku }) => sku === 'FLIGHT').on_hand).toBe('10');
  await imported(source, file, 'mode=set');
  expect((await api.stock('FLIGHT')).onHand).toBe(7);
});

test("the ledger and a lot's trace", async () => {
  const { api, db } = source;
  await api.item('TRACED', { tracking: 'lot' });
  await api.receive({ sku: 'TRACED', lot: 'L/1', expiresOn: null, delta: 5 });
  await ok(api.adjust('damaged', { sku: 'TRACED', lot: 'L/1', delta: -1 }));
  const { id } = await api.paid({ TRACED: 2 }, { reference: '=cmd()' });

  expect(records(await download(source, 'trace.csv?sku=TRACED&lot=L/1'))).toEqual([
    {
      reservation_id: id,
      reference: "'=cmd()",
      status: 'confirmed',
      quantity: '2',
      fulfilled: '0',
      returned: '0',
    },
  ]);
  expect(
    records(await download(source, 'movements.csv?sku=TRACED')).map(({ kind, delta }) => `${kind} ${delta}`),
  ).toEqual(['confirmed 0', 'held 0', 'adjusted -1', 'adjusted 5']);
  const all = await db.query('SELECT id::text FROM stockhold.movements m ORDER BY m.id DESC');
  expect(records(await download(source, 'movements.csv')).map((row) => row.id)).toEqual(
    all.map((row) => row.id),
  );
});

test('an unknown lot or location is an error, not an empty file', async () => {
  expect((await source.api.get('/v1/exports/trace.csv?sku=A&lot=B')).body.code).toBe('not_found');
  expect((await source.api.get('/v1/exports/stock.csv?location=mars')).body.code).toBe('unknown_location');
});
