import type { Books } from './books.js';
import type { TotalsGroup } from './reader.js';
import { type Balance, type Counters, type Location, QUARANTINE_LOCATION, type Terms } from './records.js';
import { byPickRank, type Stock } from './stock.js';

export const ANY_TERMS: Terms = { locations: null, allowed: null, minShelfLifeDays: 0 };

/** Lots read at first for a lot-tracked item. Most batches empty one or two. */
const FIRST_LOTS = 16;

type Place = Pick<TotalsGroup, 'location' | 'lot'>;

/** The one rule for what may be sold. The expiry day itself is usable. */
export function whyUnsellable({ location, lot }: Place, shelfLifeDays: number) {
  const daysLeft = (lot?.expiresOn ?? Infinity) - location.today;
  if (daysLeft < 0) return 'expired';
  if (lot && lot.status !== 'active') return 'quarantined';
  if (!location.sellable) return location.code === QUARANTINE_LOCATION ? 'quarantined' : 'closed';
  return daysLeft < shelfLifeDays ? 'shortDated' : null;
}

export const shelfLifeOf = (stock: Stock, terms: Terms): number =>
  Math.max(stock.item.minShelfLifeDays, terms.minShelfLifeDays);

/** Once allocated, units need no minimum shelf life. */
export const canKeep = (balance: Balance): boolean => whyUnsellable(balance, 0) === null;

export function canGive(stock: Stock, place: Place, terms: Terms): boolean {
  if (terms.locations && !terms.locations.includes(place.location.code)) return false;
  return whyUnsellable(place, shelfLifeOf(stock, terms)) === null;
}

export const freeOf = ({ onHand, held, committed }: Counters): number =>
  Math.max(0, onHand - held - committed);

export function locationsFor(books: Books, terms: Terms): Location[] {
  if (!terms.locations) return books.sellableLocations;
  return terms.locations.flatMap((code) => books.locations.get(code) ?? []).filter((it) => it.sellable);
}

export function shelvesAsk({ sku, item, demand }: Stock) {
  const units = demand + item.safetyStock + (item.lowStockThreshold ?? 0) + 1;
  const limit = item.tracking === 'serial' ? units : Math.min(units, FIRST_LOTS);
  return { sku, days: item.minShelfLifeDays, limit };
}

/** Finds up to `wanted` free units in allocation order, showing each part to `take`. Returns how many. */
export function pick(
  books: Books,
  stock: Stock,
  terms: Terms,
  locations: Location[],
  wanted: number,
  take?: (balance: Balance, quantity: number) => void,
): number {
  const edges = stock.tracked && stock.item.row !== null && books.reader.get('shelves', shelvesAsk(stock));
  const shelfLife = shelfLifeOf(stock, terms);
  let found = 0;
  for (const location of locations) {
    const edge = edges && edges.get(location.code);
    for (const balance of stock.inPickOrder()) {
      if (found === wanted) return found;
      const free = freeOf(balance);
      if (free === 0 || balance.location !== location || whyUnsellable(balance, shelfLife)) continue;
      if (edge && byPickRank(balance.lot, edge) > 0) break;
      const quantity = Math.min(free, wanted - found);
      found += quantity;
      take?.(balance, quantity);
    }
    if (edge && found < wanted) books.reader.deepen('shelves', shelvesAsk(stock));
  }
  return found;
}

export const freeUpTo = (books: Books, stock: Stock, terms: Terms, cap: number): number =>
  pick(books, stock, terms, locationsFor(books, terms), cap);

/** How many of `cap` units a cart may have. Safety stock counts once, against the whole item. */
export function availableUpTo(books: Books, stock: Stock, terms: Terms, cap: number): number {
  const free = freeUpTo(books, stock, terms, cap);
  const { safetyStock } = stock.item;
  if (safetyStock === 0) return free;
  return Math.max(0, freeUpTo(books, stock, ANY_TERMS, free + safetyStock) - safetyStock);
}
