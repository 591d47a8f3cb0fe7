import { editLot } from '../../src/inventory/commands/edit-lot.js';
import { fulfill } from '../../src/inventory/commands/fulfill.js';
import { release } from '../../src/inventory/commands/release.js';
import { returnGoods } from '../../src/inventory/commands/return.js';
import { transfer } from '../../src/inventory/commands/transfer.js';
import { unfulfill } from '../../src/inventory/commands/unfulfill.js';
import { correct, hold, item, linesOf, order, paid, receive, stock, table, WAREHOUSE } from './table.js';

const serials = (...dates: string[]) =>
  item(
    'PEN',
    { tracking: 'serial' },
    dates.map((expiresOn, at) => ({ lot: `S${at + 1}`, expiresOn, delta: 1 })),
  );
const pen = (lot: string) => [{ sku: 'PEN', lot, quantity: 1 }];
const has = (name: string, ...allocations: object[]) => order(name, { lines: [{ allocations }] });
const [SOON, LATE] = ['2031-04-01', '2033-01-01'];

table("a picker ships another order's serial number, and that order gets theirs before anyone who waits", [
  item('PEN', { tracking: 'serial', backorderLimit: 1 }),
  serials(LATE, LATE),
  paid('first', { PEN: 1 }),
  { do: hold({ PEN: 1 }), as: 'cart' },
  paid('waiting', { PEN: 1 }),
  {
    do: ({ first }) => fulfill(first, pen('S2')),
    events: ['reservation.fulfilled', 'reservation.reallocated'],
  },
  has('first', { lot: 'S2', fulfilled: 1 }),
  has('cart', { lot: 'S1' }),
]);

table('a swap is refused only if another paid order would be left short', [
  serials(SOON, LATE),
  paid('order', { PEN: 1 }),
  paid('fussy', { PEN: 1 }, { minShelfLifeDays: 90 }),
  {
    do: ({ order }) => fulfill(order, pen('S2')),
    refused: 'insufficient_stock',
    gives: { shortages: [{ lot: 'S2', available: 0, unavailable: { committed: 1 } }] },
  },
  { do: receive({ sku: 'PEN', lot: 'S3', expiresOn: LATE, delta: 1 }) },
  { do: hold({ PEN: 1 }, { minShelfLifeDays: 90 }), as: 'cart' },
  { do: ({ order }) => fulfill(order, pen('S2')) },
  has('fussy', { lot: 'S3' }),
  order('cart', { lines: [{ shortfall: 1 }] }),
]);

table('of the orders on a lot, one that can take the exchange is moved', [
  item('MED', { tracking: 'lot' }, [
    { lot: 'OLD', expiresOn: SOON, delta: 1 },
    { lot: 'NEW', expiresOn: LATE, delta: 2 },
  ]),
  paid('order', { MED: 1 }),
  paid('easy', { MED: 1 }),
  paid('fussy', { MED: 1 }, { minShelfLifeDays: 90 }),
  { do: ({ order }) => fulfill(order, [{ sku: 'MED', lot: 'NEW', quantity: 1 }]) },
  has('easy', { lot: 'OLD' }),
  has('fussy', { lot: 'NEW' }),
]);

table('a shipment is undone up to what has not come back', [
  item('A', {}, 5),
  paid('order', { A: 4 }),
  { do: ({ order }) => unfulfill(order), refused: 'invalid_state' },
  { do: ({ order }) => fulfill(order) },
  { do: ({ order }) => returnGoods(order, { lines: linesOf({ A: 1 }) }) },
  { do: ({ order }) => unfulfill(order, linesOf({ A: 4 })), refused: 'quantity_exceeded' },
  {
    do: ({ order }) => unfulfill(order, linesOf({ A: 1 })),
    gives: { status: 'confirmed', lines: [{ fulfilled: 3 }] },
    events: ['reservation.unfulfilled'],
    movements: ['unfulfilled'],
  },
  { do: ({ order }) => unfulfill(order), after: 1, gives: { lines: [{ fulfilled: 1, returned: 1 }] } },
  { do: ({ order }) => unfulfill(order), movements: [] },
  stock('A', { onHand: 5, committed: 3 }),
]);

table('what was counted since it shipped is not added again', [
  item('A', {}, 5),
  paid('order', { A: 3 }),
  { do: ({ order }) => fulfill(order, linesOf({ A: 2 })) },
  { do: correct({ sku: 'A', setTo: 5, expected: 3 }), after: 60 },
  { do: ({ order }) => fulfill(order), after: 60 },
  { do: ({ order }) => unfulfill(order, linesOf({ A: 1 })), after: 60, movements: ['unfulfilled'] },
  { do: ({ order }) => unfulfill(order), after: 60, movements: ['unfulfilled', 'adjusted'] },
  stock('A', { onHand: 5, committed: 3 }),
]);

table('a count that was taken before the shipment was undone, and sent after, stands', [
  item('A', {}, 5),
  paid('order', { A: 2 }),
  { do: ({ order }) => fulfill(order) },
  { do: ({ order }) => unfulfill(order), after: 120 },
  { do: correct({ sku: 'A', setTo: 5, asOf: Date.parse('2031-03-01T09:01:00Z') }), after: 1 },
  stock('A', { onHand: 5 }),
]);

table('units that come back to a recalled lot are replaced', [
  serials(LATE, LATE),
  paid('order', { PEN: 1 }),
  { do: ({ order }) => fulfill(order, pen('S1')) },
  { do: editLot('PEN', 'S1', { status: 'recalled' }, WAREHOUSE) },
  { do: ({ order }) => unfulfill(order) },
  has('order', { lot: 'S2', fulfilled: 0 }),
  stock('PEN', { onHand: 2, committed: 1 }),
]);

table('part of a kit that was released since goes back on sale', [
  item('A', {}, 1),
  item('B', {}, 1),
  item('KIT', { components: linesOf({ A: 1, B: 1 }) }),
  paid('order', { KIT: 1 }),
  { do: ({ order }) => fulfill(order, linesOf({ A: 1 })) },
  { do: ({ order }) => release(order) },
  { do: ({ order }) => unfulfill(order), gives: { status: 'released' } },
  stock('A', { available: 1 }),
]);

table('the warehouse releases only what is missing', [
  item('A', {}, 3),
  paid('order', { A: 3 }),
  { do: correct({ sku: 'A', delta: -2 }) },
  { do: ({ order }) => release(order, undefined, { missingOnly: true }), refused: 'forbidden' },
  { do: ({ order }) => release(order, linesOf({ A: 3 }), { missingOnly: true }), refused: 'forbidden' },
  { do: ({ order }) => release(order, linesOf({ A: 1 }), { missingOnly: true }), movements: [] },
  { do: ({ order }) => fulfill(order, linesOf({ A: 1 })) },
  { do: ({ order }) => release(order, undefined, { missingOnly: true }), gives: { status: 'fulfilled' } },
]);

const carry = (to: string, quantity: number, moveOrders?: boolean) =>
  transfer({ from: 'main', to, lines: linesOf({ A: quantity }), moveOrders });

table('orders go with their units where their terms allow', [
  item('A', {}, 3),
  paid('free', { A: 1 }),
  paid('bound', { A: 2 }, { locations: ['main'] }),
  {
    do: carry('north', 1),
    refused: 'insufficient_stock',
    gives: { detail: expect.stringContaining('moveOrders') },
  },
  { do: carry('north', 4, true), refused: 'insufficient_stock', gives: { shortages: [{ available: 3 }] } },
  { do: carry('north', 1, true) },
  has('free', { location: 'north' }),
  { do: carry('north', 1, true) },
  order('bound', { lines: [{ shortfall: 1 }] }),
]);

table('units that go to quarantine are replaced from free stock', [
  item('A', {}, [{ delta: 2 }, { delta: 50, location: 'north' }]),
  { do: hold({ A: 2 }), as: 'cart' },
  { do: carry('quarantine', 2, true), events: ['stock.adjusted', 'reservation.reallocated'] },
  has('cart', { location: 'north', quantity: 2 }),
]);
