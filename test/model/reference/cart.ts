import { backorderRoom } from './due.js';
import { freeFor, give, inStock, spareOf, unavailable } from './supply.js';
import {
  addUp,
  isApart,
  isOnSale,
  itemOf,
  locationOf,
  looseFirst,
  routeOf,
  total,
  type World,
} from './world.js';

export const recipeOf = (line) => line.components ?? [{ sku: line.sku, quantity: 1 }];
export const owed = (line) => line.quantity - line.released;
export const owedLines = (order) =>
  order.lines.filter((line) => owed(line) > 0).map((line) => ({ sku: line.sku, quantity: owed(line) }));
export const skusIn = (lines) => lines.flatMap((line) => [line.sku, ...recipeOf(line).map((it) => it.sku)]);

export const demandOf = (lines) =>
  addUp(lines.flatMap((line) => recipeOf(line).map((it) => ({ ...it, quantity: it.quantity * owed(line) }))));

/** What limits count: kits, and stocked items with those inside kits. */
export const unitsOf = (lines) => [
  ...demandOf(lines),
  ...lines.filter((line) => line.components).map((line) => ({ sku: line.sku, quantity: owed(line) })),
];

export const partFor = (order, line, sku) =>
  order.parts.find((part) => part.sku === sku && part.kit === (line.components ? line.sku : ''));

export const cartOf = (w: World, lines) =>
  addUp(lines).map((line) => ({ ...line, released: 0, components: itemOf(w, line.sku).components }));

export function termsOf(w: World, { locations = null, minShelfLifeDays = 0 }) {
  for (const code of locations ?? []) locationOf(w, code);
  return { locations: locations && [...new Set(locations)], minShelfLifeDays, client: w.sender.client };
}

/** How many of each line there could be, when earlier lines are served first. */
export function servings(w: World, lines, supplyOf: (sku: string) => number): number[] {
  const left = Object.fromEntries(demandOf(lines).map(({ sku }) => [sku, supplyOf(sku)]));
  return lines.map((line) => {
    if (!isOnSale(w, line.sku)) return 0;
    const units = Math.min(...recipeOf(line).map((it) => Math.floor(left[it.sku] / it.quantity)));
    for (const it of recipeOf(line)) left[it.sku] -= it.quantity * Math.min(units, line.quantity);
    return units;
  });
}

/**
 * What each item can give the lines. A cart that is changed keeps what it `had` even where that is now safety stock,
 * and as much as its `earlier` lines had of what has been taken off sale.
 */
export function offersFor(w: World, lines, terms, earlier = [], had = {}) {
  const before = (sku) => unitsOf(earlier).find((it) => it.sku === sku)?.quantity ?? 0;
  const offers = demandOf(lines).map(({ sku, quantity: requested }) => {
    const most = isOnSale(w, sku) ? requested : Math.min(requested, before(sku));
    const fresh = Math.min(most, inStock(w, sku, terms));
    const kept = Math.min(most, had[sku] ?? 0, freeFor(w, sku, terms));
    const available = Math.max(fresh, kept);
    const promised = Math.min(most, available + backorderRoom(w, sku, terms));
    return { sku, requested, available, promised, spare: kept > fresh ? kept : spareOf(w, sku) };
  });
  const barred = lines.filter((it) => it.components && !isOnSale(w, it.sku) && owed(it) > before(it.sku));
  return [
    ...offers,
    ...barred.map((it) => ({ sku: it.sku, requested: owed(it), available: 0, promised: 0 })),
  ];
}

export const shortagesIn = (w: World, offers, terms) =>
  offers
    .filter((offer) => offer.promised < offer.requested)
    .map(({ sku, requested, available }) => ({
      sku,
      requested,
      available,
      unavailable: unavailable(w, sku, terms),
    }));

export function partOf(order, line, sku) {
  const kit = line.components ? line.sku : '';
  if (!partFor(order, line, sku))
    order.parts.push({ order, sku, kit, shortfall: 0, backordered: 0, takes: [] });
  return partFor(order, line, sku);
}

/** Returns the shortfall of each part, where the offers do not promise it all. */
export function place(w: World, order, offers, lines = order.lines) {
  const hasAll = (code) => offers.every((it) => freeFor(w, it.sku, order, [code], it.spare) >= it.available);
  const single = routeOf(w, order).find(hasAll);
  const left = Object.fromEntries(offers.map((offer) => [offer.sku, { ...offer }]));
  const general = (part) => total(part.takes, (take) => (isApart(w, take.shelf.location) ? 0 : take.open));
  for (const line of lines.filter((it) => owed(it) > 0)) {
    for (const { sku, quantity } of recipeOf(line)) {
      const [part, rest] = [partOf(order, line, sku), left[sku]];
      const before = general(part);
      const given = give(
        w,
        part,
        Math.min(quantity * owed(line), rest.available),
        single && [single],
        rest.spare,
      );
      rest.available -= given;
      rest.spare -= general(part) - before;
      part.backordered += quantity * owed(line) - given;
    }
  }
  const losses = new Map();
  for (const part of looseFirst(order.parts).reverse()) {
    const rest = left[part.sku];
    const units = rest ? Math.min(part.backordered, rest.requested - rest.promised) : 0;
    if (units === 0) continue;
    part.backordered -= units;
    part.shortfall += units;
    rest.promised += units;
    losses.set(part, units);
  }
  return losses;
}
