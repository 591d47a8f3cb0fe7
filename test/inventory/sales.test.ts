import { editLot } from '../../src/inventory/commands/edit-lot.js';
import { returnGoods } from '../../src/inventory/commands/return.js';
import { sell } from '../../src/inventory/commands/sell.js';
import { unfulfill } from '../../src/inventory/commands/unfulfill.js';
import { correct, hold, item, linesOf, order, paid, stock, table, WAREHOUSE } from './table.js';

const sale = (quantities: Record<string, number>, options = {}) =>
  sell({ location: 'main', lines: linesOf(quantities), ...options });
const saleOf = (sku: string, lot?: string, quantity = 1) =>
  sell({ location: 'main', lines: [{ sku, lot, quantity }] });
const at = (time: string) => Date.parse(`2031-03-01T${time}Z`);

table('a sale takes free units, then those of carts, then those of paid orders, and finds the rest', [
  item('A', { safetyStock: 1, maxPerReservation: 1 }, 3),
  paid('order', { A: 1 }),
  { do: hold({ A: 1 }), as: 'cart' },
  {
    do: sale({ A: 1 }, { reference: 'R' }),
    gives: { status: 'fulfilled', sale: true, lines: [{ quantity: 1, fulfilled: 1 }] },
    events: ['reservation.fulfilled'],
    movements: ['fulfilled'],
  },
  { do: sale({ A: 1 }, { reference: 'R' }) },
  order('cart', { lines: [{ shortfall: 1 }] }),
  order('order', { lines: [{ shortfall: 0 }] }),
  { do: sale({ A: 3 }), movements: ['adjusted', 'fulfilled', 'displaced'] },
  stock('A', { onHand: 0, shortfall: 2 }),
]);

table('a kit expands, and a sale can be returned but not undone', [
  item('A', {}, 9),
  item('MED', { tracking: 'lot' }, [{ lot: 'L1', expiresOn: null, delta: 5 }]),
  item('KIT', { components: linesOf({ A: 2, MED: 1 }) }),
  { do: saleOf('KIT'), refused: 'lot_required' },
  { do: saleOf('A', 'L1'), refused: 'lot_mismatch' },
  { do: sale({ NONE: 1 }), refused: 'unknown_sku' },
  { do: saleOf('KIT', 'L1', 2), as: 'sold', gives: { lines: [{ fulfilled: 2 }] } },
  { do: ({ sold }) => unfulfill(sold), refused: 'invalid_state' },
  {
    do: ({ sold }) => returnGoods(sold, { lines: linesOf({ KIT: 1 }) }),
    gives: { lines: [{ returned: 1 }] },
  },
  stock('A', { onHand: 7 }),
  stock('MED', { onHand: 4, available: 3 }),
]);

table('an unknown or withdrawn lot is sold, and raises the alarm', [
  item('MED', { tracking: 'lot' }, [{ lot: 'L1', expiresOn: null, delta: 5, location: 'closed' }]),
  {
    do: saleOf('MED', 'NEW'),
    events: ['lot.quarantined', 'stock.adjusted', 'reservation.fulfilled', 'lot.sold_unsellable'],
  },
  {
    do: sell({ location: 'closed', lines: [{ sku: 'MED', lot: 'L1', quantity: 1 }] }),
    events: ['reservation.fulfilled'],
  },
  { do: editLot('MED', 'L1', { status: 'recalled' }, WAREHOUSE) },
  { do: saleOf('MED', 'L1'), events: ['stock.adjusted', 'reservation.fulfilled', 'lot.sold_unsellable'] },
  stock('MED', { onHand: 4 }),
]);

table('a serial number is one unit, wherever it is booked', [
  item('PEN', { tracking: 'serial' }, [{ lot: 'S1', expiresOn: null, delta: 1, location: 'north' }]),
  { do: saleOf('PEN', 'S1', 2), refused: 'quantity_exceeded' },
  {
    do: saleOf('PEN', 'S1'),
    movements: ['fulfilled'],
    gives: { lines: [{ allocations: [{ location: 'north' }] }] },
  },
  { do: saleOf('PEN', 'S1'), movements: ['adjusted', 'fulfilled'] },
  stock('PEN', { onHand: 0 }),
]);

table("a sale that the last count has seen takes nobody's units", [
  item('A', {}, 5),
  { do: correct({ sku: 'A', setTo: 3, expected: 5 }), after: 600 },
  paid('order', { A: 3 }),
  { do: sale({ A: 2 }, { occurredAt: at('09:05') }), after: 600, movements: ['adjusted', 'fulfilled'] },
  stock('A', { onHand: 3, committed: 3 }),
  { do: sale({ A: 1 }, { occurredAt: at('09:15') }) },
  stock('A', { onHand: 2, shortfall: 1 }),
  { do: sale({ A: 1 }, { occurredAt: at('09:25') }), refused: 'invalid_request' },
]);

table('a count that is sent late goes by when the goods left', [
  item('A'),
  { do: sale({ A: 1 }, { occurredAt: at('09:05') }), after: 1200 },
  { do: sale({ A: 2 }, { occurredAt: at('09:15') }) },
  { do: correct({ sku: 'A', setTo: 9, asOf: at('09:10') }), after: 1 },
  stock('A', { onHand: 7 }),
]);
