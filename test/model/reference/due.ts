// What is on its way, unit by unit.

import { freeFor } from './supply.js';
import {
  ANY,
  bySeniority,
  byShelf,
  compare,
  daysLeft,
  daysNeeded,
  faultOf,
  findLot,
  isApart,
  isOverdue,
  mayUse,
  missing,
  partsOf,
  total,
  type World,
} from './world.js';

export const stillDue = (incoming) =>
  incoming.lines
    .map(({ sku, lot, quantity, received }) => ({ sku, lot, quantity: quantity - received }))
    .filter((line) => incoming.status === 'open' && line.quantity > 0);

/** In order of arrival. */
export function unitsDue(w: World, sku) {
  const units = w.incoming.flatMap((incoming) =>
    stillDue(incoming)
      .filter((line) => line.sku === sku)
      .flatMap((line) => {
        const { to: location, expectedOn, presell } = incoming;
        const unit = { sku, location, lot: findLot(w, sku, line.lot), expectedOn, presell };
        return Array.from({ length: line.quantity }, () => ({ ...unit }));
      }),
  );
  return units.sort((a, b) => compare(a.expectedOn, b.expectedOn) || byShelf(w)(a, b));
}

/** A lot must still have its days when it comes. */
export function willServe(w: World, unit, terms) {
  const wait = Math.max(0, daysLeft(w, { location: unit.location, lot: { expiresOn: unit.expectedOn } }));
  return mayUse(w, terms, unit.location) && !faultOf(w, unit, daysNeeded(w, unit.sku, terms) + wait);
}

export const unitsFor = (w: World, sku, terms) =>
  unitsDue(w, sku).filter((unit) => willServe(w, unit, terms));

/** The first to reach general locations make up the safety stock. */
export function beyondSafety(w: World, sku, units) {
  let unmet = units.length > 0 ? w.items[sku].safetyStock - freeFor(w, sku, ANY) : 0;
  return units.filter((unit) => isApart(w, unit.location) || unmet-- <= 0);
}

export function backorderRoom(w: World, sku, terms) {
  const offered = beyondSafety(
    w,
    sku,
    unitsFor(w, sku, terms).filter((unit) => unit.presell),
  );
  const presale = Math.max(0, offered.length - missing(w, sku, 'shortfall'));
  return Math.max(0, w.items[sku].backorderLimit + presale - missing(w, sku, 'backordered'));
}

/** When the unit at `place` in the queue comes. Those ahead may get theirs from what these terms cannot use. */
export function dayOfPlace(w: World, sku, terms, place) {
  const own = unitsFor(w, sku, terms);
  const anyones = beyondSafety(w, sku, unitsDue(w, sku)).filter((unit) => !faultOf(w, unit, 0));
  return (
    (beyondSafety(w, sku, own)[place - 1] ?? (place <= anyones.length ? own.at(-1) : null))?.expectedOn ??
    null
  );
}

export const lacking = (part) => part.shortfall + part.backordered;

export function dayOfPart(w: World, { sku, order }) {
  const ahead = partsOf(w, sku).filter((it) => !isOverdue(w, it.order) && bySeniority(it.order, order) <= 0);
  return dayOfPlace(w, sku, order, total(ahead, lacking));
}

export const latest = (days) => (days.length === 0 || days.includes(null) ? null : days.toSorted().at(-1));
