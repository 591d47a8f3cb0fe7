import { cartOf, isOverLimit, servings, termsOf } from './checkout.js';
import {
  ANY,
  available,
  backorderRoom,
  barOf,
  byExpiry,
  byShelf,
  missing,
  refuse,
  tally,
  total,
  unavailable,
  type World,
} from './world.js';

export function cartAvailability(w: World, request) {
  const terms = termsOf(w, request);
  const cart = cartOf(w, request.lines);
  const inStock = servings(cart, (sku) => available(w, sku, terms));
  const promised = servings(cart, (sku) => available(w, sku, terms) + backorderRoom(w, sku));
  return {
    ok: !isOverLimit(w, cart) && cart.every((line, at) => promised[at] >= line.quantity),
    // What an earlier line would be promised is not there for a later one.
    lines: cart.map((line, at) => ({
      sku: line.sku,
      requested: line.quantity,
      available: Math.min(inStock[at], promised[at]),
    })),
  };
}

const availableOf = (w: World, sku) =>
  servings(cartOf(w, [{ sku, quantity: 1 }]), (part) => available(w, part, ANY))[0];

export const skuAvailability = (w: World, { lines }) => ({
  data: lines.map(({ sku }) => ({ sku, available: w.items[sku] ? availableOf(w, sku) : null })),
});

export function readStock(w: World, { sku }) {
  if (!w.items[sku]) refuse('not_found');
  const rows = tally(w, sku).filter((row) => row.shelf.onHand > 0);
  rows.sort((a, b) => byExpiry(a.shelf, b.shelf) || byShelf(w)(a.shelf, b.shelf));
  const { held, committed, expired, shortDated, quarantined, closed } = unavailable(w, sku, ANY);
  return {
    onHand: total(rows, (row) => row.shelf.onHand),
    held,
    committed,
    unsellable: expired + shortDated + quarantined + closed,
    shortfall: missing(w, sku, 'shortfall'),
    backordered: missing(w, sku, 'backordered'),
    available: availableOf(w, sku),
    lots: rows.map(({ shelf, free, ...counters }) => ({
      ...counters,
      location: shelf.location,
      lot: shelf.lot?.code ?? null,
      onHand: shelf.onHand,
      available: barOf(w, shelf, ANY) ? 0 : free,
      unsellableBecause: barOf(w, shelf, ANY),
    })),
  };
}
