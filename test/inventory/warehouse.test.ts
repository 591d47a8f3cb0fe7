import { confirm } from '../../src/inventory/commands/confirm.js';
import { endLease, takeLease } from '../../src/inventory/commands/lease.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { transfer } from '../../src/inventory/commands/transfer.js';
import { correct, hold, item, linesOf, MINUTE, order, paid, receive, stock, table } from './table.js';

const at = (time: string) => Date.parse(`2031-03-01T${time}Z`);
const move = (A: number, to = 'north') => transfer({ from: 'main', to, lines: linesOf({ A }) });

table('an adjustment is whole or nothing, and takes no more than is on hand', [
  item('A', {}, 2),
  {
    do: correct({ sku: 'A', delta: 1 }, { sku: 'A', delta: -4 }),
    refused: 'insufficient_stock',
    events: [],
    movements: [],
  },
  {
    do: correct({ sku: 'A', delta: 1 }, { sku: 'A', delta: -3 }),
    gives: { lines: [{ onHand: 3 }, { onHand: 0 }] },
  },
]);

table('a refusal gives the true cause, at the place that was named', [
  item('A', {}, [{ delta: 2 }, { location: 'north', delta: 5 }, { location: 'closed', delta: 4 }]),
  { do: hold({ A: 3 }) },
  {
    do: hold({ A: 5 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ unavailable: { held: 3, closed: 4, quarantined: 0 } }] },
  },
  {
    do: correct({ sku: 'A', delta: -3 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ location: 'main', available: 2, unavailable: { held: 0, elsewhere: 9 } }] },
  },
]);

table('a count is refused if the figure that was seen has changed', [
  item('A', {}, 5),
  { do: correct({ sku: 'A', setTo: 3, expected: 4 }), refused: 'stale_count', gives: { onHand: 5 } },
  {
    do: correct({ sku: 'A', setTo: 3, expected: 5 }),
    gives: { lines: [{ delta: -2 }] },
    movements: ['counted'],
  },
  { do: correct({ sku: 'A', setTo: 7, expected: null }), gives: { lines: [{ onHand: 7 }] } },
]);

table('a dated count has later movements applied on top, and yields to a newer count', [
  item('A'),
  { after: 10 * MINUTE, do: receive({ sku: 'A', delta: 4 }) },
  { do: correct({ sku: 'A', setTo: 8, asOf: at('09:05') }), gives: { lines: [{ onHand: 12 }] } },
  {
    do: correct({ sku: 'A', setTo: 1, asOf: at('09:04') }),
    gives: { lines: [{ onHand: 12, skipped: true }] },
  },
  { do: correct({ sku: 'A', setTo: 1, asOf: at('09:11') }), refused: 'invalid_request' },
]);

table('a loss falls on unpaid holds before paid orders, and on the newest first', [
  item('A', {}, 3),
  { do: hold({ A: 1 }), as: 'older' },
  { do: hold({ A: 1 }), as: 'newer' },
  paid('newest', { A: 1 }),
  { do: correct({ sku: 'A', delta: -1 }), events: ['stock.adjusted', 'reservation.short'] },
  { do: ({ newer }) => confirm(newer), refused: 'insufficient_stock' },
  order('older', { lines: [{ shortfall: 0 }] }),
  { do: correct({ sku: 'A', delta: -1 }) },
  order('newest', { lines: [{ shortfall: 0 }] }),
  { do: receive({ sku: 'A', delta: 1 }) },
  order('older', { lines: [{ shortfall: 0 }] }),
  order('newer', { lines: [{ shortfall: 1 }] }),
]);

table("a paid order that loses its units takes a hold's from another location", [
  item('A', {}, [{ delta: 1 }, { location: 'north', delta: 1 }]),
  paid('order', { A: 1 }),
  { do: hold({ A: 1 }), as: 'cart' },
  { do: correct({ sku: 'A', delta: -1 }) },
  order('order', { lines: [{ shortfall: 0, allocations: [{ location: 'north' }] }] }),
  order('cart', { lines: [{ shortfall: 1 }] }),
]);

table('safety stock covers a shortfall but not a backorder', [
  item('A', { safetyStock: 1, backorderLimit: 1 }, [{ delta: 1 }, { location: 'north', delta: 1 }]),
  paid('order', { A: 1 }),
  { do: hold({ A: 1 }), gives: { lines: [{ backordered: 1 }] } },
  stock('A', { backordered: 1 }),
  { do: correct({ sku: 'A', delta: -1 }) },
  stock('A', { committed: 1, shortfall: 0, backordered: 1 }),
]);

table('a transfer moves only free units', [
  item('A', {}, 5),
  { do: hold({ A: 2 }) },
  { do: move(4), refused: 'insufficient_stock' },
  { do: move(1, 'main'), refused: 'invalid_request' },
  {
    do: move(3, 'closed'),
    events: ['stock.adjusted', 'stock.out'],
    movements: ['transferred', 'transferred'],
  },
  stock('A', { onHand: 5, held: 2, unsellable: 3 }),
]);

table('a lease keeps out other edits until it ends, and never checkout', [
  item('A', {}, 5),
  { do: takeLease('A', { ttlSeconds: MINUTE, newToken: 'mine' }), gives: { token: 'mine' } },
  { do: takeLease('A', { ttlSeconds: MINUTE, newToken: 'theirs' }), refused: 'item_leased' },
  { do: receive({ sku: 'A', delta: 1 }), refused: 'item_leased' },
  { do: endLease('A', 'theirs', false), refused: 'item_leased' },
  { do: putItem('A', { name: 'Mine' }, 'mine') },
  { do: hold({ A: 1 }) },
  { after: MINUTE, do: receive({ sku: 'A', delta: 1 }) },
]);

table('an item with stock keeps its kind, and a kit holds no stock and no kit', [
  item('A', {}, 1),
  item('B'),
  item('KIT', { components: linesOf({ B: 1 }) }),
  { do: putItem('A', { tracking: 'lot' }), refused: 'invalid_state' },
  { do: putItem('A', { components: linesOf({ B: 1 }) }), refused: 'invalid_state' },
  { do: putItem('B', { components: linesOf({ A: 1 }) }), refused: 'invalid_request' },
  { do: putItem('BOX', { components: linesOf({ KIT: 1 }) }), refused: 'invalid_request' },
  { do: receive({ sku: 'KIT', delta: 1 }), refused: 'invalid_state' },
  { do: putItem('B', { tracking: 'lot' }), gives: { tracking: 'lot' } },
]);
