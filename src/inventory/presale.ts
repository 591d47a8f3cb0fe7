import { announceOrder } from './announce.js';
import type { Books } from './books.js';
import { addMissing } from './claims.js';
import { dueGroupsOf, dueLines, lessSafetyStock, willSell } from './due.js';
import { lapse } from './overdue.js';
import { waiting } from './queues.js';
import { type DueGroup, EVERYTHING } from './reader.js';
import type { Claim, Lot } from './records.js';
import { ANY_TERMS, pick } from './sellable.js';
import { settle } from './shortfall.js';
import type { Stock } from './stock.js';

/** For each claim the groups that it could have, those that fewest others could have first. */
function choicesOf(stock: Stock, claims: Claim[], groups: DueGroup[]): DueGroup[][] {
  const rivals = new Map(groups.map((group) => [group, 0]));
  const byTerms = new Map<string, { groups: DueGroup[]; claims: number }>();
  const choices = claims.map(({ order }) => {
    const key = JSON.stringify([order.locations, order.allowed && order.client, order.minShelfLifeDays]);
    const choice = byTerms.getOrInsertComputed(key, () => ({
      groups: groups.filter((group) => willSell(stock, group, order)),
      claims: 0,
    }));
    choice.claims++;
    return choice.groups;
  });
  for (const choice of byTerms.values())
    for (const group of choice.groups) rivals.set(group, rivals.get(group)! + choice.claims);
  // The last is drawn on first.
  for (const choice of byTerms.values()) choice.groups.sort((a, b) => rivals.get(b)! - rivals.get(a)!);
  return choices;
}

/** Returns how many of `units` the groups could not give. */
function draw(groups: DueGroup[], units: number): number {
  let left = units;
  while (left > 0 && groups.length > 0) {
    const group = groups.at(-1)!;
    const taken = Math.min(left, group.units);
    group.units -= taken;
    left -= taken;
    if (group.units === 0) groups.pop();
  }
  return left;
}

/**
 * After presold units have been lost, and the item settled: shares out what is still due and the backorder limit
 * in the order of the queue. The backorders that get nothing become shortfall.
 */
export function reviewPresale(books: Books, stock: Stock): void {
  const { item, sku } = stock;
  if (item.backordered <= item.backorderLimit) return;
  lapse(books, stock, 'all');
  const claims = [...waiting(books, stock, books.reader.get('queues', { sku }))];
  const offered = dueGroupsOf(books, stock).filter((group) => group.presell);
  const choices = choicesOf(stock, claims, lessSafetyStock(books, stock, offered));
  // Free units that are still to be handed out will cover some.
  const free = item.unsettled ? pick(books, stock, ANY_TERMS, books.sellableLocations, EVERYTHING) : 0;
  let room = item.backorderLimit + free;
  for (const [at, claim] of claims.entries()) {
    draw(choices[at]!, claim.shortfall);
    const uncovered = draw(choices[at]!, claim.backordered);
    const quantity = Math.max(0, uncovered - room);
    room -= uncovered - quantity;
    if (quantity === 0) continue;
    addMissing(books, claim, 'backordered', -quantity);
    addMissing(books, claim, 'shortfall', quantity);
    announceOrder(books, 'reservation.short', claim.order, [{ sku, quantity }]);
  }
  // A shortfall may have safety stock.
  settle(books, stock);
}

/** After a change of the lot's status or date. */
export function reviewPresaleOf(books: Books, stock: Stock, lot: Lot): void {
  if (stock.item.backordered === 0) return;
  if (dueLines(books, stock).some((line) => line.lot === lot.code && line.incoming.presell))
    reviewPresale(books, stock);
}
