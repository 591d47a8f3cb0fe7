import { announceOrder } from './announce.js';
import type { Books } from './books.js';
import { addMissing } from './claims.js';
import { dueGroupsOf, dueLines, lessSafetyStock, unitsIn, willSell } from './due.js';
import { lapse } from './overdue.js';
import { waiting } from './queues.js';
import { type DueGroup, EVERYTHING } from './reader.js';
import type { Claim, Lot, Order } from './records.js';
import { ANY_TERMS, pick } from './sellable.js';
import { Pool, Taker } from './sharing.js';
import { settle } from './shortfall.js';
import type { Stock } from './stock.js';

const keyOf = ({ locations, allowed, client, minShelfLifeDays }: Order): string =>
  JSON.stringify([locations, allowed && client, minShelfLifeDays]);

/** For each kind of terms, the pools that it may draw on. Units that serve the same terms are one pool. */
function poolsOf(stock: Stock, claims: Claim[], groups: DueGroup[]): Map<string, Pool[]> {
  const kinds = [...new Map(claims.map(({ order }) => [keyOf(order), order]))];
  const byTerms = new Map(kinds.map(([key]) => [key, [] as Pool[]]));
  const served = Map.groupBy(groups, (group) =>
    kinds.map(([, terms]) => Number(willSell(stock, group, terms))).join(''),
  );
  for (const [flags, alike] of served) {
    const pool = new Pool(unitsIn(alike));
    for (const [at, [key]] of kinds.entries()) if (flags[at] === '1') byTerms.get(key)!.push(pool);
  }
  return byTerms;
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
  const pools = poolsOf(stock, claims, lessSafetyStock(books, stock, offered));
  // Free units that are still to be handed out will cover some.
  const free = item.unsettled ? pick(books, stock, ANY_TERMS, books.sellableLocations, EVERYTHING) : 0;
  const limit = new Pool(item.backorderLimit + free);
  const takers = new Map(
    pools
      .entries()
      .map(([key, own]) => [key, { shortfall: new Taker(own), backordered: new Taker([...own, limit]) }]),
  );
  for (const claim of claims) {
    const { shortfall, backordered } = takers.get(keyOf(claim.order))!;
    shortfall.take(claim.shortfall);
    const quantity = backordered.take(claim.backordered);
    if (quantity === 0) continue;
    addMissing(books, claim, 'backordered', -quantity);
    addMissing(books, claim, 'shortfall', quantity);
    announceOrder(books, 'reservation.short', claim.order, [{ sku, quantity }]);
  }
  // A shortfall may have safety stock.
  settle(books, stock);
}

/** After a change of the lots' status or date. */
export function reviewPresaleOf(books: Books, stock: Stock, ...lots: Lot[]): void {
  if (stock.item.backordered === 0) return;
  const codes = new Set<string | null>(lots.map((lot) => lot.code));
  if (dueLines(books, stock).some((line) => codes.has(line.lot) && line.incoming.presell))
    reviewPresale(books, stock);
}
