// What is on its way to an item, and what may be promised of it.

import type { Books } from './books.js';
import { sum } from './claims.js';
import type { DueGroup } from './reader.js';
import type { IncomingLine, Terms } from './records.js';
import { ANY_TERMS, freeUpTo, mayUse, shelfLifeOf, whyUnsellable } from './sellable.js';
import type { Stock } from './stock.js';

export const dueOf = ({ incoming, quantity, received }: IncomingLine): number =>
  incoming.status === 'open' ? Math.max(0, quantity - received) : 0;

export function dueLines(books: Books, stock: Stock): IncomingLine[] {
  if (stock.item.incoming === 0) return [];
  books.reader.get('dueLines', { sku: stock.sku });
  return stock.incomingLines.filter((line) => dueOf(line) > 0);
}

/** Whether this batch may have changed a line, or the lot that one names. */
const isRevised = ({ incomingLines, lots }: Stock): boolean =>
  incomingLines.length > 0 ||
  lots
    .values()
    .some((it) => it.row === null || it.status !== it.stored.status || it.expiresOn !== it.stored.expiresOn);

const lastDayOf = ({ lot }: DueGroup): number => lot?.expiresOn ?? Number.MAX_SAFE_INTEGER;

/** Earliest first. Checkout reads sums, however many serial numbers are on their way. */
export function dueGroupsOf(books: Books, stock: Stock): DueGroup[] {
  if (stock.item.incoming === 0) return [];
  const groups = !isRevised(stock)
    ? books.reader.get('due', { sku: stock.sku })
    : dueLines(books, stock).map((line) => {
        const { to: location, expectedOn, presell } = line.incoming;
        const lot = stock.lots.get(line.lot ?? '') ?? line.storedLot;
        return { location, lot, expectedOn, presell, units: dueOf(line) };
      });
  return groups.toSorted(
    (a, b) => a.expectedOn - b.expectedOn || a.location.rank - b.location.rank || lastDayOf(a) - lastDayOf(b),
  );
}

/** Judged on the day that it arrives. */
export function willSell(stock: Stock, group: DueGroup, terms: Terms): boolean {
  const wait = Math.max(0, group.expectedOn - group.location.today);
  return mayUse(terms, group.location) && !whyUnsellable(group, shelfLifeOf(stock, terms) + wait);
}

export const dueFor = (books: Books, stock: Stock, terms: Terms): DueGroup[] =>
  dueGroupsOf(books, stock).filter((group) => willSell(stock, group, terms));

/** Copies of the groups, without the first units, which will make up the safety stock. */
export function lessSafetyStock(books: Books, stock: Stock, groups: DueGroup[]): DueGroup[] {
  const { safetyStock } = stock.item;
  let unmet = safetyStock && safetyStock - freeUpTo(books, stock, ANY_TERMS, safetyStock);
  return groups.map((group) => {
    const kept = group.location.onlyWhenNamed ? 0 : Math.min(unmet, group.units);
    unmet -= kept;
    return { ...group, units: group.units - kept };
  });
}

export const unitsIn = (groups: DueGroup[]): number => sum(groups, (group) => group.units);

/** The units due that backorders on these terms may count on, those already taken among them. */
export function presaleFor(books: Books, stock: Stock, terms: Terms): number {
  if (stock.item.incoming === 0) return 0;
  const offered = dueFor(books, stock, terms).filter((group) => group.presell);
  return Math.max(0, unitsIn(lessSafetyStock(books, stock, offered)) - stock.item.shortfall);
}
