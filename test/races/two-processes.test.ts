import { tally, times, verdict, verdictOf } from '../api/fixtures.js';
import { Api, linesOf, ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { DROP_OVERSALE_GUARDS, ITEM_LOCKS } from '../support/tables.js';
import { closeGate, inParallel, type Pair, twoProcesses } from './fixtures.js';
import { trade, unitsBySku } from './invoices.js';

let pair: Pair;
let one: Api, two: Api;
const either = (index: number) => pair.apis[index % 2];
beforeAll(async () => {
  pair = await twoProcesses('all');
  [one, two] = pair.apis;
});
afterAll(() => pair.stop());
afterEach(async () => expect(await one.audit()).toEqual({ ok: true, problems: [] }));

/** The gate makes certain that both processes are in mid-batch at once. */
async function flashSale({ apis, db }: Pair, units: number, buyers: number) {
  const sku = `SALE-${units}`;
  await apis[0].item(sku, {}, units);
  const gate = await closeGate(db);
  const buy = (index: number) => apis[index % 2].reserve({ [sku]: 1 });
  const first = times(2, buy);
  await gate.waiting(2);
  const rest = times(buyers - 2, buy);
  await gate.open();
  return tally([...(await first), ...(await rest)]);
}

test.each([
  [50, 400],
  [1, 20],
])('%i units are sold exactly once to %i buyers', async (units, buyers) => {
  expect(await flashSale(pair, units, buyers)).toEqual({
    201: units,
    '409 insufficient_stock': buyers - units,
  });
  expect(await one.stock(`SALE-${units}`)).toMatchObject({ held: units, available: 0 });
});

test("the same sale oversells without the lock and the database's own guards", async () => {
  const unlocked = await twoProcesses('api', ITEM_LOCKS);
  try {
    await unlocked.db.query(DROP_OVERSALE_GUARDS);
    expect((await flashSale(unlocked, 50, 400))[201]).toBeGreaterThan(50);
    expect(await unlocked.apis[0].audit()).toMatchObject({ ok: false });
  } finally {
    await unlocked.stop();
  }
});

test('invoices replayed in parallel against short stock leave every balance exact', async () => {
  const all = (await trade()).sales;
  const demand = [...unitsBySku(all.flat())];
  const stock = new Map(demand.map(([sku, units]) => [sku, Math.ceil(units * 0.7)]));
  await inParallel(demand, ([sku], index) => either(index).item(sku));
  await one.receive(...[...stock].map(([sku, delta]) => ({ sku, delta })));

  const answers = await inParallel(all, (lines, index) => either(index).post('/v1/reservations', { lines }));
  expect(Object.keys(tally(answers))).toEqual(['201', '409 insufficient_stock']);
  const sold = unitsBySku(all.filter((_, index) => answers[index].status === 201).flat());
  const left = (sku: string) => stock.get(sku) - (sold.get(sku) ?? 0);
  await inParallel([...stock], async ([sku, onHand], index) => {
    expect(await either(index).stock(sku)).toMatchObject({
      sku,
      onHand,
      held: sold.get(sku) ?? 0,
      available: left(sku),
    });
  });
  // Stock only fell, so an invoice that was rightly refused still does not fit.
  const refused = all.filter((_, index) => answers[index].status !== 201);
  expect(
    refused.filter((lines) => [...unitsBySku(lines)].every(([sku, units]) => units <= left(sku))),
  ).toEqual([]);
  if (process.env.ORDERS_FILE) console.log({ skus: stock.size, lines: all.flat().length, ...tally(answers) });
}, 180_000);

test('carts that name items in opposite orders all succeed while their holds expire', async () => {
  await Promise.all(['X', 'Y'].map((sku) => one.item(sku, {}, 1e6)));
  const buy = (index: number) =>
    either(index >> 1).reserve(index % 2 ? { X: 1, Y: 1 } : { Y: 1, X: 1 }, { ttlSeconds: 1 });
  const answers = [];
  await eventually(async () => {
    answers.push(...(await times(20, buy)));
    expect((await pair.db.events('reservation.expired')).length).toBeGreaterThan(40);
  });
  expect(tally(answers)).toEqual({ 201: answers.length });
});

test('items made in parallel get consecutive codes', async () => {
  const items = await times(40, (index) => ok(either(index).post('/v1/items', {})));
  expect(items.map((it) => it.sku).sort()).toEqual(
    await times(40, (index) => `PRD-${`${index + 1}`.padStart(4, '0')}`),
  );
});

test('one of many gets a lease, and one who waits in another process gets it next', async () => {
  await one.item('LEASED');
  const path = '/v1/items/LEASED/lease';
  const answers = await times(10, (index) => either(index).put(path));
  expect(tally(answers)).toEqual({ 200: 1, '409 item_leased': 9 });
  const { token } = answers.find((it) => verdictOf(it) === '200').body;
  const patient = two.put(path, { waitSeconds: 50, owner: 'next' });
  expect(await verdict(two.put(path, { waitSeconds: 1 }))).toBe('409 item_leased');
  await ok(one.delete(path, { 'lease-token': token }));
  expect(await ok(patient)).toMatchObject({ owner: 'next' });
  expect(await verdict(one.put('/v1/items/LEASED', {}, { 'lease-token': token }))).toBe('409 item_leased');
});

test('a revoked key stops at once where it was revoked, and within 5 s elsewhere', async () => {
  const { id, secret } = await ok(one.post('/v1/keys', { client: 'gone', scope: 'read' }));
  const look = ({ url }: Api) =>
    verdict(new Api(url, secret).post('/v1/availability', { lines: linesOf({ 'SALE-1': 1 }) }));
  await one.item('SALE-1');
  expect([await look(one), await look(two)]).toEqual(['200', '200']);
  await ok(one.delete(`/v1/keys/${id}`));
  const revokedAt = Date.now();
  expect(await look(one)).toBe('401 unauthorized');
  // Judged by when the last accepted request was sent, so that a slow machine cannot fail it.
  let lastAccepted = revokedAt;
  await eventually(async () => {
    const [sentAt, answer] = [Date.now(), await look(two)];
    if (answer === '200') lastAccepted = sentAt;
    expect(answer).toBe('401 unauthorized');
  });
  expect(lastAccepted - revokedAt).toBeLessThan(5_000);
});
