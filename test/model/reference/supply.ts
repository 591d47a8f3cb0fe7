// What is there for an order, and where the rest is.

import {
  ANY,
  barOf,
  byExpiry,
  daysNeeded,
  faultOf,
  isApart,
  isOnSale,
  mayUse,
  onHandOf,
  refuse,
  routeOf,
  sees,
  shelvesOf,
  takeOf,
  tally,
  total,
  type World,
} from './world.js';

/** The free units that an order may be given, in the order in which it gets them. General locations give `spare` at most. */
export function supply(w: World, sku, terms, route = routeOf(w, terms), spare = Infinity) {
  const rows = tally(w, sku).filter((row) => row.free > 0 && !barOf(w, row.shelf, terms));
  rows.sort((a, b) => byExpiry(a.shelf, b.shelf));
  const found = route.flatMap((code) => rows.filter((row) => row.shelf.location === code));
  for (const row of found.filter(({ shelf }) => !isApart(w, shelf.location))) {
    row.free = Math.min(row.free, spare);
    spare -= row.free;
  }
  return found;
}

export const freeFor = (w: World, sku, terms, route?, spare?) =>
  total(supply(w, sku, terms, route, spare), (row) => row.free);

/** What the general locations have beyond the safety stock. */
export const spareOf = (w: World, sku) => Math.max(0, freeFor(w, sku, ANY) - w.items[sku].safetyStock);

/** What would be available if the item were on sale. */
export const inStock = (w: World, sku, terms) => freeFor(w, sku, terms, undefined, spareOf(w, sku));
export const available = (w: World, sku, terms) => (isOnSale(w, sku) ? inStock(w, sku, terms) : 0);

/** Sets aside up to `units` for the part. Returns how many. */
export function give(w: World, part, units, route?, spare?) {
  let given = 0;
  for (const { shelf, free } of supply(w, part.sku, part.order, route, spare)) {
    const quantity = Math.min(free, units - given);
    if (quantity > 0) takeOf(part, shelf).open += quantity;
    given += quantity;
  }
  return given;
}

const NO_CAUSES = Object.fromEntries(
  'held committed expired shortDated quarantined closed inTransit elsewhere keptApart offSale safetyStock'
    .split(' ')
    .map((cause) => [cause, 0]),
);

/** Each unit that the terms' client may see is available, or has one of these causes. */
export function unavailable(w: World, sku, terms) {
  const causes = { ...NO_CAUSES };
  for (const { shelf, held, committed, free } of tally(w, sku)) {
    if (!sees(w, terms, shelf.location)) continue;
    if (terms.locations?.includes(shelf.location) === false) {
      causes.elsewhere += shelf.onHand;
      continue;
    }
    causes.held += held;
    causes.committed += committed;
    const fault = faultOf(w, shelf, daysNeeded(w, sku, terms));
    if (fault || !mayUse(w, terms, shelf.location)) causes[fault ?? 'keptApart'] += free;
  }
  causes[isOnSale(w, sku) ? 'safetyStock' : 'offSale'] = freeFor(w, sku, terms) - available(w, sku, terms);
  return causes;
}

/** A request that names a place or a lot is told the figures of those `shelves`, and that the rest is elsewhere. */
export function refuseShortAt(
  w: World,
  shelves,
  { sku, location, lot, ...figures },
  inTheWay = ['held', 'committed'],
): never {
  const seen = shelvesOf(w, sku).filter((shelf) => sees(w, w.sender, shelf.location));
  const rows = tally(w, sku).filter((row) => shelves.includes(row.shelf) && seen.includes(row.shelf));
  const causes = { ...NO_CAUSES };
  for (const counter of inTheWay) causes[counter] = total(rows, (row) => row[counter]);
  causes.elsewhere = onHandOf(seen.filter((shelf) => !shelves.includes(shelf)));
  const place = { sku, ...(location && { location }), ...(lot && { lot }) };
  refuse('insufficient_stock', { shortages: [{ ...place, ...figures, unavailable: causes }] });
}
