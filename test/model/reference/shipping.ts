import { closeIfDone, recipeOf, requireNone } from './checkout.js';
import { settleAll } from './settling.js';
import {
  barOf,
  byShelf,
  carry,
  compare,
  deduct,
  freeOn,
  inHand,
  isTracked,
  locationOf,
  lotNamed,
  missingCounters,
  placeOf,
  refuse,
  refuseShortAt,
  shelfAt,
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
function parcelsOf(w: World, order, lines) {
  const partsWith = (sku) => order.parts.filter((it) => it.sku === sku).sort((a, b) => compare(a.kit, b.kit));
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
      lot: isTracked(w, sku) ? line.lot : null,
      parts: partsWith(sku).filter((part) => part.kit === kit.sku),
      boxed: true,
    }));
  });
}

export function fulfill(w: World, order, { lines }) {
  if (order.status === 'fulfilled' && !lines) return;
  if (order.status !== 'confirmed') refuse('invalid_state');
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
    carry(w, take.shelf, -quantity);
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

  // The rest are substitutes: the order gives up as many of its own units, and they come from free stock.
  const substituted = parcels.filter((parcel) => parcel.left > 0);
  for (const parcel of substituted) {
    if (parcel.left > total(parcel.parts, (part) => roomIn(part, parcel))) refuse('quantity_exceeded');
    for (const part of parcel.parts) {
      const units = Math.min(roomIn(part, parcel), parcel.left - total(parcel.owed, (it) => it.units));
      deduct(units, [...takeCounters(w, part), ...missingCounters(part)]);
      parcel.owed.push({ part, units });
    }
  }
  for (const parcel of substituted) {
    const shelves = parcel.lot || parcel.location ? parcel.shelves : [];
    const allowed = shelves.filter((shelf) => !barOf(w, shelf, order));
    for (const shelf of allowed) {
      for (const share of parcel.owed) {
        const quantity = Math.min(share.units, freeOn(w, shelf));
        share.units -= quantity;
        ship(parcel, takeOf(share.part, shelf), quantity);
      }
    }
    if (parcel.left === 0) continue;
    const barred = shelves.filter((shelf) => !allowed.includes(shelf));
    const unfit = barred.find((shelf) => shelf.onHand > 0 || allowed.length === 0);
    if (unfit) refuse('lot_not_sellable', placeOf(unfit));
    const { sku, location, lot, quantity, left } = parcel;
    refuseShortAt(w, parcel.shelves, { sku, location, lot, requested: quantity, available: quantity - left });
  }
  closeIfDone(order);
  tell(w, 'fulfilled', order, shipped);
  settleAll(w, order.skus);
}

export function returnGoods(w: World, order, { lines, location }) {
  if (order.status !== 'confirmed' && order.status !== 'fulfilled') refuse('invalid_state');
  if (location) locationOf(w, location);
  const returned = [];
  for (const { sku, lot, quantity, parts } of parcelsOf(w, order, lines)) {
    const shipped = parts.flatMap((part) => sortedTakes(w, part)).filter((take) => take.shipped > 0);
    const tracked = isTracked(w, sku);
    const restocked = w.items[sku].components || shipped.some((take) => Boolean(take.shelf.lot) !== tracked);
    if (restocked || (lot && !tracked)) refuse('lot_mismatch');
    if (!lot && new Set(shipped.map((take) => take.shelf.lot)).size > 1) refuse('lot_required');
    let left = quantity;
    for (const take of shipped.filter((it) => !lot || it.shelf.lot.code === lot)) {
      const units = Math.min(left, take.shipped - take.returned);
      if (units === 0) continue;
      const shelf = shelfAt(
        w,
        sku,
        location ?? (tracked ? 'quarantine' : take.shelf.location),
        take.shelf.lot,
      );
      carry(w, shelf, units);
      take.returned += units;
      left -= units;
      returned.push({ ...placeOf(shelf), quantity: units });
    }
    if (left > 0) refuse('quantity_exceeded');
  }
  tell(w, 'returned', order, returned);
  settleAll(w, order.skus);
}
