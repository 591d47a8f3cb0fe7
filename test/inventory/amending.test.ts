import { amend } from '../../src/inventory/commands/amend.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { fulfill } from '../../src/inventory/commands/fulfill.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { release } from '../../src/inventory/commands/release.js';
import { correct, hold, item, linesOf, order, paid, receive, stock, table } from './table.js';

const to =
  (quantities: Record<string, number>, options = {}) =>
  ({ order }: any) =>
    amend(order, { lines: linesOf(quantities), ...options });

table('an amendment is the whole order as it should be, or nothing', [
  item('A', {}, 5),
  item('B', {}, 5),
  item('C', {}, 1),
  { do: hold({ A: 2, B: 2 }), as: 'order' },
  { do: to({ A: 1 }), refused: 'invalid_state' },
  { do: ({ order }) => confirm(order) },
  {
    do: to({ A: 1, C: 2 }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ sku: 'C', available: 1 }] },
  },
  stock('B', { committed: 2 }),
  {
    do: to({ A: 3, C: 1 }),
    gives: {
      version: 2,
      lines: [
        { sku: 'A', quantity: 3, released: 0 },
        { sku: 'B', quantity: 2, released: 2, allocations: [] },
        { sku: 'C', quantity: 1, released: 0 },
      ],
    },
    events: ['reservation.amended', 'stock.out'],
    movements: ['amended', 'amended', 'amended'],
  },
  { do: to({ C: 1, A: 3 }), gives: { version: 2 }, events: [], movements: [] },
  { do: to({ A: 0 }), gives: { status: 'released' } },
  stock('A', { available: 5 }),
]);

table('the version guards the warehouse, and never turns a repeated payment away', [
  item('A', {}, 5),
  paid('order', { A: 1 }),
  { do: to({ A: 2 }, { expectedVersion: 1 }) },
  { do: to({ A: 3 }, { expectedVersion: 1 }), refused: 'stale_version', gives: { version: 2 } },
  { do: to({ A: 3 }) },
  { do: ({ order }) => confirm(order, 1), gives: { version: 3 }, events: [] },
  { do: ({ order }) => confirm(order, 2), refused: 'stale_version' },
  { do: ({ order }) => fulfill(order, undefined, { expectedVersion: 1 }), refused: 'stale_version' },
  { do: ({ order }) => release(order, undefined, { expectedVersion: 1 }), refused: 'stale_version' },
  { do: ({ order }) => fulfill(order, undefined, { expectedVersion: 3 }), gives: { status: 'fulfilled' } },
]);

table('nothing goes below what has shipped, and a shipped order reopens only on request', [
  item('A', {}, 9),
  item('B', {}, 9),
  item('KIT', { components: linesOf({ A: 2, B: 1 }) }),
  paid('order', { KIT: 2, B: 2 }),
  { do: ({ order }) => fulfill(order, linesOf({ A: 1, B: 1 })) },
  { do: to({ KIT: 2 }), refused: 'quantity_exceeded', gives: { sku: 'B' } },
  { do: to({ B: 2 }), refused: 'quantity_exceeded', gives: { sku: 'KIT' } },
  { do: ({ order }) => fulfill(order, linesOf({ A: 1, B: 2 })) },
  { do: to({ KIT: 1, B: 2 }), gives: { status: 'fulfilled' } },
  { do: to({ KIT: 1, B: 2 }), events: [] },
  { do: to({ KIT: 1, B: 3 }), refused: 'invalid_state' },
  { do: to({ KIT: 1, B: 3 }, { reopen: true }), gives: { status: 'confirmed' } },
  stock('B', { onHand: 6, committed: 1 }),
]);

table('an order keeps its units, its recipe and its place in the queue', [
  item('A', { backorderLimit: 9 }, 2),
  item('B', {}, 9),
  item('KIT', { components: linesOf({ B: 1 }) }),
  paid('order', { A: 3, KIT: 1 }),
  paid('later', { A: 1 }),
  { do: putItem('KIT', { components: linesOf({ B: 3 }) }) },
  { do: to({ A: 3, KIT: 2 }), gives: { lines: [{ backordered: 1, allocations: [{ quantity: 2 }] }, {}] } },
  stock('B', { committed: 2 }),
  { do: receive({ sku: 'A', delta: 1 }) },
  order('later', { lines: [{ backordered: 1 }] }),
  { do: to({ A: 2, KIT: 2 }), events: ['reservation.amended', 'reservation.covered'] },
]);

table('only increases need stock and pass limits', [
  item('A', {}, 4),
  item('B', {}, 4),
  item('KIT', { components: linesOf({ B: 2 }) }),
  paid('order', { A: 4, KIT: 1 }),
  { do: correct({ sku: 'A', delta: -2 }) },
  { do: putItem('A', { maxPerReservation: 1 }) },
  { do: putItem('B', { safetyStock: 9 }) },
  { do: to({ A: 3, B: 2 }), gives: { lines: [{ shortfall: 1 }, { released: 1 }, { quantity: 2 }] } },
  { do: to({ A: 4, B: 2 }), refused: 'quantity_exceeded' },
  { do: to({ A: 4, B: 2 }, { overrideLimits: true }), refused: 'insufficient_stock' },
  {
    do: to({ A: 4, B: 2 }, { overrideLimits: true, allowShort: true }),
    gives: { lines: [{ shortfall: 2 }, {}, {}] },
  },
]);

table('new locations move what has not shipped, all or nothing', [
  item('A', {}, [{ delta: 3 }, { delta: 1, location: 'north' }]),
  paid('order', { A: 3 }),
  { do: ({ order }) => fulfill(order, linesOf({ A: 1 })) },
  {
    do: ({ order }) => amend(order, { locations: ['north'] }),
    refused: 'insufficient_stock',
    gives: { shortages: [{ requested: 2, available: 1 }] },
  },
  { do: ({ order }) => amend(order, { locations: ['nowhere'] }), refused: 'unknown_location' },
  {
    do: to({ A: 2 }, { locations: ['north'] }),
    gives: {
      lines: [
        {
          allocations: [
            { location: 'main', quantity: 1, fulfilled: 1 },
            { location: 'north', quantity: 1 },
          ],
        },
      ],
    },
  },
  { do: to({ A: 3 }), refused: 'insufficient_stock' },
  { do: to({ A: 3 }, { locations: null }) },
]);

table('an order that was sold elsewhere is recorded as paid, however short', [
  item('A', { safetyStock: 1 }, 4),
  {
    do: hold({ A: 1 }, { paid: true }),
    gives: { status: 'confirmed', expiresAt: null },
    movements: ['confirmed'],
  },
  { do: hold({ A: 1 }), as: 'cart' },
  { do: hold({ A: 5 }, { paid: true }), refused: 'insufficient_stock' },
  {
    do: hold({ A: 5 }, { paid: true, allowShort: true }),
    gives: { lines: [{ quantity: 5, shortfall: 2, allocations: [{ quantity: 3 }] }] },
    as: 'order',
  },
  { do: ({ cart }) => confirm(cart), refused: 'insufficient_stock' },
  { do: receive({ sku: 'A', delta: 2 }) },
  order('order', { lines: [{ shortfall: 0 }] }),
]);
