import { Engine } from '../../src/engine/engine.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { readReservation } from '../../src/inventory/commands/read-reservations.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { openShop } from '../api/fixtures.js';
import { lockItem } from '../faults/item-lock.js';
import { eventually } from '../support/service.js';

const { api, app, db } = await openShop();
const engine = app.get(Engine);
const times = <T>(length: number, make: (at: number) => T) => Array.from({ length }, (_, at) => make(at));
const PARTS = times(600, (at) => `P${at}`);
const cartOf = (skus: string[], quantity = 1) =>
  reserve({ lines: skus.map((sku) => ({ sku, quantity })) }, 600);

/** Sends the commands in one moment. Gives their results, and for each lane the commands and movements of its batches. */
async function together(commands) {
  const batches: Record<string, [commands: number, movements: number][]> = {};
  const note = ({ lane, outcomes, books }) =>
    (batches[lane] ??= []).push([outcomes.length, books.movements.length]);
  engine.on('batch', note);
  const results = await Promise.all(commands.map((command) => engine.result(command)));
  engine.off('batch', note);
  return { results, batches };
}
const confirming = (holds) => holds.map(({ id }) => confirm({ id }));

beforeAll(async () => {
  await together(PARTS.map((sku) => putItem(sku, {}, undefined)));
  await api.receive(...PARTS.map((sku) => ({ sku, delta: 1_000 })));
  await api.item('PLAIN', {}, 100_000);
  await api.item('SERIAL', { tracking: 'serial' });
  await api.item('LOTS', { tracking: 'lot' });
  for (const sku of ['SERIAL', 'LOTS'])
    await api.receive(...times(1_800, (at) => ({ sku, lot: `N${at}`, expiresOn: null, delta: 1 })));
  for (let at = 0; at < 6; at++) {
    const components = PARTS.slice(at * 100, at * 100 + 100).map((sku) => ({ sku, quantity: 1 }));
    await api.item(`KIT${at}`, { components });
  }
}, 120_000);

test.each([
  ['600 lines', () => cartOf(PARTS)],
  ['six kits of 100 parts', () => cartOf(times(6, (at) => `KIT${at}`))],
  ['600 serial numbers', () => cartOf(['SERIAL'], 600)],
  ['one line from 600 lots', () => cartOf(['LOTS'], 600)],
])('orders of %s are held and confirmed beside checkout, not in it', async (_, large) => {
  const expected = { checkout: [[1, 1]], backoffice: times(3, () => [1, 600]) };
  const held = await together([...times(3, large), cartOf(['PLAIN'])]);
  expect(held.batches.checkout).toEqual(expected.checkout);
  expect(held.batches.backoffice).toEqual(expected.backoffice);
  expect((await together(confirming(held.results))).batches).toEqual(expected);
});

test('many units of a plain item weigh one row', async () => {
  const held = await together(times(3, () => cartOf(['PLAIN'], 5_000)));
  expect(held.batches).toEqual({ checkout: [[3, 3]] });
  expect((await together(confirming(held.results))).batches).toEqual({ checkout: [[3, 3]] });
});

test('middling orders are confirmed and read 1,000 rows at a time', async () => {
  const { results } = await together(times(12, () => cartOf(PARTS.slice(0, 250))));
  expect((await together(confirming(results))).batches).toEqual({ checkout: times(3, () => [4, 1_000]) });
  const reads = results.map(({ id }) => readReservation({ id }));
  expect((await together(reads)).batches).toEqual({ read: times(3, () => [4, 0]) });
});

test('checkout weighs a large order without asking for its locks', async () => {
  const { results } = await together([cartOf(PARTS)]);
  const lock = await lockItem(db, 'P0');
  const payment = together(confirming(results));
  await eventually(() => expect(engine.lanes.backoffice.blocked.parked.length).toBe(1));
  expect(engine.lanes.checkout.blocked.hasItems).toBe(false);
  await lock.end();
  await payment;
  expect(await api.audit()).toMatchObject({ ok: true });
});
