import { picks, tally, times, verdictOf } from '../api/fixtures.js';
import { type Api, linesOf, ok, type Response } from '../support/api.js';
import { closeGate, inParallel, LOCK_TIME_OUT, overlap, type Pair, twoProcesses } from './fixtures.js';
import { trade, unitsBySku } from './invoices.js';

let pair: Pair;
let one: Api, two: Api;
const either = (index: number) => pair.apis[index % 2];
beforeAll(async () => {
  pair = await twoProcesses('api', LOCK_TIME_OUT);
  [one, two] = pair.apis;
});
afterAll(() => pair.stop());
afterEach(async () => expect(await one.audit()).toEqual({ ok: true, problems: [] }));

type Call = (api: Api) => Promise<Response>;

/** Both are in mid-batch at once, in different processes, and the one named comes first. */
async function race(first: 'a' | 'b', a: Call, b: Call) {
  const calls = [() => a(one), () => b(two)];
  const answers = await (first === 'a'
    ? overlap(pair.db, calls[0], calls[1])
    : overlap(pair.db, calls[1], calls[0]).then((it) => it.toReversed()));
  return answers.map(verdictOf);
}

const trace = async (sku: string, lot: string) =>
  (await ok(one.get(`/v1/items/${sku}/lots/${lot}/trace`))).data.map((it) => [
    it.reservationId,
    it.quantity,
    it.fulfilled,
  ]);

async function stocked(sku: string, tracking: string, lots: Record<string, number>) {
  await one.item(sku, { tracking });
  await one.receive(...Object.entries(lots).map(([lot, delta]) => ({ sku, lot, delta, expiresOn: null })));
}

describe.each(['a', 'b'] as const)('with %s first', (first) => {
  test("two pickers ship each other's serial numbers", async () => {
    const sku = `PEN-${first}`;
    await stocked(sku, 'serial', { S1: 1, S2: 1 });
    const [x, y] = [await one.paid({ [sku]: 1 }), await one.paid({ [sku]: 1 })];
    const ship = (order, lot: string) => (api: Api) =>
      api.act(order, 'fulfill', { lines: [{ sku, lot, quantity: 1 }] });

    expect([picks(x), picks(y)]).toEqual([['main/S1 1'], ['main/S2 1']]);
    expect(await race(first, ship(x, 'S2'), ship(y, 'S1'))).toEqual(['200', '200']);
    expect([await trace(sku, 'S1'), await trace(sku, 'S2')]).toEqual([[[y.id, 1, 1]], [[x.id, 1, 1]]]);
    expect(await one.stock(sku)).toMatchObject({ onHand: 0, committed: 0, shortfall: 0 });
  });

  test('an amendment meets the shipment of the version before it', async () => {
    const sku = `MUG-${first}`;
    await one.item(sku, {}, 5);
    const order = await one.paid({ [sku]: 3 });
    const answers = await race(
      first,
      (api) => api.act(order, 'amend', { lines: linesOf({ [sku]: 1 }) }),
      (api) => api.act(order, 'fulfill', { expectedVersion: order.version }),
    );

    expect([answers, await one.stock(sku)]).toMatchObject(
      first === 'a'
        ? [['200', '409 stale_version'], { onHand: 5, committed: 1 }]
        : [['409 invalid_state', '200'], { onHand: 2, committed: 0 }],
    );
  });

  test('a till and a checkout want the last unit', async () => {
    const sku = `LAST-${first}`;
    await one.item(sku, {}, 1);
    const answers = await race(
      first,
      (api) => api.post('/v1/sales', { location: 'main', lines: linesOf({ [sku]: 1 }) }),
      (api) => api.reserve({ [sku]: 1 }),
    );

    expect([answers, await one.stock(sku)]).toMatchObject([
      ['201', first === 'a' ? '409 insufficient_stock' : '201'],
      { onHand: 0, held: 0, shortfall: first === 'a' ? 0 : 1 },
    ]);
  });

  test.each(['TYPO', 'RIGHT'])('a merge meets the recall of lot %s', async (recalled) => {
    const sku = `AMOX-${first}-${recalled}`;
    await stocked(sku, 'lot', { TYPO: 3, RIGHT: 2, GOOD: 1 });
    const shipped = await one.paid({ [sku]: 1 });
    await ok(one.act(shipped, 'fulfill', { lines: [{ sku, lot: 'TYPO', quantity: 1 }] }));
    const open = await one.paid({ [sku]: 3 });
    const [merge, recall] = await race(
      first,
      (api) => api.post(`/v1/items/${sku}/lots/TYPO/rename`, { to: 'RIGHT', merge: true }),
      (api) => api.patch(`/v1/items/${sku}/lots/${recalled}`, { status: 'recalled' }),
    );

    // A recall of a code that is gone is told so, and never passes for done.
    const missed = first === 'a' && recalled === 'TYPO';
    expect([merge, recall]).toEqual(['200', missed ? '404 not_found' : '200']);
    expect(await one.stock(sku)).toMatchObject({ onHand: 5, shortfall: missed ? 0 : 2 });
    expect(picks(await one.reservation(open))).toEqual([missed ? 'main/RIGHT 3' : 'main/GOOD 1']);
    expect(await trace(sku, 'RIGHT')).toEqual([...(missed ? [[open.id, 3, 0]] : []), [shipped.id, 1, 1]]);
  });
});

test('50 carts of one customer get no more than the limit of 2', async () => {
  await one.item('CODEINE', { maxPerCustomer: { quantity: 2, days: 30 } }, 100);
  await one.item('COLD-KIT', { components: linesOf({ CODEINE: 1 }) });
  const buy = (index: number) =>
    either(index).reserve(
      { [index % 3 ? 'CODEINE' : 'COLD-KIT']: 1 },
      { customer: 'c-1', paid: index % 5 === 0 },
    );
  const gate = await closeGate(pair.db);
  const first = times(2, buy);
  await gate.waiting(2);
  const rest = times(48, buy);
  await gate.open();

  expect(tally([...(await first), ...(await rest)])).toEqual({ 201: 2, '422 quantity_exceeded': 48 });
  expect((await one.stock('CODEINE')).available).toBe(98);
});

test('200 carts get exactly the 50 that are presold, and the goods cover the paid first, oldest first', async () => {
  await one.item('PRESOLD');
  const due = { expectedOn: '2099-01-01', presell: true, lines: linesOf({ PRESOLD: 50 }) };
  const { id } = await ok(one.post('/v1/incoming', due));
  const answers = await times(200, (index) => either(index).reserve({ PRESOLD: 1 }));
  expect(tally(answers)).toEqual({ 201: 50, '409 insufficient_stock': 150 });

  const ids = answers.flatMap(({ status, body }) => (status === 201 ? body.id : [])).sort();
  const paid = ids.slice(-10);
  await Promise.all(paid.map((id, index) => ok(either(index).act({ id }, 'confirm'))));
  await ok(two.post(`/v1/incoming/${id}/receive`, { lines: linesOf({ PRESOLD: 25 }) }));
  const { data: covered } = await ok(one.get('/v1/reservations?sku=PRESOLD&short=false&first=oldest'));
  expect(covered.map((it) => it.id)).toEqual([...ids.slice(0, 15), ...paid]);
  expect(verdictOf(await one.reserve({ PRESOLD: 1 }))).toBe('409 insufficient_stock');
});

test('cancelled lines are replayed as amendments before shipping, and as returns after it', async () => {
  const { sales, cancelled } = await trade();
  const orders = sales.map((lines, at) => ({
    lines,
    ships: at % 2 === 1,
    kept: unitsBySku(lines),
    cancellations: [] as { sku: string; quantity: number }[],
  }));
  // The file does not say whose they are, so each goes to the latest sale that has its units.
  for (const { sku, quantity, after } of cancelled) {
    const order = orders.findLast(({ kept }, at) => at < after && kept.get(sku) >= quantity);
    order?.kept.set(sku, order.kept.get(sku) - quantity);
    order?.cancellations.push({ sku, quantity });
  }
  const stock = unitsBySku(sales.flat());
  await inParallel([...stock.keys()], (sku, index) => either(index).item(sku));
  await one.receive(...[...stock].map(([sku, delta]) => ({ sku, delta })));

  const done = { amendments: 0, returns: 0 };
  await inParallel(orders, async ({ lines, ships, kept, cancellations }, index) => {
    let order = await ok(either(index).post('/v1/reservations', { lines, paid: true }));
    if (ships) order = await ok(either(index + 1).act(order, 'fulfill'));
    const wanted = unitsBySku(lines);
    for (const line of cancellations) {
      wanted.set(line.sku, wanted.get(line.sku) - line.quantity);
      const whole = linesOf(Object.fromEntries(wanted));
      order = await ok(
        either(index++).act(order, ships ? 'returns' : 'amend', { lines: ships ? [line] : whole }),
      );
      done[ships ? 'returns' : 'amendments']++;
    }
    expect(new Map(order.lines.map((it) => [it.sku, it.quantity - it.released - it.returned]))).toEqual(kept);
  });

  const keptBy = (ships: boolean) =>
    unitsBySku(orders.flatMap((it) => (it.ships === ships ? linesOf(Object.fromEntries(it.kept)) : [])));
  const [gone, committed] = [keptBy(true), keptBy(false)];
  await inParallel([...stock], async ([sku, received], index) => {
    expect(await either(index).stock(sku)).toMatchObject({
      sku,
      onHand: received - (gone.get(sku) ?? 0),
      committed: committed.get(sku) ?? 0,
    });
  });
  expect(Math.min(done.amendments, done.returns)).toBeGreaterThan(50);
  if (process.env.ORDERS_FILE) console.log({ sales: sales.length, cancelled: cancelled.length, ...done });
}, 180_000);
