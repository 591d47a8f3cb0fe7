import { LOADED_SERIALS } from '../../src/inventory/commands/edit-batch.js';
import { COUNT, csv, imported, NEW, refused } from '../files/importing.js';
import { ok } from '../support/api.js';
import { openShop, picks, verdict } from './fixtures.js';

const shop = await openShop();
const { api } = shop;

const pack = (sku: string, lot: string, batch?: string, expiresOn = '2035-01-31') => ({
  sku,
  lot,
  batch,
  expiresOn,
  delta: 1,
});
const setBatch = (sku: string, batch: string, status: string, more = {}, caller = api) =>
  caller.patch(`/v1/items/${sku}/batches/${batch}`, { status, ...more });
const serials = async (sku: string) =>
  Object.fromEntries(
    (await ok(api.get(`/v1/lots?sku=${sku}`))).data.map((it) => [it.lot, `${it.batch ?? '-'} ${it.status}`]),
  );

test('a recall takes the batch off sale, moves its orders, and reaches shipped and later packs', async () => {
  await api.item('A', { tracking: 'serial' });
  await api.receive(
    pack('A', 'S1', 'B1'),
    pack('A', 'S2', 'B1'),
    pack('A', 'S3', 'B1'),
    pack('A', 'S4', 'B2'),
    pack('A', 'S5'),
  );
  const [shipped, open] = [await api.paid({ A: 1 }), await api.paid({ A: 1 })];
  await ok(api.act(shipped, 'fulfill', { lines: [{ sku: 'A', lot: 'S1', quantity: 1 }] }));
  const traced = async () =>
    (await ok(api.get('/v1/items/A/batches/B1/trace'))).data.map((it) => it.reservationId);
  expect(await traced()).toEqual([open.id, shipped.id]);

  const preview = await ok(api.patch('/v1/items/A/batches/B1?dryRun=true', { status: 'recalled' }));
  expect(preview.preview).toMatchObject({ moved: 1, short: 0, complete: true });
  expect((await api.stock('A')).available).toBe(3);
  expect(await ok(setBatch('A', 'B1', 'recalled', { note: 'Notice 7' }))).toEqual({
    ...{ sku: 'A', batch: 'B1', status: 'recalled', note: 'Notice 7' },
    ...{ serials: 3, onHand: 2, serialsWithoutBatch: 1 },
  });
  expect(picks(await api.reservation(open))).toEqual(['main/S4 1']);
  expect(await traced()).toEqual([shipped.id]);
  expect(await ok(api.get('/v1/exports/trace.csv?sku=A&batch=B1'))).toContain(shipped.id);

  await ok(api.act(shipped, 'returns', { lines: [{ sku: 'A', quantity: 1 }], location: 'main' }));
  await api.receive(pack('A', 'S6', 'B1'));
  expect(await api.stock('A')).toMatchObject({ onHand: 6, available: 1, unsellable: 4 });
  const { data } = await ok(api.get('/v1/events?types=batch.*'));
  expect(data).toMatchObject([{ type: 'batch.recalled', data: { sku: 'A', batch: 'B1' } }]);
});

test('the stricter status holds, and only an admin with a note undoes a recall', async () => {
  await api.item('B', { tracking: 'serial' });
  await ok(setBatch('B', 'B1', 'quarantined'));
  await api.receive(pack('B', 'S1', 'B1'), pack('B', 'S2', 'B1'));
  await ok(api.patch('/v1/items/B/lots/S1', { status: 'recalled' }));
  await ok(api.patch('/v1/items/B/lots/S2', { status: 'active' }));
  expect(await serials('B')).toEqual({ S1: 'B1 recalled', S2: 'B1 quarantined' });

  await ok(setBatch('B', 'B1', 'recalled'));
  const warehouse = await api.as('warehouse');
  expect(await verdict(setBatch('B', 'B1', 'quarantined', { note: 'x' }, warehouse))).toBe('403 forbidden');
  expect(await verdict(warehouse.patch('/v1/items/B/lots/S2', { batch: null, note: 'x' }))).toBe(
    '403 forbidden',
  );
  expect(await verdict(setBatch('B', 'B1', 'active'))).toBe('400 invalid_request');
  await ok(setBatch('B', 'B1', 'active', { note: 'Cleared' }));
  expect(await serials('B')).toEqual({ S1: 'B1 recalled', S2: 'B1 active' });
  expect((await api.stock('B')).available).toBe(1);
});

test('a batch that contradicts the record, or looks like a known one, is refused', async () => {
  await api.item('C', { tracking: 'serial' });
  await api.item('C-LOTS', { tracking: 'lot' });
  await api.receive(pack('C', 'S1', 'AB12'));
  for (const refusal of [
    await api.adjust('counted', { sku: 'C', lot: 'S1', batch: 'XY', setTo: 1, expected: 1 }),
    await api.adjust('received', pack('C', 'S2', 'ab12')),
    await setBatch('C', 'ab12', 'recalled'),
  ])
    expect(refusal.body).toMatchObject({ code: 'lot_mismatch', detail: expect.stringContaining('"AB12"') });
  expect(await verdict(api.adjust('received', pack('C-LOTS', 'L1', 'B1')))).toBe('422 lot_mismatch');
  expect(await verdict(api.get('/v1/items/C/batches/XY/trace'))).toBe('404 not_found');

  await ok(setBatch('C', 'ab12', 'quarantined', { distinct: true }));
  await ok(api.patch('/v1/items/C/lots/S1', { batch: 'ab12' }));
  expect(await serials('C')).toEqual({ S1: 'ab12 quarantined' });
});

test("a barcode gives the batch, and a till hears that it is recalled though the serial number's record lacked it", async () => {
  await api.item('D', { tracking: 'serial', gtin: '09506000134352' });
  const barcode = (serial: string) => `(01)09506000134352(17)350131(10)B7(21)${serial}`;
  await api.receive({ barcode: barcode('S1'), delta: 1 }, pack('D', 'S2'));
  await ok(setBatch('D', 'B7', 'recalled'));
  expect(await ok(api.get(`/v1/scan?code=${barcode('S2')}`))).toMatchObject({
    batch: 'B7',
    status: 'recalled',
    unsellableBecause: 'quarantined',
  });
  await ok(api.post('/v1/sales', { location: 'main', lines: [{ barcode: barcode('S2'), quantity: 1 }] }));
  expect(await serials('D')).toEqual({ S1: 'B7 recalled', S2: 'B7 recalled' });
  expect((await ok(api.get('/v1/events?types=lot.sold_unsellable'))).data).toHaveLength(1);
});

test('a file gives serial numbers their batches, and its other items their lots', async () => {
  await api.item('E', { tracking: 'serial' });
  await api.item('E-LOTS', { tracking: 'lot' });
  await ok(setBatch('E', 'B2', 'recalled'));
  const rows = ['E,B1,X1,2035-01-31,1', 'E,B2,X2,2035-01-31,1', 'E-LOTS,L1,,2035-01-31,9'];
  const done = await imported(shop, csv('SKU,Batch No,Serial No,Expiry,Qty', ...rows));
  expect(done.columns.map((it) => it.field)).toEqual(['sku', 'batch', 'lot', 'expires_on', 'on_hand']);
  await imported(shop, csv('sku,lot,batch,expiry,qty', 'E,X3,B1,2035-01-31,1'));
  await imported(shop, csv('Serial No,sku,lot,expiry,qty', '1,E,X4,2035-01-31,1', '2,E,X5,2035-01-31,1'));
  expect(await serials('E')).toEqual({
    X1: 'B1 active',
    X2: 'B2 recalled',
    X3: 'B1 active',
    X4: '- active',
    X5: '- active',
  });
  expect(await serials('E-LOTS')).toEqual({ L1: '- active' });

  const [problem] = await refused(api, csv('sku,serial,batch,qty', 'E,X1,B9,1'), COUNT);
  expect(problem.message).toContain('recorded in batch "B1"');
  await imported(
    shop,
    csv('sku,no,run,expiry,qty', 'E-NEW,N1,R1,2035-01-31,1'),
    `${NEW}&column=no=lot&column=run=batch`,
  );
  expect(await serials('E-NEW')).toEqual({ N1: 'R1 active' });
});

test('a batch too large to load is withdrawn at once, and its few orders move before the answer', async () => {
  await api.item('F', { tracking: 'serial' });
  await api.receive(...Array.from({ length: LOADED_SERIALS }, (_, at) => pack('F', `N${at}`, 'BIG')));
  await api.receive(pack('F', 'LAST', 'BIG'), pack('F', 'OTHER', 'SMALL', '2036-01-31'));
  const [paid, held] = [await api.paid({ F: 1 }), await api.hold({ F: 1 })];

  expect(await ok(setBatch('F', 'BIG', 'quarantined'))).toMatchObject({ onHand: LOADED_SERIALS + 1 });
  expect(picks(await api.reservation(paid))).toEqual(['main/OTHER 1']);
  expect(await api.stock('F')).toMatchObject({ available: 0, shortfall: 1, unsellable: LOADED_SERIALS + 1 });
  expect(await api.audit()).toMatchObject({ ok: true });

  await ok(setBatch('F', 'BIG', 'active'));
  expect((await api.reservation(held)).lines[0].shortfall).toBe(0);
  expect((await api.stock('F')).available).toBe(LOADED_SERIALS);
});
