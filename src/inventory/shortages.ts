import { quoted, Refusal } from '../refusal.js';
import type { Offer } from './allocation.js';
import type { Books } from './books.js';
import { sum } from './claims.js';
import { gather } from './reader.js';
import type { Balance, Shortage, Terms, Unavailable } from './records.js';
import { senderTerms } from './sellable.js';
import type { Stock } from './stock.js';
import { NONE_UNAVAILABLE, totalsOf } from './totals.js';

const CAUSES: Record<keyof Unavailable, string> = {
  held: 'held for carts',
  committed: 'set aside for paid orders',
  expired: 'expired',
  shortDated: 'too short-dated',
  quarantined: 'quarantined or recalled',
  closed: 'at a location that does not sell',
  inTransit: 'in transit',
  elsewhere: 'elsewhere',
  keptApart: 'kept for orders that name their location',
  offSale: 'taken off sale',
  owed: 'due to earlier orders',
  safetyStock: 'kept as safety stock',
};

export function shortagesOf(books: Books, offers: Omit<Offer, 'backorderable'>[], terms: Terms): Shortage[] {
  const shortages: Shortage[] = [];
  gather(offers, ({ stock, requested, inStock }) => {
    const { unavailable } = totalsOf(books, stock, terms);
    const status = !stock.onSale && { status: stock.item.status };
    shortages.push({ sku: stock.sku, ...status, requested, available: inStock, unavailable });
  });
  return shortages;
}

export function describeShortages(shortages: Shortage[]): string {
  const { sku, location, lot, status, requested, available, unavailable } = shortages[0]!;
  const what = `${lot ? `Lot ${quoted(lot)} of ` : ''}${quoted(sku)}${location ? ` at ${quoted(location)}` : ''}`;
  const causes = (Object.keys(CAUSES) as (keyof Unavailable)[])
    .filter((cause) => unavailable[cause] > 0)
    .map((cause) => `${unavailable[cause]} ${CAUSES[cause]}`);
  const why = causes.length > 0 ? ` (${causes.join(', ')})` : '';
  const others = shortages.length > 1 ? `, and ${shortages.length - 1} more short` : '';
  return `${what} ${status ? `is ${status}, and ` : ''}has ${available} available of ${requested} requested${why}${others}.`;
}

export const insufficientStock = (shortages: Shortage[]): Refusal =>
  new Refusal('insufficient_stock', describeShortages(shortages), { shortages });

interface Wanted extends Pick<Shortage, 'location' | 'lot' | 'requested' | 'available'> {
  /** Those of the place and lot that the request named. */
  balances: Balance[];
  /** A write-off may take allocated units, so they are not what it lacks. */
  takesAllocated?: true;
}

/** For a request that names a place or a lot: only the figures there are causes, and the rest is elsewhere. */
export function insufficientAt(books: Books, stock: Stock, wanted: Wanted) {
  const { balances: named, takesAllocated, ...figures } = wanted;
  const terms = senderTerms(books);
  const balances = named.filter((it) => terms.allowed?.has(it.location.code) ?? true);
  const unavailable = {
    ...NONE_UNAVAILABLE,
    ...(!takesAllocated && {
      held: sum(balances, (it) => it.held),
      committed: sum(balances, (it) => it.committed),
    }),
    elsewhere: totalsOf(books, stock, terms).onHand - sum(balances, (it) => it.onHand),
  };
  return insufficientStock([{ sku: stock.sku, ...figures, unavailable }]);
}
