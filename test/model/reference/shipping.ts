import { recipeOf } from './cart.js';
import { checkVersion, closeIfDone, requireNone } from './checkout.js';
import { rehouse, settleAll } from './settling.js';
import { give, refuseShortAt } from './supply.js';
import {
  barOf,
  byShelf,
  carry,
  compare,
  deduct,
  freeOn,
  inHand,
  isPaid,
  isTracked,
  locationOf,
  looseFirst,
  lotNamed,
  missingCounters,
  onHandOf,
  placeOf,
  refuse,
  shelvesOf,
  sortedTakes,
  takeCounters,
  takeOf,
  tell,
  toShip,
  total,
  type World,
} from './world.js';

/** Each line as units of stocked items, with the parts that they may count against: loose units first. */
export function parcelsOf(w: World, order, lines) {
  const partsWith = (sku) => looseFirst(order.parts.filter((it) => it.sku === sku));
  return lines.flatMap((line) => {
    const kit = order.lines.find((it) => it.sku === line.sku && it.components);
    if (!kit) {
      if (!order.lines.flatMap(recipeOf).some((it) => it.sku === line.sku)) refuse('unknown_sku');
      return { ...line, parts: partsWith(line.sku) };
    }
    const tracked = kit.components.filter((it) => isTracked(w, it.sku)).length;
    if (line.lot && tracked !== 1) refuse(tracked === 0 ? 'lot_mismatch' : 'lot_required');
    return kit.components.map(({ sku, quantity }) => ({
      sku,
      quantity: quantity * line.quantity,
      location: line.location,
      expiresOn: line.expiresOn,
      lot: isTracked(w, sku) ? line.lot : null,
      parts: partsWith(sku).filter((part) => part.kit === kit.sku),
      boxed: true,
    }));
  });
}

/** A client ships what its own orders were given, wherever that is. */
export const isOwn = (w: World, order) => order.client === w.sender.client;

export function fulfill(w: World, order, { lines, expectedVersion }) {
  if (order.status === 'fulfilled' && !lines) return;
  if (order.status !== 'confirmed') refuse('invalid_state');
  checkVersion(order, expectedVersion);
  if (!lines) requireNone(w, order, (part) => toShip(part) > inHand(part));
  const parcels = lines
    ? parcelsOf(w, order, lines)
    : order.parts.filter(inHand).map((part) => ({ sku: part.sku, quantity: inHand(part), parts: [part] }));
  for (const parcel of parcels) {
    const lot = lotNamed(w, parcel.sku, parcel.lot);
    const location = parcel.location && locationOf(w, parcel.location).code;
    const named = (shelf) => shelf.lot === lot && shelf.location === (location ?? shelf.location);
    const shelves = shelvesOf(w, parcel.sku).filter(named).sort(byShelf(w));
    Object.assign(parcel, { shelves, left: parcel.quantity, owed: [] });
  }

  // A line that names a component leaves alone what the kit's own lines have yet to ship.
  const roomIn = (part, parcel) => {
    const boxed = parcel.boxed ? [] : parcels.filter((it) => it.boxed && it.parts.includes(part));
    const unplaced = (it) => it.left - total(it.owed, (share) => share.units);
    return Math.max(0, toShip(part) - total(boxed, unplaced));
  };
  const shipped = [];
  const ship = (parcel, take, quantity) => {
    if (quantity === 0) return;
    take.shipped += quantity;
    parcel.left -= quantity;
    carry(w, take.shelf, -quantity, isOwn(w, order));
    order.shipments.push({ shelf: take.shelf, at: w.now, units: quantity });
    shipped.push({ ...placeOf(take.shelf), quantity });
  };
  for (const parcel of parcels) {
    for (const part of parcel.parts) {
      for (const take of sortedTakes(w, part).filter((it) => parcel.shelves.includes(it.shelf))) {
        const quantity = Math.min(parcel.left, take.open, roomIn(part, parcel));
        take.open -= quantity;
        ship(parcel, take, quantity);
      }
    }
  }

  // The rest are substitutes: the order gives up as many of its own units, and they come from free stock or other orders.
  const substituted = parcels.filter((parcel) => parcel.left > 0);
  for (const parcel of substituted) {
    if (parcel.left > total(parcel.parts, (part) => roomIn(part, parcel))) refuse('quantity_exceeded');
    for (const part of parcel.parts) {
      const units = Math.min(roomIn(part, parcel), parcel.left - total(parcel.owed, (it) => it.units));
      deduct(units, [...takeCounters(w, part), ...missingCounters(part)]);
      parcel.owed.push({ part, units });
    }
  }
  const raided = [];
  for (const parcel of substituted) {
    const shelves = parcel.lot || parcel.location ? parcel.shelves : [];
    const allowed = shelves.filter((shelf) => !barOf(w, shelf, order));
    const free = (shelf) => Math.max(0, freeOn(w, shelf));
    if (onHandOf(allowed) < parcel.left) {
      const barred = shelves.filter((shelf) => !allowed.includes(shelf));
      const unfit = barred.find((shelf) => shelf.onHand > 0 || allowed.length === 0);
      if (unfit) refuse('lot_not_sellable', placeOf(unfit));
      const { sku, location, lot, quantity, left } = parcel;
      const available = quantity - left + total(allowed, free);
      refuseShortAt(w, parcel.shelves, { sku, location, lot, requested: quantity, available });
    }
    if (total(allowed, free) < parcel.left) raided.push(...parcel.shelves);

    // Of other orders' units, the picker most likely took those where this order's were.
    const isNear = ({ location }) =>
      parcel.parts.some((part) => part.takes.some((it) => it.shelf.location === location));
    const nearest = allowed.toSorted((a, b) => compare(isNear(b), isNear(a)));
    const takeFrom = (shelf, most) => {
      for (const share of parcel.owed) {
        const quantity = Math.min(share.units, most(shelf));
        share.units -= quantity;
        if (quantity > 0) ship(parcel, takeOf(share.part, shelf), quantity);
      }
    };
    for (const shelf of allowed) takeFrom(shelf, free);
    for (const shelf of nearest) takeFrom(shelf, (it) => it.onHand);
  }
  closeIfDone(order);
  tell(w, 'fulfilled', order, shipped);

  const others = w.orders.filter((it) => isPaid(it) && it !== order).flatMap((it) => it.parts);
  const before = others.map((part) => part.shortfall);
  for (const shelf of raided) rehouse(w, shelf, (part, units) => give(w, part, units));
  settleAll(w, order.skus);
  if (others.some((part, at) => part.shortfall > before[at])) refuse('insufficient_stock');
}
