import Papa from 'papaparse';
import { readHead } from '../../src/store/changes.js';
import { Database } from '../../src/platform/database/database.js';
import { unguardText } from '../../src/platform/spreadsheet-text.js';
import { noteSpans, SPAN } from '../../src/store/ledger-spans.js';
import { Random } from '../faults/random.js';
import { linesOf, ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { DAY, openShop, verdict } from './fixtures.js';

const { api, app, db, lots } = await openShop();

const now = async () => (await db.query('SELECT stockhold.clock() AS at'))[0].at.toISOString();
/** An instant between all that has been recorded and all that will be. */
async function later(seconds = 60) {
  await db.advance(seconds);
  const instant = await now();
  await db.advance(1);
  return instant;
}

const file = (path: string): Promise<string> => ok(api.get(`/v1/exports/${path}`));
const records = async (path: string) =>
  Papa.parse<any>(await file(path), { header: true, skipEmptyLines: true, transform: unguardText }).data;

async function all(path: string, limit = 1_000) {
  const rows = [];
  for (let cursor = ''; cursor !== null;) {
    const page = await ok(api.get(`${path}&limit=${limit}&cursor=${cursor}`));
    rows.push(...page.data);
    cursor = page.nextCursor;
  }
  return rows;
}

const nonZero = (changes: object) => Object.fromEntries(Object.entries(changes).filter(([, units]) => units));

/** Makes the next movements fall in a span of their own, and notes those before it. */
async function closeSpan() {
  await db.query(`SELECT setval('stockhold.movement_ids', nextval('stockhold.movement_ids') + ${SPAN})`);
  const { manager } = app.get(Database);
  await noteSpans(manager, (await readHead(manager)).movement + SPAN);
}

beforeAll(() => ok(api.put('/v1/locations/shop', {})));

test('sums a period up by cause, as a list and as a file', async () => {
  await api.item('=MUG', {}, 100);
  const from = await later();
  await api.receive({ sku: '=MUG', delta: 20 });
  const order = await api.paid({ '=MUG': 7 });
  await ok(api.act(order, 'fulfill'));
  await ok(api.act(order, 'returns', { lines: linesOf({ '=MUG': 2 }) }));
  await ok(api.adjust('damaged', { sku: '=MUG', delta: -3 }));
  await ok(api.post('/v1/stock/transfers', { from: 'main', to: 'shop', lines: linesOf({ '=MUG': 10 }) }));
  await ok(api.adjust('counted', { sku: '=MUG', location: 'shop', setTo: 9, expected: 10 }));
  await api.hold({ '=MUG': 5 });
  const period = `from=${from}&to=${await later()}`;
  await api.receive({ sku: '=MUG', delta: 1_000 });

  const summary = async (filter = '') =>
    (await all(`/v1/movements/summary?${period}${filter}`)).map((it) => ({
      ...it,
      changes: nonZero(it.changes),
    }));
  expect(await summary()).toEqual([
    {
      sku: '=MUG',
      opening: 100,
      changes: { received: 20, shipped: -7, returned: 2, damaged: -3, counted: -1 },
      closing: 111,
    },
  ]);
  expect(await summary('&location=shop&sku=%3DMUG')).toEqual([
    { sku: '=MUG', opening: 0, changes: { transferred: 10, counted: -1 }, closing: 9 },
  ]);
  expect(await summary('&location=mars')).toEqual([]);
  expect(await file(`summary.csv?${period}`)).toBe(
    'sku,opening,received,shipped,returned,transferred,counted,damaged,expired,lost,found,correction,closing\n' +
      "'=MUG,100,20,-7,2,0,-1,-3,0,0,0,0,111\n",
  );
});

test('a movement belongs to the period that starts at its instant, not to the one that ends there', async () => {
  await api.item('EDGE', {}, 4);
  const [{ createdAt }] = await all('/v1/movements?sku=EDGE');
  await later();
  expect(await all(`/v1/movements?sku=EDGE&from=${createdAt}`)).toHaveLength(1);
  expect(await all(`/v1/movements?sku=EDGE&to=${createdAt}`)).toEqual([]);
  expect(await all(`/v1/movements/summary?sku=EDGE&from=${createdAt}`)).toMatchObject([
    { opening: 0, closing: 4 },
  ]);
  expect(await file(`stock.csv?asOf=${createdAt}`)).not.toContain('EDGE');
});

test('the past goes by the names of today, and merged lots are one', async () => {
  await lots('PILL', [
    ['A1', '2040-01-31', 5],
    ['B2', '2040-01-31', 2],
  ]);
  const asOf = await later();
  await ok(api.post('/v1/items/PILL/lots/B2/rename', { to: 'A1', merge: true }));
  await ok(api.post('/v1/items/PILL/rename', { to: 'TABLET' }));
  expect(await file(`stock.csv?asOf=${asOf}`)).toContain(`\nTABLET,,main,A1,2040-01-31,7,${asOf},active\n`);
});

test('refuses a period that ends before it starts, and stock in the future', async () => {
  const [early, late] = ['2031-01-01T00:00:00Z', '2099-01-01T00:00:00Z'];
  for (const path of ['movements', 'movements/summary', 'exports/movements.csv', 'exports/summary.csv'])
    expect(await verdict(api.get(`/v1/${path}?from=${late}&to=${early}`))).toBe('400 invalid_request');
  expect((await api.get(`/v1/exports/stock.csv?asOf=${late}`)).body.detail).toMatch(/asOf.*future/);
  expect(await verdict(api.get('/v1/exports/stock.csv?asOf=2031-01-01'))).toBe('400 invalid_request');
});

test('a period waits for what was recorded in it and has not committed yet', async () => {
  await api.item('FLIGHT', {}, 10);
  const order = await api.paid({ FLIGHT: 3 });
  const before = await later();
  const blocker = await db.connect();
  await blocker.query('BEGIN; SELECT FROM stockhold.event_counter FOR UPDATE');
  const shipping = api.act(order, 'fulfill');
  const sessions = (where: string) =>
    db.query(
      `SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND ${where}`,
    );
  await eventually(async () => expect(await sessions(`wait_event_type = 'Lock'`)).toHaveLength(1));
  const to = new Date(Date.parse(await now()) + 1).toISOString();

  const closing = async (end: string) => (await all(`/v1/movements/summary?sku=FLIGHT&to=${end}`))[0].closing;
  const reports = Promise.all([
    closing(to),
    file(`stock.csv?asOf=${to}`),
    all(`/v1/movements?sku=FLIGHT&to=${to}`),
  ]);
  expect(await closing(before)).toBe(10);
  await blocker.end();
  await ok(shipping);
  const [units, stock, [newest]] = await reports;
  expect([units, newest.kind]).toEqual([7, 'fulfilled']);
  expect(stock).toContain('\nFLIGHT,,main,,,7,');
});

test('finds movements by time, kind, client and reference, in noted spans and after them', async () => {
  const dock = await api.as('warehouse', 'dock');
  await api.item('BOX');
  const from = await later();
  await ok(
    dock.post('/v1/stock/adjustments', {
      reason: 'received',
      reference: 'PO-1',
      lines: [{ sku: 'BOX', delta: 9 }],
    }),
  );
  await closeSpan();
  const order = await api.paid({ BOX: 2 }, { reference: 'order-1' });
  await closeSpan();
  const to = await later();
  await ok(dock.act(order, 'fulfill', { reference: 'parcel-1' }));

  async function found(filters: string) {
    const listed = await all(`/v1/movements?${filters}`, 1);
    expect((await records(`movements.csv?${filters}`)).map(({ id }) => Number(id))).toEqual(
      listed.map(({ id }) => id),
    );
    return listed.map(({ kind, reference }) => `${kind} ${reference}`);
  }
  const [received, held, confirmed, shipped] = [
    'adjusted PO-1',
    'held order-1',
    'confirmed order-1',
    'fulfilled parcel-1',
  ];
  expect(await found(`from=${from}`)).toEqual([shipped, confirmed, held, received]);
  expect(await found(`from=${from}&to=${to}`)).toEqual([confirmed, held, received]);
  expect(await found('client=dock')).toEqual([shipped, received]);
  expect(await found('client=nobody')).toEqual([]);
  expect(await found('sku=BOX&kind=held')).toEqual([held]);
  expect(await found('reference=order-1')).toEqual([shipped, confirmed, held]);
  expect(await found(`reference=order-1&to=${to}&kind=held`)).toEqual([held]);
  expect(await found('reference=parcel-1')).toEqual([shipped]);
  expect(await found(`reference=parcel-1&reservationId=${order.id}`)).toEqual([shipped]);
  expect(await found('reference=PO-1&location=main')).toEqual([received]);
  expect(await records('movements.csv?reference=parcel-1')).toMatchObject([{ order_reference: 'order-1' }]);
});

test('a count that agrees leaves a row', async () => {
  await api.item('SAME', {}, 6);
  await ok(api.adjust('counted', { sku: 'SAME', setTo: 6, expected: 6 }));
  expect(await all('/v1/movements?sku=SAME&kind=counted')).toMatchObject([{ delta: 0, reason: 'counted' }]);
});

test('for any two instants, opening plus changes is closing and the stock as of each, and stays so', async () => {
  const random = new Random('month end');
  const skus = ['R1', 'R2', 'R3'];
  for (const sku of skus) await api.item(sku, {}, 30);
  await lots('RL', [['L0', null, 30]]);
  const orders = [await api.paid({ R1: 1 })];
  const place = () => random.pick(['main', 'shop']);
  const line = () =>
    random.percent(30) ? { sku: 'RL', lot: `L${random.int(0, 2)}` } : { sku: random.pick(skus) };
  const commands = [
    () => api.adjust('received', { ...line(), location: place(), delta: random.int(1, 9) }),
    () => api.adjust(random.pick(['lost', 'damaged']), { ...line(), location: place(), delta: -1 }),
    () => api.adjust('counted', { ...line(), location: place(), setTo: random.int(0, 30), expected: null }),
    () =>
      api.post('/v1/stock/transfers', { from: place(), to: place(), lines: [{ ...line(), quantity: 2 }] }),
    async () => {
      const { status, body } = await api.reserve({ [random.pick(skus)]: 2 }, { paid: true });
      if (status === 201) orders.push(body);
    },
    () => api.act(orders.at(-1), 'fulfill'),
    () => api.act(random.pick(orders), 'unfulfill'),
    () => api.act(random.pick(orders), 'returns', { lines: linesOf({ [random.pick(skus)]: 1 }) }),
    () => api.item(`NEW-${random.int(0, 99)}`, {}, 1),
  ];

  const totals = (rows: any[], figure: string) => {
    const sums = {};
    for (const row of rows) sums[row.sku] = (sums[row.sku] ?? 0) + Number(row[figure]);
    return nonZero(sums);
  };
  const instants = [await later()];
  const closed = new Map<string, string>();
  for (let step = 0; step < 8; step++) {
    const burst = () => Promise.all(Array.from({ length: 8 }, () => random.pick(commands)()));
    // In the midst of commands, and read at once.
    const busy = Promise.all([burst(), burst().then(burst)]);
    await random.pick(commands)();
    const to = await now();
    for (const path of [`summary.csv?from=${instants.at(-1)}&to=${to}`, `stock.csv?asOf=${to}`])
      closed.set(path, await file(path));
    await busy;
    const truth = totals(await records('stock.csv'), 'on_hand');
    instants.push(to, await later(DAY));
    expect(totals(await records(`stock.csv?asOf=${instants.at(-1)}`), 'on_hand')).toEqual(truth);
    if (random.percent(50)) await closeSpan();
  }

  for (const [path, text] of closed) expect(await file(path)).toBe(text);
  for (let pair = 0; pair < 12; pair++) {
    const [from, to] = [random.pick(instants), random.pick(instants)].sort();
    const where = random.pick(['', '&location=main', '&location=shop']);
    const summary = await all(`/v1/movements/summary?from=${from}&to=${to}${where}`, 7);
    for (const { opening, changes, closing } of summary)
      expect(Object.values<number>(changes).reduce((a, b) => a + b, opening)).toBe(closing);
    expect(totals(summary, 'opening')).toEqual(
      totals(await records(`stock.csv?asOf=${from}${where}`), 'on_hand'),
    );
    expect(totals(summary, 'closing')).toEqual(
      totals(await records(`stock.csv?asOf=${to}${where}`), 'on_hand'),
    );
    expect(totals(summary, 'closing')).toEqual(totals(await all(`/v1/movements?to=${to}${where}`), 'delta'));
  }
});
