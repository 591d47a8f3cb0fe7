import { linesOf, ok } from '../support/api.js';
import { NO_ID, openShop, picks, verdict, withKey } from './fixtures.js';

const { api, db, lots } = await openShop();
await ok(api.put('/v1/locations/north', {}));

const add = (lines: object[], more = {}) =>
  api.post('/v1/incoming', { expectedOn: '2031-02-01', lines, ...more });
const send = (lines: object[], more = {}) => add(lines, { from: 'main', to: 'north', ...more });
const receive = ({ id }, ...lines: object[]) =>
  api.post(`/v1/incoming/${id}/receive`, lines.length ? { lines } : {});
const cancel = ({ id }, body = {}) => api.post(`/v1/incoming/${id}/cancel`, body);
const places = async (sku: string) =>
  (await api.stock(sku)).lots.map((it) => `${it.location}${it.lot ? `/${it.lot}` : ''} ${it.onHand}`);

test("a supplier's delivery is due, not on hand, until it has all come; it may bring more", async () => {
  await Promise.all([api.item('NUT'), api.item('PILL', { tracking: 'lot' }), api.item('OTHER')]);
  const delivery = await ok(add(linesOf({ NUT: 10, PILL: 4 }), { reference: 'PO-1' }));
  expect(delivery).toMatchObject({
    status: 'open',
    from: null,
    to: 'main',
    lines: [{ received: 0 }, { received: 0 }],
  });
  expect(await api.stock('NUT')).toMatchObject({ onHand: 0, incoming: 10, expectedOn: '2031-02-01' });
  expect(await verdict(api.reserve({ NUT: 1 }))).toBe('409 insufficient_stock');
  expect(await verdict(api.put('/v1/items/NUT', { tracking: 'lot' }))).toBe('409 invalid_state');

  expect(await verdict(receive(delivery))).toBe('422 lot_required');
  expect(await verdict(receive(delivery, { sku: 'OTHER', delta: 1 }))).toBe('422 quantity_exceeded');
  expect(await verdict(receive(delivery, { sku: 'NUT' }))).toBe('400 invalid_request');
  expect((await ok(receive(delivery, { sku: 'NUT', delta: 12 }))).status).toBe('open');
  const done = await ok(receive(delivery, { sku: 'PILL', lot: 'P1', expiresOn: '2033-01', quantity: 4 }));

  expect(done).toMatchObject({ status: 'received', lines: [{ received: 12 }, { received: 4 }] });
  expect(await ok(api.get(`/v1/incoming/${delivery.id}`))).toEqual(done);
  expect(await api.stock('NUT')).toMatchObject({ available: 12, incoming: 0, expectedOn: null });
  expect((await ok(api.get('/v1/movements?sku=NUT'))).data).toMatchObject([
    { reason: 'received', reference: 'PO-1' },
  ]);
  for (const again of [receive(delivery), cancel(delivery)])
    expect(await verdict(again)).toBe('409 invalid_state');
  expect(await verdict(receive({ id: NO_ID }))).toBe('404 not_found');
});

test('a transfer gives up no more than was sent, though another has the same goods in transit', async () => {
  await api.item('BOLT', {}, 20);
  const [first, second] = [await ok(send(linesOf({ BOLT: 5 }))), await ok(send(linesOf({ BOLT: 7 })))];
  expect(await api.stock('BOLT')).toMatchObject({
    onHand: 20,
    available: 8,
    unsellable: 12,
    unavailable: { inTransit: 12 },
  });

  expect(await verdict(receive(first, { sku: 'BOLT', delta: 8 }))).toBe('422 quantity_exceeded');
  const once = () =>
    api.post(`/v1/incoming/${first.id}/receive`, { lines: linesOf({ BOLT: 2 }) }, withKey('box-1'));
  await Promise.all([ok(once()), ok(once())]);
  await ok(receive(second, { sku: 'BOLT', delta: 1, location: 'quarantine' }));
  expect(await places('BOLT')).toEqual(['main 8', 'north 2', 'quarantine 1', '(transit) 9']);

  expect(await ok(cancel(first))).toEqual(await ok(cancel(first)));
  expect(await verdict(cancel(first, { lost: true }))).toBe('409 invalid_state');
  expect(await ok(cancel(second, { lost: true }))).toMatchObject({ status: 'cancelled', lost: true });
  expect(await places('BOLT')).toEqual(['main 11', 'north 2', 'quarantine 1']);
});

test('a transfer takes only free units, all lines or none', async () => {
  await Promise.all([api.item('A', {}, 5), api.item('B', {}, 5)]);
  await api.hold({ B: 4 });
  const { body } = await send(linesOf({ A: 5, B: 2 }));
  expect([body.code, body.detail]).toEqual(['insufficient_stock', expect.not.stringContaining('moveOrders')]);
  expect(await api.stock('A')).toMatchObject({ available: 5, incoming: 0 });
});

test('a lot in transit is recalled, renamed and merged with the rest', async () => {
  await lots('AMOX', [
    ['L1', '2033-01', 5],
    ['L2', '2033-01', 5],
  ]);
  const transfer = await ok(send(['L1', 'L2'].map((lot) => ({ sku: 'AMOX', lot, quantity: 3 }))));
  expect(await ok(api.patch('/v1/items/AMOX/lots/L1', { status: 'recalled' }))).toMatchObject({ onHand: 5 });
  await ok(api.post('/v1/items/AMOX/lots/L2/rename', { to: 'L1', merge: true }));
  await ok(api.post('/v1/items/AMOX/lots/L1/rename', { to: 'L9' }));
  await ok(api.post('/v1/items/AMOX/rename', { to: 'AMX' }));

  expect((await ok(receive(transfer, { sku: 'AMX', lot: 'L9', delta: 4 }))).lines).toEqual([
    { sku: 'AMX', lot: 'L9', quantity: 3, received: 3 },
    { sku: 'AMX', lot: 'L9', quantity: 3, received: 1 },
  ]);
  await ok(receive(transfer));
  expect([await places('AMX'), (await api.stock('AMX')).available]).toEqual([['main/L9 4', 'north/L9 6'], 0]);
});

test('a serial number that is sold while booked in transit is no longer due', async () => {
  await lots('PHONE', [['S1', null, 1]], { tracking: 'serial' });
  await api.item('CASE', {}, 1);
  const line = { sku: 'PHONE', lot: 'S1', quantity: 1 };
  const transfer = await ok(send([line, { sku: 'CASE', quantity: 1 }]));
  await ok(api.post('/v1/sales', { location: 'north', lines: [line] }));
  expect((await ok(receive(transfer))).lines.map((it) => it.received)).toEqual([1, 1]);
  expect(await api.stock('PHONE')).toMatchObject({ onHand: 0, incoming: 0 });
});

test('nothing but a transfer reaches the place of goods in transit', async () => {
  await api.item('PEN', {}, 9);
  await ok(send(linesOf({ PEN: 4 })));
  const location = '(transit)';
  for (const attempt of [
    api.adjust('lost', { sku: 'PEN', location, delta: -1 }),
    api.post('/v1/stock/transfers', { from: location, to: 'main', lines: linesOf({ PEN: 1 }) }),
    api.reserve({ PEN: 1 }, { locations: [location] }),
    api.put(`/v1/locations/${location}`, { sellable: true }),
  ])
    expect(await verdict(attempt)).toBe('409 invalid_state');
  expect((await ok(api.get('/v1/locations'))).data.map((it) => it.code)).not.toContain(location);

  const file = await ok(api.get('/v1/exports/stock.csv'));
  expect(file).toMatch(/PEN,,\(transit\),,,4/);
  const check = await ok(
    api.post('/v1/imports?mode=set&missing=zero&dryRun=true', file, { 'content-type': 'text/csv' }),
  );
  expect([check.problems, check.notes.map((it) => it.code)]).toEqual([[], ['in_transit']]);
});

test('a confined client sees and receives what comes to it, and cannot send it back', async () => {
  await ok(api.put('/v1/clients/branch', { locations: ['north'] }));
  const branch = await api.as('warehouse', 'branch');
  await api.item('INK', {}, 5);
  const [transfer, delivery] = [await ok(send(linesOf({ INK: 3 }))), await ok(add(linesOf({ INK: 9 })))];

  expect((await ok(branch.get('/v1/incoming?sku=INK'))).data).toEqual([transfer]);
  expect((await branch.stock('INK')).incoming).toBe(3);
  expect(await verdict(branch.get(`/v1/incoming/${delivery.id}`))).toBe('404 not_found');
  for (const path of [`${delivery.id}/receive`, `${delivery.id}/cancel`, `${transfer.id}/cancel`])
    expect(await verdict(branch.post(`/v1/incoming/${path}`))).toBe('403 forbidden');
  await ok(branch.post(`/v1/incoming/${transfer.id}/receive`));
  expect(picks(await api.hold({ INK: 3 }, { locations: ['north'] }))).toEqual(['north 3']);
});

test('the list is filtered, and a page ends early once it has 5,000 lines', async () => {
  await api.item('TAG', { tracking: 'serial' });
  const serials = Array.from({ length: 2_600 }, (_, at) => ({ sku: 'TAG', lot: `T${at}`, quantity: 1 }));
  const made = [];
  for (const reference of ['big-1', 'big-2', 'big-3']) made.push(await ok(add(serials, { reference })));
  await ok(cancel(made[1]));
  const list = async (query: string) => {
    const { data, nextCursor } = await ok(api.get(`/v1/incoming?${query}`));
    return [data.map((it) => it.reference), nextCursor];
  };

  const [first, cursor] = await list('sku=TAG');
  expect(first).toEqual(['big-3', 'big-2']);
  expect(await list(`sku=TAG&cursor=${cursor}`)).toEqual([['big-1'], null]);
  expect(await list('sku=TAG&status=cancelled&location=main')).toEqual([['big-2'], null]);
  expect(await list('reference=big-1&location=north')).toEqual([[], null]);
});

test('the audit holds what is in transit and due against the transfers', async () => {
  await api.item('CUP', {}, 5);
  const { id } = await ok(send(linesOf({ CUP: 3 })));
  const setDue = (due: number) =>
    db.query(`UPDATE stockhold.incoming_lines SET due = ${due} WHERE incoming_id = '${id}'`);
  await setDue(2);
  const { problems } = await api.audit();
  await setDue(3);
  expect(problems).toMatchObject([
    { sku: 'CUP', location: '(transit)', counter: 'onHand', recorded: 3, expected: 2, against: 'incoming' },
    { sku: 'CUP', counter: 'incoming', recorded: 3, expected: 2 },
  ]);
});
