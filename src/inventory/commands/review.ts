import { announceExpiry } from '../announce.js';
import { byLocation } from '../balances.js';
import type { Command } from '../command.js';

/**
 * Lets a new day or an edited location take effect on items that no request happens to touch.
 * Naming an item brings it up to date; all that is left is to announce its lots. Answers with the items left unsettled.
 */
export function review(lines: { sku: string; lot?: string | null }[]): Command<string[]> {
  return {
    lane: 'backoffice',
    lines,
    decide(books) {
      books.readLots(lines);
      for (const { sku, lot } of lines) {
        // Renamed since it was listed, which has brought it up to date.
        const stock = books.findStock(sku);
        if (!stock) continue;
        for (const balance of byLocation(stock.lots.get(lot ?? '')?.balances ?? []))
          announceExpiry(books, stock, balance);
      }
      return [...new Set(books.involved.filter((it) => it.item.unsettled).map((it) => it.sku))];
    },
  };
}
