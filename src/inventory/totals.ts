import type { Books } from './books.js';
import { allocatedIn, groupsOf } from './groups.js';
import type { Location, Terms, Unavailable } from './records.js';
import { freeIn, owedTo, shelfLifeOf, whyUnsellable } from './sellable.js';
import type { Stock } from './stock.js';

export interface Totals {
  onHand: number;
  available: number;
  unavailable: Unavailable;
}

export const NONE_UNAVAILABLE: Readonly<Unavailable> = {
  held: 0,
  committed: 0,
  expired: 0,
  shortDated: 0,
  quarantined: 0,
  closed: 0,
  inTransit: 0,
  elsewhere: 0,
  keptApart: 0,
  offSale: 0,
  owed: 0,
  safetyStock: 0,
};

/** Accounts for every unit of an item that the terms' client may see. */
export function totalsOf(books: Books, stock: Stock, terms: Terms): Totals {
  const unavailable = { ...NONE_UNAVAILABLE };
  const { minShelfLifeDays, safetyStock } = stock.item;
  const shelfLife = shelfLifeOf(stock, terms);
  const named = terms.locations && new Set(terms.locations);
  let [onHand, general, keptApart, freeToAnyone] = [0, 0, 0, 0];
  for (const group of groupsOf(books, stock)) {
    const { code, onlyWhenNamed } = group.location;
    const units = group.onHand - allocatedIn(group);
    if (!onlyWhenNamed && !whyUnsellable(group, minShelfLifeDays)) freeToAnyone += units;
    if (terms.allowed && !terms.allowed.has(code)) continue;
    onHand += group.onHand;
    if (named && !named.has(code)) {
      unavailable.elsewhere += group.onHand;
      continue;
    }
    unavailable.held += group.held;
    unavailable.committed += group.committed;
    const reason = whyUnsellable(group, shelfLife);
    if (reason) unavailable[reason] += units;
    else if (!onlyWhenNamed) general += units;
    else if (named) keptApart += units;
    else unavailable.keptApart += units;
  }

  if (!stock.onSale) {
    unavailable.offSale = general + keptApart;
    return { onHand, available: 0, unavailable };
  }
  unavailable.safetyStock = Math.max(0, general - Math.max(0, freeToAnyone - safetyStock));
  const free = general - unavailable.safetyStock + keptApart;
  unavailable.owed = Math.min(free, owedTo(books, stock));
  return { onHand, available: free - unavailable.owed, unavailable };
}

/** What `totalsOf` would give as available to a cart that named each of the locations alone. */
export function availableAtEach(books: Books, stock: Stock, locations: Location[]): number[] {
  const { minShelfLifeDays, safetyStock } = stock.item;
  const groups = stock.onSale ? groupsOf(books, stock) : [];
  const spare = Math.max(0, freeIn(groups, books.generalLocations, minShelfLifeDays) - safetyStock);
  const owed = owedTo(books, stock);
  const at = Map.groupBy(groups, (it) => it.location);
  return locations.map((it) => Math.max(0, freeIn(at.get(it) ?? [], [it], minShelfLifeDays, spare) - owed));
}
