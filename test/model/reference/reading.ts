import { cartOf, demandOf, recipeOf, servings, termsOf } from './cart.js';
import { backorderRoom, dayOfPlace, lacking, latest, unitsDue, unitsFor } from './due.js';
import { checkCustomer, checkSize } from './limits.js';
import { available, unavailable } from './supply.js';
import {
  byExpiry,
  byShelf,
  faultOf,
  isOnSale,
  missing,
  partsOf,
  refuse,
  Refused,
  sees,
  tally,
  total,
  type World,
} from './world.js';

const availableOf = (w: World, sku, terms) =>
  servings(w, cartOf(w, [{ sku, quantity: 1 }]), (part) => available(w, part, terms))[0];

/** How many more there will be, and when a new cart would have its `demand`, or else the next one. */
function outlookOf(w: World, line, terms, demand = []) {
  const due = (sku) => (isOnSale(w, sku) ? unitsFor(w, sku, terms) : []);
  const now = availableOf(w, line.sku, terms);
  const incoming = servings(w, [line], (sku) => available(w, sku, terms) + due(sku).length)[0] - now;
  if (incoming === 0) return { incoming, expectedOn: null };
  const days = recipeOf(line).flatMap(({ sku, quantity }) => {
    const wanted = Math.max((now + 1) * quantity, demand.find((it) => it.sku === sku)?.quantity ?? 0);
    const short = wanted - available(w, sku, terms);
    if (short <= 0 || due(sku).length === 0) return [];
    return dayOfPlace(w, sku, terms, total(partsOf(w, sku), lacking) + short) ?? due(sku).at(-1).expectedOn;
  });
  return { incoming, expectedOn: latest(days) };
}

function limitMet(w: World, cart, customer) {
  try {
    checkSize(w, cart);
    checkCustomer(w, customer, cart);
    return null;
  } catch (error) {
    if (error instanceof Refused) return error.answer['refused'];
    throw error;
  }
}

export function cartAvailability(w: World, request) {
  const terms = termsOf(w, request);
  const cart = cartOf(w, request.lines);
  const inStock = servings(w, cart, (sku) => available(w, sku, terms));
  const promised = servings(w, cart, (sku) =>
    isOnSale(w, sku) ? available(w, sku, terms) + backorderRoom(w, sku, terms) : 0,
  );
  const isShort = cart.some((line, at) => promised[at] < line.quantity);
  const refusal = limitMet(w, cart, request.customer) ?? (isShort ? 'insufficient_stock' : null);
  return {
    ok: refusal === null,
    refusal,
    // What an earlier line would be promised is not there for a later one.
    lines: cart.map((line, at) => ({
      sku: line.sku,
      requested: line.quantity,
      available: Math.min(inStock[at], promised[at]),
      backorderable: Math.max(0, promised[at] - inStock[at]),
      ...outlookOf(w, line, terms, demandOf(cart)),
    })),
  };
}

export function skuAvailability(w: World, request) {
  const terms = termsOf(w, { locations: request.locations });
  const at = (sku, location) => ({
    location,
    available: availableOf(w, sku, { ...terms, locations: [location] }),
  });
  const figuresOf = (sku) => ({
    available: availableOf(w, sku, terms),
    ...outlookOf(w, cartOf(w, [{ sku, quantity: 1 }])[0], terms),
    ...(terms.locations && { locations: terms.locations.map((location) => at(sku, location)) }),
  });
  return {
    data: request.lines.map(({ sku }) => ({ sku, ...(w.items[sku] ? figuresOf(sku) : { available: null }) })),
  };
}

export function readStock(w: World, { sku }) {
  if (!w.items[sku]) refuse('not_found');
  const terms = termsOf(w, {});
  const rows = tally(w, sku).filter(({ shelf }) => shelf.onHand > 0 && sees(w, terms, shelf.location));
  rows.sort((a, b) => byExpiry(a.shelf, b.shelf) || byShelf(w)(a.shelf, b.shelf));
  const causes = unavailable(w, sku, terms);
  const due = unitsDue(w, sku).filter((unit) => sees(w, terms, unit.location));
  const fault = (shelf) => faultOf(w, shelf, w.items[sku].minShelfLifeDays);
  return {
    onHand: total(rows, (row) => row.shelf.onHand),
    held: causes.held,
    committed: causes.committed,
    unsellable: total(rows, (row) => (fault(row.shelf) ? row.free : 0)),
    unavailable: causes,
    shortfall: missing(w, sku, 'shortfall'),
    backordered: missing(w, sku, 'backordered'),
    incoming: due.length,
    expectedOn: due[0]?.expectedOn ?? null,
    available: availableOf(w, sku, terms),
    lots: rows.map(({ shelf, free, ...counters }) => ({
      ...counters,
      location: shelf.location,
      lot: shelf.lot?.code ?? null,
      onHand: shelf.onHand,
      available: fault(shelf) || !isOnSale(w, sku) ? 0 : free,
      unsellableBecause: fault(shelf),
    })),
  };
}
