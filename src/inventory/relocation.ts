import { announceOrder } from './announce.js';
import type { Books } from './books.js';
import { allocate, allocationOf, deallocate } from './claims.js';
import { lapse } from './overdue.js';
import { holders } from './queues.js';
import type { Balance, Claim } from './records.js';

/** Offers `take` up to `units` free units elsewhere that the claim may have. */
type Search = (claim: Claim, units: number, take: (balance: Balance, quantity: number) => void) => unknown;

const overdraftOf = ({ held, committed, onHand }: Balance): number => held + committed - onHand;

/**
 * Allocated units have left the balance, and others have come free in exchange. Its orders get those
 * before anyone who waits does. What is left of the overdraft is for `settle`.
 */
export function relocate(books: Books, from: Balance, search: Search, hasRoom: () => boolean): void {
  if (overdraftOf(from) <= 0) return;
  lapse(books, books.stock(from.sku), 'all');
  if (overdraftOf(from) <= 0 || !hasRoom()) return;
  for (const claim of holders(books, from, overdraftOf(from))) {
    const allocation = allocationOf(claim, from)!;
    const before = allocation.quantity;
    search(claim, Math.min(before, overdraftOf(from)), (balance, quantity) => {
      deallocate(books, allocation, quantity, 'displaced');
      allocate(books, claim, balance, quantity, 'reallocated');
    });
    const quantity = before - allocation.quantity;
    if (quantity === 0) continue;
    announceOrder(books, 'reservation.reallocated', claim.order, [{ sku: from.sku, quantity }]);
    if (overdraftOf(from) === 0 || !hasRoom()) return;
  }
}
