import type { Books } from './books.js';
import { EVERYTHING, gather, idsOf } from './reader.js';
import type { Location } from './records.js';
import { type Shelf, type Stock, WHOLE_SHELF } from './stock.js';

/** With no more than these, a batch reads them all at once. */
export const FEW_LOCATIONS = 32;
const FIRST_LOCATIONS = 8;
/** Each further read takes in this many times as much, so that few are ever needed. */
const GROWTH = 8;

/** Lots read at first for a lot-tracked item. Most batches empty one or two. */
const FIRST_LOTS = 16;
/** A batch may ask for far more serial numbers than it can have, so more are read only once they are taken. */
const FIRST_SERIALS = 64;

/** Of many locations in order of priority: those that serve first, and those where no order may keep units. */
export function nearAmong(locations: Location[]): Location[] | null {
  if (locations.length <= FEW_LOCATIONS) return null;
  const first = locations.filter((it) => it.sellable && !it.onlyWhenNamed).slice(0, FIRST_LOCATIONS);
  return [...first, ...locations.filter((it) => !it.sellable)];
}

/** What was read no longer serves once a command has lowered the item's minimum shelf life. */
export function shelfAt({ shelves, shelfDays, item }: Stock, location: Location): Shelf | undefined {
  if (!shelves) return WHOLE_SHELF;
  return item.minShelfLifeDays < (shelfDays ?? 0) ? undefined : shelves.get(location);
}

function firstLots({ item, demand }: Stock): number {
  const units = demand + item.safetyStock + (item.lowStockThreshold ?? 0) + 1;
  return Math.min(units, item.tracking === 'serial' ? FIRST_SERIALS : FIRST_LOTS);
}

function want({ reader }: Books, stock: Stock, where: Location[], limit = firstLots(stock)): never {
  const [sku, locations] = [stock.sku, idsOf(where)];
  const days = Math.min(stock.item.minShelfLifeDays, stock.shelfDays ?? Infinity);
  return stock.tracked
    ? reader.want('shelves', { sku, locations, days, limit })
    : reader.want('untracked', { sku, locations });
}

/** Requires the first of the locations. If it has to be read, so are some of the next. */
export function readShelves(books: Books, stock: Stock, locations: Location[]): void {
  const { shelves } = stock;
  if (!shelves || !locations[0] || shelfAt(stock, locations[0])) return;
  const most = books.locations.size <= FEW_LOCATIONS ? FEW_LOCATIONS : GROWTH * Math.max(1, shelves.size);
  want(books, stock, locations.filter((it) => !shelfAt(stock, it)).slice(0, most));
}

/** The lots read at the location are not enough. Others that were cut short are likely to be next. */
export function readMoreLots(books: Books, stock: Stock, { limit }: Shelf): never {
  const cutShort = [...stock.shelves!].filter(([, shelf]) => shelf.edge && shelf.limit <= limit);
  const locations = cutShort.map(([location]) => location);
  return want(books, stock, locations, Math.min(EVERYTHING, limit * GROWTH));
}

/** Requires an untracked item's balance at the location. The command's other items probably need theirs. */
export function readUntrackedAt(books: Books, stock: Stock, location: Location): void {
  if (shelfAt(stock, location)) return;
  const locations = [...new Set([location, ...books.locations.values()])];
  gather(new Set([stock, ...books.involved]), (it) => {
    if (it === stock || !it.tracked) readShelves(books, it, locations);
  });
}

/** Requires all of an untracked item's balances. */
export function readUntracked(books: Books, stock: Stock): void {
  const { shelves } = stock;
  if (!shelves || shelves.size === books.locations.size) return;
  want(books, stock, [...books.locations.values().filter((it) => !shelves.has(it))]);
}
