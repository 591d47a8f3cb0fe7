import { editLot } from '../../src/inventory/commands/edit-lot.js';
import { fulfill } from '../../src/inventory/commands/fulfill.js';
import { release } from '../../src/inventory/commands/release.js';
import { returnGoods } from '../../src/inventory/commands/return.js';
import { correct, hold, item, linesOf, paid, stock, table, WAREHOUSE } from './table.js';

const LOTS = item('MED', { tracking: 'lot' }, [
  { lot: 'EARLY', expiresOn: '2032-01-01', delta: 2 },
  { lot: 'LATE', expiresOn: '2033-01-01', delta: 2 },
]);
const from = (lot: string, quantity = 1) => [{ sku: 'MED', lot, quantity }];

table('only a paid order ships, and no more than it is owed', [
  item('A', {}, 9),
  { do: hold({ A: 1 }), as: 'cart' },
  { do: ({ cart }) => fulfill(cart), refused: 'invalid_state' },
  paid('order', { A: 3 }),
  {
    do: ({ order }) => fulfill(order, linesOf({ A: 2 })),
    gives: { status: 'confirmed' },
    movements: ['fulfilled'],
  },
  { do: ({ order }) => fulfill(order, linesOf({ A: 2 })), refused: 'quantity_exceeded' },
  { do: ({ order }) => fulfill(order), gives: { status: 'fulfilled', lines: [{ fulfilled: 3 }] } },
  { do: ({ order }) => fulfill(order), events: [], movements: [] },
  stock('A', { onHand: 6, held: 1, committed: 0 }),
]);

table('an order that is short ships what it has and releases the rest', [
  item('A', {}, 3),
  paid('order', { A: 3 }),
  { do: correct({ sku: 'A', delta: -1 }) },
  { do: ({ order }) => fulfill(order), refused: 'insufficient_stock' },
  { do: ({ order }) => fulfill(order, linesOf({ A: 2 })) },
  {
    do: ({ order }) => release(order),
    gives: { status: 'fulfilled', lines: [{ fulfilled: 2, released: 1, shortfall: 0 }] },
  },
  stock('A', { onHand: 0, shortfall: 0 }),
]);

table('the picker names the lot, and may take a free one in place of the allocated one', [
  LOTS,
  paid('order', { MED: 2 }),
  { do: ({ order }) => fulfill(order), refused: 'lot_required' },
  { do: ({ order }) => fulfill(order, from('TYPO')), refused: 'unknown_lot' },
  { do: ({ order }) => fulfill(order, from('LATE')) },
  stock('MED', {
    lots: [
      { lot: 'EARLY', onHand: 2, committed: 1 },
      { lot: 'LATE', onHand: 1, committed: 0 },
    ],
  }),
]);

table('a recalled lot does not ship', [
  LOTS,
  paid('order', { MED: 1 }),
  { do: editLot('MED', 'EARLY', { status: 'recalled' }, WAREHOUSE) },
  { do: ({ order }) => fulfill(order, from('EARLY')), refused: 'lot_not_sellable', gives: { lot: 'EARLY' } },
]);

table('untracked goods come back on sale, up to what shipped', [
  item('A', {}, 2),
  paid('order', { A: 2 }),
  { do: ({ order }) => fulfill(order) },
  {
    do: ({ order }) => returnGoods(order, { lines: linesOf({ A: 1 }) }),
    events: ['reservation.returned', 'stock.back'],
  },
  { do: ({ order }) => returnGoods(order, { lines: linesOf({ A: 2 }) }), refused: 'quantity_exceeded' },
  stock('A', { available: 1 }),
]);

table('tracked goods come back to quarantine, under the lot that shipped', [
  LOTS,
  paid('order', { MED: 3 }),
  { do: ({ order }) => fulfill(order, [...from('EARLY', 2), ...from('LATE')]) },
  { do: ({ order }) => returnGoods(order, { lines: linesOf({ MED: 1 }) }), refused: 'lot_required' },
  { do: ({ order }) => returnGoods(order, { lines: from('LATE', 2) }), refused: 'quantity_exceeded' },
  { do: ({ order }) => returnGoods(order, { lines: from('EARLY') }) },
  stock('MED', {
    available: 1,
    lots: [
      { lot: 'EARLY', location: 'quarantine' },
      { lot: 'LATE', location: 'main' },
    ],
  }),
]);
