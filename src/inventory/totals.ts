import type { Books } from './books.js';
import type { TotalsGroup } from './reader.js';
import type { Terms, Unavailable } from './records.js';
import { shelfLifeOf, whyUnsellable } from './sellable.js';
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
  elsewhere: 0,
  offSale: 0,
  safetyStock: 0,
};

/** Accounts for every unit of an item, without loading a record for each of its lots. */
export function totalsOf(books: Books, stock: Stock, terms: Terms): Totals {
  const unavailable = { ...NONE_UNAVAILABLE };
  const shelfLife = shelfLifeOf(stock, terms);
  let [onHand, free, freeToAnyone] = [0, 0, 0];
  const count = (group: TotalsGroup) => {
    const units = group.onHand - group.held - group.committed;
    onHand += group.onHand;
    if (!whyUnsellable(group, stock.item.minShelfLifeDays)) freeToAnyone += units;
    if (terms.locations && !terms.locations.includes(group.location.code)) {
      unavailable.elsewhere += group.onHand;
      return;
    }
    unavailable.held += group.held;
    unavailable.committed += group.committed;
    const reason = whyUnsellable(group, shelfLife);
    if (reason) unavailable[reason] += units;
    else free += units;
  };

  const partlyLoaded = stock.tracked && stock.item.row !== null;
  if (partlyLoaded) books.reader.get('totals', { sku: stock.sku }).forEach(count);
  for (const balance of stock.balances) {
    count(balance);
    // The stored totals already hold this balance as it was read.
    if (partlyLoaded && balance.lot) {
      const { onHand, held, committed } = balance.stored;
      const { location, lot } = balance;
      count({ location, lot: lot.stored, onHand: -onHand, held: -held, committed: -committed });
    }
  }

  const available = Math.max(0, Math.min(free, freeToAnyone - stock.item.safetyStock));
  unavailable.safetyStock = free - available;
  return { onHand, available, unavailable };
}
