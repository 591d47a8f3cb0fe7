import { demandOf, partFor, recipeOf } from './cart.js';
import { closeIfDone } from './checkout.js';
import { settleAll } from './settling.js';
import { isOwn, parcelsOf } from './shipping.js';
import {
  carry,
  emit,
  findLot,
  isTracked,
  letGo,
  locationOf,
  looseFirst,
  placeOf,
  refuse,
  sees,
  shelfAt,
  shippedOf,
  sortedTakes,
  takeOf,
  tell,
  toShip,
  type World,
} from './world.js';

const codeOf = ({ shelf }) => shelf.lot?.code ?? null;
const stillOut = (take) => take.shipped - take.returned;
/** The lot that shipped may since have been merged into another. */
const lotToday = (w: World, { shelf: { sku, lot } }) => lot && findLot(w, sku, lot.code);

/** Shares a parcel out among the takes that it shipped from. */
function sourcesOf(
  w: World,
  { sku, lot, location, quantity, parts },
  hasShipped = (take) => take.shipped > 0,
) {
  const shipped = parts
    .flatMap((part) => sortedTakes(w, part).map((take) => ({ part, take })))
    .filter(({ take }) => hasShipped(take));
  const tracked = isTracked(w, sku);
  const restocked =
    w.items[sku].components || shipped.some(({ take }) => Boolean(take.shelf.lot) !== tracked);
  if (restocked || (lot && !tracked)) refuse('lot_mismatch');
  if (!lot && new Set(shipped.map(({ take }) => codeOf(take))).size > 1) refuse('lot_required');
  let left = quantity;
  const sources = shipped.flatMap(({ part, take }) => {
    const named = (!lot || codeOf(take) === lot) && (!location || take.shelf.location === location);
    const units = named ? Math.min(left, stillOut(take)) : 0;
    left -= units;
    return units > 0 ? { part, take, units } : [];
  });
  return left > 0 ? refuse('quantity_exceeded') : sources;
}

function requireShipped({ status }) {
  if (status !== 'confirmed' && status !== 'fulfilled') refuse('invalid_state');
}

export function returnGoods(w: World, order, { lines, location }) {
  requireShipped(order);
  if (location) locationOf(w, location);
  const returned = [];
  for (const parcel of parcelsOf(w, order, lines)) {
    for (const { take, units } of sourcesOf(w, parcel)) {
      const to = location ?? (take.shelf.lot ? 'quarantine' : take.shelf.location);
      const shelf = shelfAt(w, parcel.sku, to, lotToday(w, take));
      carry(w, shelf, units, to === 'quarantine');
      take.returned += units;
      returned.push({ ...placeOf(shelf), quantity: units });
    }
  }
  tell(w, 'returned', order, returned);
  settleAll(w, order.skus);
}

/** The goods never left, so a count that has been taken since has already seen them. Returns the corrections. */
function putBack(w: World, order, take, shelf, units) {
  const corrections = [];
  const isFromHere = (it) =>
    it.shelf.sku === shelf.sku && it.shelf.location === shelf.location && codeOf(it) === codeOf(take);
  for (const shipment of order.shipments.filter(isFromHere).reverse()) {
    const [{ at }, delta] = [shipment, Math.min(units, shipment.units)];
    if (delta === 0) continue;
    shipment.units -= delta;
    units -= delta;
    if ([shelf, take.shelf].some((it) => it.countedAt >= at)) {
      shelf.moves.push({ at, delta });
      w.sender.trespassed ||= !isOwn(w, order) && !sees(w, w.sender, shelf.location);
      corrections.push({ ...placeOf(shelf), delta: -delta, onHand: shelf.onHand });
    } else carry(w, shelf, delta, isOwn(w, order), at);
  }
  return corrections;
}

export function unfulfill(w: World, order, { lines }) {
  if (order.sale) refuse('invalid_state');
  requireShipped(order);
  for (const { location } of lines ?? []) if (location) locationOf(w, location);
  const all = (part) =>
    sortedTakes(w, part)
      .filter(stillOut)
      .map((take) => ({ ...placeOf(take.shelf), quantity: stillOut(take), parts: [part] }));
  const parcels = lines ? parcelsOf(w, order, lines) : looseFirst(order.parts).flatMap(all);
  if (parcels.length === 0) return order.undone || refuse('invalid_state');

  const [back, corrections] = [[], []];
  // Whether a line must name its lot does not depend on the lines before it.
  const shipped = new Set(
    order.parts.flatMap((part) => sortedTakes(w, part)).filter((take) => take.shipped > 0),
  );
  for (const parcel of parcels) {
    for (const { part, take, units } of sourcesOf(w, parcel, (it) => shipped.has(it))) {
      const shelf = shelfAt(w, part.sku, take.shelf.location, lotToday(w, take));
      take.shipped -= units;
      takeOf(part, shelf).open += units;
      corrections.push(...putBack(w, order, take, shelf, units));
      back.push({ ...placeOf(shelf), quantity: units });
    }
  }
  // Part of a kit may have shipped before the kit was released.
  for (const part of order.parts) {
    const line = order.lines.find(
      (it) => partFor(order, it, part.sku) === part && recipeOf(it).some(({ sku }) => sku === part.sku),
    );
    const wanted = line ? demandOf([line]).find(({ sku }) => sku === part.sku).quantity : 0;
    letGo(w, part, Math.max(0, toShip(part) + shippedOf(part) - wanted));
  }
  Object.assign(order, { status: 'confirmed', undone: true });
  closeIfDone(order);
  tell(w, 'unfulfilled', order, back);
  if (corrections.length > 0) emit(w, 'stock.adjusted', { lines: corrections });
  settleAll(w, order.skus);
}
