import type { Books } from './books.js';
import { sum } from './claims.js';
import { allocatedIn, groupsOf } from './groups.js';
import type { TotalsGroup } from './reader.js';
import { type Balance, type Counters, type Location, QUARANTINE_LOCATION, type Terms } from './records.js';
import { readMoreLots, readShelves, shelfAt } from './shelves.js';
import { byPickRank, type Stock } from './stock.js';

/** Those of a cart that names no location, from a client that may use any. */
export const ANY_TERMS: Terms = { locations: null, allowed: null, minShelfLifeDays: 0 };

/** Those of a cart that names no location, from the client whose command is being decided. */
export const senderTerms = (books: Books): Terms => ({
  ...ANY_TERMS,
  allowed: books.settingsOf(books.client).locations,
});

type Place = Pick<TotalsGroup, 'location' | 'lot'>;

/** The one rule for what may be sold. The expiry day itself is usable. */
export function whyUnsellable({ location, lot }: Place, shelfLifeDays: number) {
  const daysLeft = (lot?.expiresOn ?? Infinity) - location.today;
  if (daysLeft < 0) return 'expired';
  if (lot && lot.status !== 'active') return 'quarantined';
  if (!location.sellable) {
    if (location.transit) return 'inTransit';
    return location.code === QUARANTINE_LOCATION ? 'quarantined' : 'closed';
  }
  return daysLeft < shelfLifeDays ? 'shortDated' : null;
}

export const shelfLifeOf = (stock: Stock, terms: Terms): number =>
  Math.max(stock.item.minShelfLifeDays, terms.minShelfLifeDays);

/** Once allocated, units need no minimum shelf life. */
export const canKeep = (place: Place): boolean => whyUnsellable(place, 0) === null;

export function mayUse({ locations, allowed }: Terms, { code, onlyWhenNamed }: Location): boolean {
  return (allowed?.has(code) ?? true) && (locations?.includes(code) ?? !onlyWhenNamed);
}

export const canGive = (stock: Stock, place: Place, terms: Terms): boolean =>
  mayUse(terms, place.location) && whyUnsellable(place, shelfLifeOf(stock, terms)) === null;

export const freeOf = ({ onHand, held, committed }: Counters): number =>
  Math.max(0, onHand - held - committed);

/** Those that it may use, in the order in which it does. */
export function locationsFor(books: Books, { locations, allowed }: Terms): Location[] {
  const wanted =
    locations?.flatMap((code) => books.locations.get(code) ?? []).filter((it) => it.sellable) ??
    books.generalLocations;
  return allowed ? wanted.filter((it) => allowed.has(it.code)) : wanted;
}

/** The free units at the locations, with no more than `spare` from the general ones. */
export function freeIn(
  groups: TotalsGroup[],
  locations: Location[],
  shelfLife: number,
  spare = Infinity,
): number {
  const among = new Set(locations);
  let [general, keptApart] = [0, 0];
  for (const group of groups) {
    if (!among.has(group.location) || whyUnsellable(group, shelfLife)) continue;
    const units = group.onHand - allocatedIn(group);
    if (group.location.onlyWhenNamed) keptApart += units;
    else general += units;
  }
  return keptApart + Math.min(general, spare);
}

/**
 * Finds up to `wanted` free units in allocation order, showing each part to `take`. Returns how many.
 * General locations give no more than `spare` between them.
 */
export function pick(
  books: Books,
  stock: Stock,
  terms: Terms,
  locations: Location[],
  wanted: number,
  take?: (balance: Balance, quantity: number) => void,
  spare = Infinity,
): number {
  const shelfLife = shelfLifeOf(stock, terms);
  let [found, left] = [0, spare];
  for (let at = 0; at < locations.length && found < wanted; at++) {
    const location = locations[at]!;
    const before = found;
    const goal = location.onlyWhenNamed ? wanted : Math.min(wanted, found + left);
    if (found === goal) continue;
    if (!shelfAt(stock, location)) readShelves(books, stock, locations.slice(at));
    const shelf = shelfAt(stock, location)!;
    const { edge } = shelf;
    for (const balance of stock.around(location)) {
      if (found === goal) break;
      const free = freeOf(balance);
      if (free === 0 || balance.location !== location || whyUnsellable(balance, shelfLife)) continue;
      if (edge && byPickRank(balance.lot, edge) > 0) break;
      const quantity = Math.min(free, goal - found);
      found += quantity;
      take?.(balance, quantity);
    }
    if (!location.onlyWhenNamed) left -= found - before;
    if (!edge || found === goal) continue;
    if (take) readMoreLots(books, stock, shelf);
    // Only the number is wanted, which the totals give however many lots there are.
    return Math.min(wanted, freeIn(groupsOf(books, stock), locations, shelfLife, spare));
  }
  return found;
}

export const freeUpTo = (books: Books, stock: Stock, terms: Terms, cap: number): number =>
  pick(books, stock, terms, locationsFor(books, terms), cap);

/** How many of `cap` units the general locations can give. Safety stock counts once, against them all. */
export function spareOf(books: Books, stock: Stock, cap: number): number {
  const { safetyStock } = stock.item;
  if (safetyStock === 0) return cap;
  return Math.max(0, freeUpTo(books, stock, ANY_TERMS, cap + safetyStock) - safetyStock);
}

/** What the orders that a large change has yet to reach would take of the free units. */
export function owedTo(books: Books, stock: Stock): number {
  const { unsettled, shortfall, backordered } = stock.item;
  if (!unsettled) return 0;
  return sum(groupsOf(books, stock), (it) => (canKeep(it) ? 0 : allocatedIn(it))) + shortfall + backordered;
}

/** How many of `cap` units a cart may have, if the item is on sale. */
export function availableUpTo(books: Books, stock: Stock, terms: Terms, cap: number): number {
  const owed = owedTo(books, stock);
  const [locations, wanted] = [locationsFor(books, terms), cap + owed];
  return Math.max(
    0,
    pick(books, stock, terms, locations, wanted, undefined, spareOf(books, stock, wanted)) - owed,
  );
}
