import { changeLines } from '../../src/inventory/commands/change.js';
import { confirm } from '../../src/inventory/commands/confirm.js';
import { expire } from '../../src/inventory/commands/expire.js';
import { extend } from '../../src/inventory/commands/extend.js';
import { putItem } from '../../src/inventory/commands/put-item.js';
import { release } from '../../src/inventory/commands/release.js';
import { DAY, hold, item, linesOf, MINUTE, order, receive, stock, table } from './table.js';

const CART = [...item('A', {}, 3), ...item('B', {}, 2), { do: hold({ A: 3, B: 2 }), as: 'cart' }];

table('payment commits the units, once, and they no longer run out', [
  CART,
  {
    do: ({ cart }) => confirm(cart),
    gives: { status: 'confirmed', expiresAt: null, late: false },
    events: ['reservation.confirmed'],
  },
  { do: ({ cart }) => confirm(cart), events: [], movements: [] },
  { after: 30 * DAY, do: ({ cart }) => expire(cart.id), gives: false },
  stock('A', { held: 0, committed: 3 }),
]);

table('a hold ends at its deadline exactly, with no worker', [
  CART,
  { after: 30 * MINUTE - 0.001, do: hold({ A: 1 }), refused: 'insufficient_stock' },
  { after: 0.001, do: hold({ A: 3 }), movements: ['expired', 'held'] },
  order('cart', { status: 'expired' }),
  { do: ({ cart }) => expire(cart.id), gives: true },
  { do: ({ cart }) => expire(cart.id), gives: false, events: [] },
]);

table('a late payment takes the stock if it is still there', [
  CART,
  { after: DAY, do: ({ cart }) => confirm(cart), gives: { status: 'confirmed', late: true } },
  stock('A', { held: 0, committed: 3 }),
]);

table('a late payment that was refused stays refused, since it has been refunded', [
  CART,
  { after: DAY, do: hold({ B: 1 }) },
  {
    do: ({ cart }) => confirm(cart),
    refused: 'reservation_expired',
    gives: { shortages: [{ sku: 'B', available: 1 }] },
  },
  { do: receive({ sku: 'B', delta: 9 }) },
  { do: ({ cart }) => confirm(cart), refused: 'reservation_expired' },
  stock('A', { committed: 0, available: 3 }),
]);

table('a hold is extended while it lives, to 7 days from its creation', [
  CART,
  { after: MINUTE, do: ({ cart }) => extend(cart, 7 * DAY - MINUTE + 1), refused: 'invalid_request' },
  { do: ({ cart }) => extend(cart, 7 * DAY - MINUTE), gives: { expiresAt: '2031-03-08T09:00:00.000Z' } },
  { after: 6 * DAY, do: hold({ A: 1 }), refused: 'insufficient_stock' },
  { after: DAY, do: ({ cart }) => extend(cart, MINUTE), refused: 'reservation_expired' },
]);

table('a change is whole or nothing, and a payment for the old cart is refused', [
  CART,
  { do: ({ cart }) => changeLines(cart, linesOf({ A: 1, B: 3 })), refused: 'insufficient_stock' },
  { do: ({ cart }) => changeLines(cart, linesOf({ A: 3, B: 2 })), gives: { version: 1 }, events: [] },
  {
    do: ({ cart }) => changeLines(cart, linesOf({ A: 1, B: 2 })),
    gives: { version: 2 },
    movements: ['changed'],
  },
  { do: ({ cart }) => confirm(cart, 1), refused: 'stale_version' },
  { do: ({ cart }) => confirm(cart, 2) },
  { do: ({ cart }) => changeLines(cart, linesOf({ A: 2 })), refused: 'invalid_state' },
]);

table('a changed cart keeps units that have since become safety stock', [
  CART,
  { do: putItem('A', { safetyStock: 3 }) },
  { do: ({ cart }) => changeLines(cart, linesOf({ A: 3 })) },
  stock('B', { available: 2 }),
]);

table('a release frees what it names, and may be repeated once all is gone', [
  CART,
  { do: ({ cart }) => release(cart, linesOf({ A: 4 })), refused: 'quantity_exceeded' },
  { do: ({ cart }) => release(cart, linesOf({ A: 1, C: 1 })), refused: 'unknown_sku' },
  { do: ({ cart }) => release(cart, linesOf({ A: 1 })), gives: { status: 'held', version: 2 } },
  stock('A', { held: 2 }),
  {
    do: ({ cart }) => release(cart),
    gives: { status: 'released', lines: [{ released: 3 }, { released: 2 }] },
  },
  { do: ({ cart }) => release(cart), events: [] },
  { do: ({ cart }) => confirm(cart), refused: 'invalid_state' },
]);

table('a release just after the deadline lowers the cart, and a late payment takes the rest', [
  CART,
  { after: 30 * MINUTE, do: ({ cart }) => release(cart, linesOf({ C: 999 })), refused: 'unknown_sku' },
  { do: ({ cart }) => release(cart, linesOf({ A: 4 })), refused: 'quantity_exceeded' },
  { do: ({ cart }) => release(cart, linesOf({ A: 1 })), gives: { status: 'expired', version: 2 } },
  { do: ({ cart }) => confirm(cart), gives: { status: 'confirmed', late: true } },
  stock('A', { committed: 2 }),
  stock('B', { committed: 2 }),
]);

table("another client's reservation is as good as absent", [
  CART,
  { by: 'app', do: ({ cart }) => release({ id: cart.id, ownedBy: 'app' }), refused: 'not_found' },
  { do: ({ cart }) => release({ id: cart.id, ownedBy: 'shop' }) },
]);

table('a hold that has lost its units stays expired if the clock steps back', [
  CART,
  { after: 30 * MINUTE, do: hold({ A: 3 }) },
  { after: -MINUTE, do: ({ cart }) => confirm(cart), refused: 'reservation_expired' },
]);

table('a late payment is refused while a newer reservation has its reference', [
  item('A', {}, 2),
  { do: hold({ A: 1 }, { reference: '1001' }), as: 'first' },
  { after: DAY, do: hold({ A: 1 }, { reference: '1001' }) },
  { do: ({ first }) => confirm(first), refused: 'reference_in_use' },
]);
