import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { type Effects, effectsSince } from '../preview.js';
import type { Location } from '../records.js';
import { settleAll } from '../shortfall.js';

export type Supposed = Pick<Location, 'code' | 'sellable' | 'onlyWhenNamed' | 'today'>;

/** What a review of this stock would do to orders, if its location were as supposed. */
export function supposeLocation(
  supposed: Supposed,
  lines: { sku: string; lot: string | null }[],
): Command<Effects> {
  return {
    lane: 'read',
    lines,
    decide(books) {
      // The store finds lots by the locations as they really are, so these must be named.
      books.readLots(lines);
      const skus = new Set(lines.map((line) => line.sku).filter((sku) => books.findStock(sku)));
      const first = books.events.length;
      const before = { ...books.locations.get(supposed.code)! };
      // Batches share their locations, but a read is undone before any other can be decided.
      change(books, supposed);
      books.journal.onUndo(() => change(books, before));
      settleAll(books, skus);
      return effectsSince(books, first, skus);
    },
  };
}

function change({ locations, sellableLocations, generalLocations }: Books, settings: Supposed): void {
  Object.assign(locations.get(settings.code)!, settings);
  const sellable = [...locations.values()].filter((it) => it.sellable);
  sellableLocations.splice(0, Infinity, ...sellable);
  generalLocations.splice(0, Infinity, ...sellable.filter((it) => !it.onlyWhenNamed));
}
