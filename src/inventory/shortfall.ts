import { announceLevel } from './announce.js';
import type { Books } from './books.js';
import { isOverdue, missingOf } from './claims.js';
import { allocatedIn } from './groups.js';
import { gather } from './reader.js';
import type { Claim, Reservation } from './records.js';
import { Settlement } from './settlement.js';
import { FEW_LOCATIONS, readShelves } from './shelves.js';
import type { Stock } from './stock.js';
import { fitsInRoom, isStranded, readStranded } from './stranded.js';

/** Shortfalls that the command itself has just made, which count as units lost. */
type Losses = Iterable<[Claim, number]>;

/** The lots that may have to give up their allocations and those that could take them, in one round trip. */
export function readLotsToSettle(books: Books, stock: Stock): void {
  if (stock.current || !stock.tracked) return;
  const first = books.locations.size > FEW_LOCATIONS ? books.generalLocations : books.sellableLocations;
  const reads = [
    () => stock.item.unsettled || readStranded(books, stock),
    () => {
      readShelves(books, stock, first);
    },
  ];
  gather(reads, (read) => read());
}

/**
 * Restores the two invariants of an item after anything has changed it: no unit is allocated that
 * cannot ship, and no order waits for a unit that it could have. Counts, write-offs, recalls,
 * expiry, closed locations and backorders all end here.
 *
 * If that would move more orders than the command has room for, the item is left `unsettled`, and
 * `settleStep` does the rest.
 */
export function settle(books: Books, stock: Stock, lost?: Losses): void {
  const { item } = stock;
  const overdrawn = stock.balances.some((it) => allocatedIn(it) > it.onHand || isStranded(it));
  if (overdrawn && !item.unsettled) {
    const fits = readStranded(books, stock) && fitsInRoom(books, stock.balances.filter(isStranded));
    if (!fits) books.journal.update(item, { unsettled: true });
  }
  if (overdrawn || item.shortfall + item.backordered > 0) {
    const settlement = new Settlement(books, stock);
    for (const [claim, units] of lost ?? []) settlement.changeOf(claim).lost += units;
    if (overdrawn) settlement.evict();
    settlement.finish(() => {
      if (item.unsettled) settlement.coverOutOfTurn();
      else if (!settlement.coverInTurn()) books.journal.update(item, { unsettled: true });
    });
  }
  announceLevel(books, stock);
}

export function settleAll(books: Books, skus: Iterable<string>, lost?: Losses): void {
  const losses = lost && Map.groupBy(lost, ([claim]) => claim.sku);
  gather(new Set(skus), (sku) => {
    const stock = books.stock(sku);
    // An expiry settles items that have not been brought up to date.
    readLotsToSettle(books, stock);
    settle(books, stock, losses?.get(sku));
  });
}

/** Spares an order that a command names the wait for its step. */
export function settleOrder(books: Books, reservation: Reservation): void {
  if (isOverdue(reservation, books.now)) return;
  gather(reservation.claims, (claim) => {
    const stock = books.stock(claim.sku);
    if (!stock.item.unsettled) return;
    const settlement = new Settlement(books, stock);
    settlement.unstrand(claim);
    if (missingOf(claim) > 0) settlement.changeOf(claim);
    settlement.finish(() => {
      settlement.coverOutOfTurn();
    });
  });
}
