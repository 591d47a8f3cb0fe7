import { request } from 'node:http';
import { once } from 'node:events';
import { json } from 'node:stream/consumers';
import writeXlsx from 'write-excel-file/node';
import { FORGET_IMPORTS } from '../../src/features/imports/import-worker.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { ADMIN_KEY, type Api, ok } from '../support/api.js';
import { eventually, type Service, spawnService, startService } from '../support/service.js';
import { COUNT, csv, finish, imported, upload } from './importing.js';
import { inlineCells, rawWorkbook } from './workbooks.js';

let service: Service;
let api: Api;
beforeAll(async () => ({ api } = service = await startService()));
afterAll(async () => {
  const audit = await api.audit();
  await service.stop();
  expect(audit).toMatchObject({ ok: true });
});

const CREATE = `${COUNT}&createItems=true`;
const onHand = async (sku) => (await api.stock(sku)).onHand;
const saying = (row, column, words) =>
  expect.objectContaining({ row, column, message: expect.stringContaining(words) });
const ship = async (quantities) => ok(api.act(await api.paid(quantities), 'fulfill'));
/** An instant with every earlier movement before it, and every later one after. */
async function moment() {
  const [{ now }] = await service.db.query('SELECT stockhold.clock() AS now');
  await service.db.advance(1);
  return now.toISOString();
}

describe('counts', () => {
  test('a count imported twice is still that count', async () => {
    await api.item('TWICE', {}, 40);
    const first = await upload(api, 'sku,qty\nTWICE,25');
    expect(first).toMatchObject({ status: 202, body: { status: 'queued', rows: 1, applied: 0 } });
    expect(await finish(service, first.body)).toMatchObject({
      status: 'completed',
      applied: 1,
      percent: 100,
    });
    await imported(service, 'sku,qty\nTWICE,25');
    expect(await onHand('TWICE')).toBe(25);
    const { data } = await ok(api.get('/v1/movements?sku=TWICE'));
    expect(data).toMatchObject([{ delta: -15, reason: 'counted', causeId: first.body.id }, { delta: 40 }]);
  });

  test('zero empties, a blank changes nothing, and a negative is zero', async () => {
    for (const sku of ['ZERO', 'BLANK', 'MINUS']) await api.item(sku, {}, 7);
    const result = await imported(service, csv('sku,qty', 'ZERO,0', 'BLANK,', ',4', 'MINUS,-2'));
    expect(await Promise.all(['ZERO', 'BLANK', 'MINUS'].map(onHand))).toEqual([0, 7, 0]);
    expect(result).toMatchObject({ rows: 4, applied: 2, skipped: 2 });
    expect(result.notes.filter(({ row }) => row)).toEqual([
      saying(3, 'qty', '"BLANK" has no count'),
      saying(4, 'sku', 'no SKU'),
      saying(5, 'qty', 'negative'),
    ]);
  });

  test('a SKU is text, trimmed', async () => {
    await api.item('ABC', {}, 1);
    const { summary } = await imported(service, csv('sku,qty', '00777,1', '777,2', 'ABC ,3'), CREATE);
    expect(summary.newItems).toBe(2);
    expect(await Promise.all(['00777', '777', 'ABC'].map(onHand))).toEqual([1, 2, 3]);
  });

  test('a date that could be two is refused until dateFormat settles it', async () => {
    const file = 'sku,lot,expiry,qty\nDATED,L1,03/04/2031,5';
    expect(await upload(api, file, CREATE)).toMatchObject({
      status: 422,
      body: { code: 'invalid_file', problems: [saying(2, 'expiry', 'dateFormat')] },
    });
    const { changes } = await imported(service, file, `${CREATE}&dateFormat=DD/MM/YYYY`);
    expect(changes).toMatchObject([{ lot: 'L1', expiresOn: '2031-04-03' }]);
    expect((await api.stock('DATED')).lots).toMatchObject([
      { lot: 'L1', expiresOn: '2031-04-03', onHand: 5 },
    ]);
  });

  test('an available figure leaves held units on hand', async () => {
    await api.item('AVAIL', {}, 5);
    await api.hold({ AVAIL: 2 });
    await imported(service, 'sku,available\nAVAIL,3');
    expect(await api.stock('AVAIL')).toMatchObject({ onHand: 5, held: 2, available: 3 });
  });

  test('an available figure invents no stock for holds made since, or overdue by then', async () => {
    await api.item('LATER', {}, 10);
    await api.hold({ LATER: 1 }, { ttlSeconds: 60 });
    const order = await api.paid({ LATER: 2 });
    await service.db.advance(61);
    const asOf = await moment();
    const file = 'sku,available\nLATER,8';
    expect((await ok(upload(api, file, `mode=set&asOf=${asOf}&dryRun=true`))).changes).toEqual([]);
    await api.hold({ LATER: 8 });
    await ok(api.act(order, 'fulfill'));
    await imported(service, file, `mode=set&asOf=${asOf}`);
    expect(await api.stock('LATER')).toMatchObject({ onHand: 8, held: 8, available: 0 });
  });

  test('what ships after the count, or while the import waits, comes off it', async () => {
    await api.item('SHIPS', {}, 10);
    const asOf = await moment();
    await ship({ SHIPS: 2 });
    const accepted = await ok(upload(api, `sku,qty,as_of\nSHIPS,8,${asOf}`, 'mode=set'));
    expect(accepted.changes).toMatchObject([{ before: 8, after: 6 }]);
    await ship({ SHIPS: 1 });
    await finish(service, accepted);
    expect(await onHand('SHIPS')).toBe(5);
  });

  test('a count older than the last is skipped', async () => {
    await api.item('OLD', {}, 10);
    const asOf = await moment();
    await imported(service, 'sku,qty\nOLD,9');
    const result = await imported(service, 'sku,qty\nOLD,3', `mode=set&asOf=${asOf}`);
    expect(result).toMatchObject({ status: 'completed', applied: 0, skipped: 1 });
    expect(await onHand('OLD')).toBe(9);
  });

  test("a time with no offset is the location's own", async () => {
    await ok(api.put('/v1/locations/tokyo', { timeZone: 'Asia/Tokyo' }));
    await imported(
      service,
      'sku,location,qty,as_of\nZONED,Tokyo,1,2020-01-02 09:00',
      'mode=set&createItems=true',
    );
    const skipped = async (asOf) =>
      (await ok(upload(api, 'sku,qty\nZONED,2', `mode=set&location=tokyo&dryRun=true&asOf=${asOf}`))).skipped;
    expect([await skipped('2020-01-01T23:59:59Z'), await skipped('2020-01-02T00:00:01Z')]).toEqual([1, 0]);
  });

  test('bins are summed, a repeat counts once, and two different counts are a problem', async () => {
    const file = csv('sku,bin,qty', 'BINS,A,3', 'BINS,B,4', 'BINS,A,3');
    expect(await imported(service, file, CREATE)).toMatchObject({ applied: 3, skipped: 0 });
    expect(await onHand('BINS')).toBe(7);
    const { body } = await upload(api, `${file}\nBINS,B,5`);
    expect(body.problems).toEqual([saying(5, 'qty', 'but row 3 counts 4')]);
  });

  test('mode=add adds every row', async () => {
    await api.item('ADDED', {}, 10);
    await imported(service, csv('sku,qty', 'ADDED,3', 'ADDED,3', 'ADDED,1'), 'mode=add');
    expect(await onHand('ADDED')).toBe(17);
  });
});

describe('the check', () => {
  test('a dry run shows the columns and the changes, and changes nothing', async () => {
    await api.item('DRY', {}, 4);
    const file = await writeXlsx([
      ['Item Code', 'Colour', 'Qty'],
      ['DRY', 'red', 1],
      ['DRY-NEW', 'blue', 6],
    ]).toBuffer();
    const { status, body } = await upload(api, file, `${CREATE}&dryRun=true`, {
      'idempotency-key': undefined,
    });
    expect(status).toBe(200);
    expect(body).toMatchObject({
      status: 'checked',
      format: 'xlsx',
      columns: [
        { heading: 'Item Code', field: 'sku' },
        { heading: 'Colour', field: null },
        { heading: 'Qty', field: 'on_hand' },
      ],
      summary: { newItems: 1, increased: 1, decreased: 1, unitsAdded: 6, unitsRemoved: 3 },
      changes: [
        { row: 2, sku: 'DRY', location: 'main', before: 4, after: 1 },
        { row: 3, sku: 'DRY-NEW', before: 0, after: 6 },
      ],
    });
    expect((await api.get(`/v1/imports/${body.id}`)).status).toBe(404);
    expect((await api.get('/v1/items/DRY-NEW')).status).toBe(404);
    expect(await onHand('DRY')).toBe(4);
  });

  test('every problem is named by row and column, and only skipInvalid applies the rest', async () => {
    await api.item('P-PLAIN', {}, 1);
    await api.item('P-LOT', { tracking: 'lot' });
    await api.item('P-SERIAL', { tracking: 'serial' });
    await api.item('P-KIT', { components: [{ sku: 'P-PLAIN', quantity: 1 }] });
    await api.item('P-BINS', {}, 9);
    await api.item('P-DATE');
    await api.item('P-SOON');
    await api.receive({ sku: 'P-LOT', lot: 'KNOWN', expiresOn: '2040-01-31', delta: 1 });
    const file = csv(
      'sku,location,bin,lot,expiry,qty,as_of',
      'P-PLAIN,main,,,,5,',
      'P-NONE,main,,,,1,',
      'P-PLAIN,Mars,,,,1,',
      'P-PLAIN,main,,L1,,1,',
      'P-LOT,main,,,,1,',
      'P-LOT,main,,KNOWN,2040-02,1,',
      'P-LOT,main,A,NEW,2040-02,1,',
      'P-LOT,main,B,NEW,2040-03,1,',
      'P-SERIAL,main,,S1,none,2,',
      'P-KIT,main,,,,1,',
      'P-BINS,main,A,,,4,',
      'P-BINS,main,B,,,4.5,',
      'P-DATE,main,,,2040-01,1,',
      'P-SOON,main,,,,1,2999-01-01 10:00',
    );
    const problems = [
      saying(3, 'sku', 'createItems'),
      saying(4, 'location', 'locationMap=Mars='),
      saying(5, 'lot', 'not tracked'),
      saying(6, 'lot', 'is tracked'),
      saying(7, 'expiry', 'recorded with expiry 2040-01-31'),
      saying(8, 'expiry', 'two expiry dates'),
      saying(10, 'lot', 'one unit'),
      saying(11, 'sku', 'kit'),
      saying(13, 'qty', 'whole'),
      saying(14, 'expiry', 'belongs to a lot'),
      saying(15, 'as_of', 'future'),
    ];
    expect(await upload(api, file)).toMatchObject({ status: 422, body: { code: 'invalid_file', problems } });
    expect(await upload(api, file, `${COUNT}&dryRun=true`)).toMatchObject({
      status: 200,
      body: { status: 'invalid', problems },
    });
    expect(await onHand('P-PLAIN')).toBe(1);

    const result = await imported(service, file, `${COUNT}&skipInvalid=true`);
    expect(result).toMatchObject({ status: 'completed', rows: 14, applied: 1, skipped: 13, problems });
    // The bin that could be read is not the whole count.
    expect(await Promise.all(['P-PLAIN', 'P-BINS'].map(onHand))).toEqual([5, 9]);
  });

  test('says when an earlier import has yet to be applied', async () => {
    const file = 'sku,qty\nBEHIND,1';
    const firstNote = async () => (await ok(upload(api, file, `${COUNT}&dryRun=true`))).notes[0];
    const first = await ok(upload(api, file, CREATE));
    expect(await firstNote()).toEqual(saying(null, null, 'An earlier import'));
    await finish(service, first);
    expect(await firstNote()).not.toEqual(saying(null, null, 'An earlier import'));
  });

  test('columns and locations can be mapped', async () => {
    await ok(api.put('/v1/locations/north', { name: 'North Depot' }));
    const query = `${CREATE}&column=Artikel=sku&column=Lager=location&column=Menge=on_hand&locationMap=WH/Stock=main`;
    const { locations } = await imported(
      service,
      csv('Artikel;Lager;Menge', 'MAP;north depot;2', 'MAP;WH/Stock;3'),
      query,
    );
    expect(locations).toEqual([
      { name: 'north depot', code: 'north' },
      { name: 'WH/Stock', code: 'main' },
    ]);
    expect(await onHand('MAP')).toBe(5);
  });

  test('a row with a count for each location is one row', async () => {
    const file = 'SKU,Current Quantity Main,Current Quantity Quarantine\nWIDE,2,3';
    expect(await imported(service, file, CREATE)).toMatchObject({ rows: 1, applied: 1, skipped: 0 });
    expect(await api.stock('WIDE')).toMatchObject({ onHand: 5, available: 2 });
  });

  test("no import puts a lot back on sale, or changes its date or an item's name", async () => {
    await imported(service, 'sku,name,lot,expiry,qty\nRECALL,Syrup,L1,2040-01,5', CREATE);
    await ok(api.patch('/v1/items/RECALL/lots/L1', { status: 'recalled' }));
    const { notes } = await imported(
      service,
      'sku,name,lot,qty,status\nRECALL,Other,L1,6,Released\nRECALL,,L2,1,',
      `${CREATE}&undatedLots=true`,
    );
    expect(notes).toContainEqual(saying(2, 'status', 'stays recalled'));
    expect(await ok(api.get('/v1/items/RECALL'))).toMatchObject({ name: 'Syrup', tracking: 'lot' });
    expect((await api.stock('RECALL')).lots).toMatchObject([
      { lot: 'L1', status: 'recalled', expiresOn: '2040-01-31', onHand: 6 },
      { lot: 'L2', expiresOn: null, onHand: 1 },
    ]);
  });

  test('a leased item needs its token; one leased after the check fails its row', async () => {
    await api.item('LEASED', {}, 1);
    await api.item('FREE', {}, 1);
    const file = 'sku,qty\nLEASED,2\nFREE,2';
    const accepted = await ok(upload(api, file));
    const { token } = await ok(api.put('/v1/items/LEASED/lease', {}));
    expect(await finish(service, accepted)).toMatchObject({
      status: 'failed',
      applied: 1,
      skipped: 1,
      problems: [saying(2, 'sku', 'leased')],
    });
    expect((await upload(api, file)).body.problems).toEqual([saying(2, 'sku', 'leased')]);
    expect(await imported(service, file, COUNT, { 'lease-token': token })).toMatchObject({
      status: 'completed',
    });
    expect(await onHand('LEASED')).toBe(2);
  });
});

describe('stock that the file leaves out', () => {
  test("is reported, and emptied only on request and at the file's locations", async () => {
    await ok(api.put('/v1/locations/annex'));
    const skus = ['M-IN', 'M-OUT', 'M-BLANK', 'M-BAD', 'M-NEW'];
    for (const sku of skus) await api.item(sku, {}, 1);
    await api.receive(...skus.slice(0, 4).map((sku) => ({ sku, location: 'annex', delta: 10 })));
    const query = `mode=set&asOf=${await moment()}&skipInvalid=true`;
    await api.receive({ sku: 'M-NEW', location: 'annex', delta: 4 });
    await ok(api.adjust('damaged', { sku: 'M-OUT', location: 'annex', delta: -1 }));
    const file = csv('sku,location,qty', 'M-IN,annex,5', 'M-BLANK,annex,', 'M-BAD,anex,5');

    const { notes, summary } = await imported(service, file, query);
    expect(summary.missing).toBe(3);
    expect(notes.find(({ code }) => code === 'left_out').samples).toContainEqual(
      saying(null, null, '"M-OUT" at "annex", which keeps its 9'),
    );
    expect(await onHand('M-OUT')).toBe(10);
    await imported(service, file, `${query}&missing=zero`);
    expect(await Promise.all(skus.map(onHand))).toEqual([6, 1, 11, 11, 5]);
  });

  test('a serial number can be counted at a new location', async () => {
    await ok(api.put('/v1/locations/van'));
    await api.item('SN', { tracking: 'serial' });
    await api.receive({ sku: 'SN', lot: '1', expiresOn: null, delta: 1 });
    expect((await upload(api, 'sku,location,serial,qty\nSN,van,1,1')).status).toBe(422);
    const result = await imported(service, 'sku,location,serial,qty\nSN,van,1,1\nSN,main,1,0');
    expect(result).toMatchObject({ status: 'completed', applied: 2 });
    expect((await api.stock('SN')).lots).toMatchObject([{ location: 'van', onHand: 1 }]);
  });
});

describe('the request', () => {
  test('twins and retries add once; the same key with another file is refused', async () => {
    await api.item('ONCE');
    const send = (file) => upload(api, file, 'mode=add', { 'idempotency-key': 'delivery-1' });
    const twins = await Promise.all([1, 2, 3].map(() => send('sku,qty\nONCE,5')));
    expect(twins.map(({ status, body }) => [status, body.id])).toEqual(
      Array(3).fill([202, twins[0].body.id]),
    );
    expect(twins.filter(({ headers }) => headers.get('idempotent-replayed'))).toHaveLength(2);
    expect((await send('sku,qty\nONCE,6')).body.code).toBe('idempotency_key_reused');
    await finish(service, twins[0].body);
    expect(await onHand('ONCE')).toBe(5);
  });

  test.each([
    ['asOf=now', {}, 400, /mode/],
    ['mode=set', {}, 400, /asOf/],
    ['mode=set&asOf=2999-01-01T00:00:00Z', {}, 400, /future/],
    ['mode=set&asOf=2020-02-30T00:00:00Z', {}, 400, /instant/],
    ['mode=add&missing=zero', {}, 400, /mode=set/],
    ['mode=add&location=mars', {}, 422, /mars/],
    ['mode=add&encoding=klingon', {}, 422, /encoding/],
    ['mode=add', { 'idempotency-key': undefined }, 400, /Idempotency-Key/],
    ['mode=add', { 'content-type': 'multipart/form-data; boundary=x' }, 400, /--data-binary/],
  ])('%s %j is refused', async (query, headers, status, detail) => {
    const response = await upload(api, 'sku,qty\nA,1', query, headers);
    expect(response).toMatchObject({ status, body: { detail: expect.stringMatching(detail) } });
  });

  test('a read key may follow an import but not start one', async () => {
    const reader = await api.as('read');
    expect((await upload(reader, 'sku,qty\nA,1')).status).toBe(403);
    expect((await reader.get('/v1/imports')).status).toBe(200);
  });

  const open = (headers) =>
    request(`${api.url}/v1/imports?mode=add&dryRun=true`, {
      method: 'POST',
      headers: { authorization: `Bearer ${ADMIN_KEY}`, 'content-type': 'text/csv', ...headers },
    }).on('error', () => undefined);

  test.each([
    ['declares', { 'content-length': 100_000_001 }, 10],
    ['turns out', {}, 100_000_001],
  ])('a file that %s more than the limit is refused before it ends', async (_, headers, size) => {
    const pending = open(headers);
    pending.write(Buffer.alloc(size, 'a'));
    const [response] = await once(pending, 'response');
    expect(await json(response)).toMatchObject({ status: 413, code: 'too_large' });
    pending.destroy();
  });

  test('uploads that send nothing are dropped, and others get in', async () => {
    const silent = Array.from({ length: 8 }, () => open({}));
    const dropped = silent.map((pending) => new Promise((resolve) => pending.on('close', resolve)));
    for (const pending of silent) pending.flushHeaders();
    await Promise.all(dropped);
    await eventually(() => ok(upload(api, 'sku,qty\nA,1', `${COUNT}&dryRun=true`)));
  });

  test('only an admin key creates items', async () => {
    const worker = await api.as('warehouse');
    await api.item('STOCKED');
    for (const more of ['', '&dryRun=true', '&skipInvalid=true'])
      expect((await upload(worker, 'sku,qty\nUNHEARD,1', CREATE + more)).body.code).toBe('forbidden');
    expect((await upload(worker, 'sku,qty\nUNHEARD,1')).body.problems).toMatchObject([
      { code: 'unknown_sku', choices: [] },
    ]);
    expect(await finish(service, await ok(upload(worker, 'sku,qty\nSTOCKED,1', CREATE)))).toMatchObject({
      applied: 1,
    });
  });

  test.each([
    ['in a few rows', 9, 16_000],
    ['in many rows', 7_000, 21],
  ])(
    'a small workbook that names one long text %s is refused, within 200 MB of heap',
    async (_, rows, cells) => {
      const workbook = rawWorkbook({
        strings: `<si><t>${'x'.repeat(32_767)}</t></si>`,
        rows: `<row>${inlineCells('sku', 'qty')}</row>${`<row>${'<c t="s"><v>0</v></c>'.repeat(cells)}</row>`.repeat(rows)}`,
      });
      const capped = await spawnService(
        { DATABASE_URL: service.db.url, NODE_OPTIONS: '--max-old-space-size=200' },
        ['serve', '--role', 'api'],
      );
      const { body } = await upload(capped.api, workbook, `${COUNT}&dryRun=true`).finally(() =>
        capped.stop(),
      );
      expect(body).toMatchObject({ status: 413, code: 'too_large' });
    },
  );

  test('too many rows, and a workbook that unpacks too far, are refused', async () => {
    const rows = await upload(api, `sku,qty\n${'A,1\n'.repeat(1_000_001)}`);
    expect(rows.body).toMatchObject({ code: 'too_large', detail: expect.stringContaining('1,000,000 rows') });
    const workbook = rawWorkbook({ rows: `<row>${inlineCells('sku', 'qty')}</row>` });
    workbook.writeUInt32LE(2e9, workbook.lastIndexOf('PK\x01\x02') + 24);
    expect((await upload(api, workbook)).body).toMatchObject({ code: 'too_large' });
  });

  test('every note can be listed, until the import is forgotten', async () => {
    await ok(api.put('/v1/locations/empty'));
    const result = await imported(service, `sku,qty\n${'A,\n'.repeat(1_200)}`, `${COUNT}&location=empty`);
    expect(result).toMatchObject({
      noteCount: 1,
      notes: [{ code: 'no_count', count: 1_200, samples: { length: 5 } }],
    });
    const path = `/v1/imports/${result.id}/remarks?kind=notes&limit=1000`;
    const { data } = await ok(api.get(`${path}&cursor=${(await ok(api.get(path))).nextCursor}`));
    expect(data.map(({ row }) => row)).toEqual(Array.from({ length: 200 }, (_, n) => n + 1_002));

    const newest = await ok(api.get('/v1/imports?limit=1'));
    const next = await ok(api.get(`/v1/imports?limit=1&cursor=${newest.nextCursor}`));
    expect([newest.data[0].id === result.id, next.data[0].id === result.id]).toEqual([true, false]);

    await service.db.advance(31 * 86_400);
    await service.app.get(Sweeps).run(FORGET_IMPORTS);
    expect((await api.get(path)).status).toBe(404);
    for (const table of ['remarks', 'rows', 'deliveries'])
      expect(await service.db.query(`SELECT FROM stockhold.import_${table}`)).toEqual([]);
  });
});
