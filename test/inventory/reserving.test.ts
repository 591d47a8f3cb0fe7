import { cartAvailability } from '../../src/inventory/commands/availability.js';
import { release } from '../../src/inventory/commands/release.js';
import { hold, item, linesOf, MINUTE, order, paid, receive, stock, table } from './table.js';

table('the last unit is sold once', [
  item('A', {}, 3),
  {
    do: hold({ A: 2 }),
    gives: { status: 'held', version: 1 },
    events: ['reservation.held'],
    movements: ['held'],
  },
  {
    do: hold({ A: 2 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ sku: 'A', requested: 2, available: 1, unavailable: { held: 2 } }] },
  },
  { do: hold({ A: 1 }), events: ['reservation.held', 'stock.out'] },
  stock('A', { onHand: 3, held: 3, available: 0 }),
]);

table('a cart is held whole or not at all', [
  item('A', {}, 5),
  item('B', {}, 1),
  { do: hold({ A: 1, B: 2 }), refused: 'insufficient_stock', events: [], movements: [] },
  { do: hold({ A: 1, NONE: 1 }), refused: 'unknown_sku', gives: { sku: 'NONE' } },
  { do: hold({ A: 1 }, { locations: ['moon'] }), refused: 'unknown_location' },
  stock('A', { held: 0, available: 5 }),
]);

table('a partial cart takes what there is, and is refused when there is nothing', [
  item('A', {}, 2),
  item('B'),
  {
    do: hold({ A: 5, B: 1 }, { allowPartial: true }),
    gives: {
      lines: [
        { requested: 5, quantity: 2 },
        { requested: 1, quantity: 0 },
      ],
    },
  },
  { do: hold({ A: 1, B: 1 }, { allowPartial: true }), refused: 'insufficient_stock' },
]);

table('safety stock is kept back once over all locations', [
  item('A', { safetyStock: 2 }, [{ delta: 3 }, { location: 'north', delta: 3 }]),
  {
    do: hold({ A: 5 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ available: 4, unavailable: { safetyStock: 2 } }] },
  },
  { do: hold({ A: 3 }, { locations: ['north'] }) },
  stock('A', { available: 1 }),
]);

table('a cart comes from one location if it can, and is split by priority if not', [
  item('A', {}, [{ delta: 2 }, { location: 'north', delta: 4 }, { location: 'closed', delta: 9 }]),
  { do: hold({ A: 3 }), gives: { lines: [{ allocations: [{ location: 'north', quantity: 3 }] }] } },
  {
    do: hold({ A: 3 }),
    gives: {
      lines: [
        {
          allocations: [
            { location: 'main', quantity: 2 },
            { location: 'north', quantity: 1 },
          ],
        },
      ],
    },
  },
  { do: hold({ A: 1 }), refused: 'insufficient_stock' },
]);

table('a kit takes its components, added to loose lines and to their limits', [
  item('A', { maxPerReservation: 5 }, 9),
  item('B', {}, 2),
  item('KIT', { components: linesOf({ A: 2, B: 1 }) }),
  { do: hold({ KIT: 2, A: 2 }), refused: 'quantity_exceeded' },
  {
    do: hold({ KIT: 2, B: 1 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ sku: 'B', requested: 3 }] },
  },
  { do: hold({ KIT: 2, A: 1 }) },
  stock('A', { held: 5 }),
  stock('KIT', { available: 0 }),
]);

table('availability answers as a reserve would, and takes nothing', [
  item('A', { backorderLimit: 1 }, 2),
  { do: cartAvailability({ lines: linesOf({ A: 3 }) }), gives: { ok: true, lines: [{ available: 2 }] } },
  { do: cartAvailability({ lines: linesOf({ A: 4 }) }), gives: { ok: false } },
  stock('A', { held: 0, backordered: 0 }),
]);

table('backorders stop at the limit, and arrivals go to paid orders first', [
  item('A', { backorderLimit: 3 }),
  { do: hold({ A: 1 }), as: 'older', gives: { lines: [{ backordered: 1 }] } },
  paid('newer', { A: 2 }),
  { do: hold({ A: 1 }), refused: 'insufficient_stock' },
  { do: receive({ sku: 'A', delta: 2 }), events: ['stock.adjusted', 'reservation.covered'] },
  order('newer', { lines: [{ backordered: 0 }] }),
  order('older', { lines: [{ backordered: 1 }] }),
]);

table('a reference is in use until its reservation is released or runs out', [
  item('A', {}, 9),
  { do: hold({ A: 1 }, { reference: '1001' }), as: 'first' },
  { do: hold({ A: 1 }, { reference: '1001' }), refused: 'reference_in_use' },
  { do: ({ first }) => release(first) },
  { do: hold({ A: 1 }, { reference: '1001' }) },
  {
    after: 30 * MINUTE,
    do: hold({ A: 1 }, { reference: '1001' }),
    events: ['reservation.expired', 'reservation.held'],
  },
]);

table('each crossing of a level is told once', [
  item('A', { lowStockThreshold: 2 }, 4),
  { do: hold({ A: 1 }), events: ['reservation.held'] },
  { do: hold({ A: 1 }), events: ['reservation.held', 'stock.low'] },
  { do: hold({ A: 1 }), events: ['reservation.held'] },
  { do: hold({ A: 1 }), as: 'last', events: ['reservation.held', 'stock.out'] },
  { do: ({ last }) => release(last), events: ['reservation.released', 'stock.back'] },
]);

table('a backorder is filled only from what is above the safety stock', [
  item('A', { safetyStock: 2, backorderLimit: 3 }),
  { do: hold({ A: 3 }) },
  { do: receive({ sku: 'A', delta: 3 }) },
  stock('A', { held: 1, backordered: 2 }),
]);

table("a reference is its client's own", [
  item('A', {}, 9),
  { by: 'shop', do: hold({ A: 1 }, { reference: '1001' }) },
  { by: 'app', do: hold({ A: 1 }, { reference: '1001' }) },
  { by: 'app', do: hold({ A: 1 }, { reference: '1001' }), refused: 'reference_in_use' },
]);

table('availability counts a backorder limit once for a kit and a loose line', [
  item('A', { backorderLimit: 3 }, 7),
  item('KIT', { components: linesOf({ A: 2 }) }),
  { do: cartAvailability({ lines: linesOf({ KIT: 5, A: 1 }) }), gives: { ok: false } },
  { do: hold({ KIT: 5, A: 1 }), refused: 'insufficient_stock' },
]);
