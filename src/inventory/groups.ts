import type { Books } from './books.js';
import type { TotalsGroup } from './reader.js';
import { readUntracked } from './shelves.js';
import type { Stock } from './stock.js';

/**
 * Figures that add up to the item's present counters for each location, date and status, with no need
 * of a record for each of its lots. Some are negative.
 */
export function groupsOf(books: Books, stock: Stock): TotalsGroup[] {
  if (!stock.tracked) readUntracked(books, stock);
  if (!stock.tracked || stock.item.row === null) return stock.balances;
  const groups = [...books.reader.get('totals', { sku: stock.sku })];
  for (const balance of stock.balances) {
    const { location, lot, stored } = balance;
    groups.push(balance);
    // The stored totals already hold this balance as it was read.
    if (lot) {
      const { onHand, held, committed } = stored;
      groups.push({ location, lot: lot.stored, onHand: -onHand, held: -held, committed: -committed });
    }
  }
  return groups;
}

export const allocatedIn = ({ held, committed }: TotalsGroup): number => held + committed;
