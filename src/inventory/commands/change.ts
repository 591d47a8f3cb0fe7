import { isShort, offersFor, place } from '../allocation.js';
import { insufficientStock, shortagesOf } from '../shortages.js';
import { announceOrder } from '../announce.js';
import type { Books } from '../books.js';
import { cartOf, refuseOverLimit, skusOf } from '../cart.js';
import { allocatedOf, drop } from '../claims.js';
import { refuseOverCustomerLimit } from '../customer-limits.js';
import { owedLines, refuseUnlessHeld } from '../lifecycle.js';
import type { Balance, Line, Movement, Reservation } from '../records.js';
import { Refusal } from '../../refusal.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';

export function changeLines(target: Target, request: Line[], overrideLimits = false) {
  return onReservation(target, request, (books, reservation) => {
    const notHeld = refuseUnlessHeld(reservation, 'changed');
    if (notHeld) return notHeld;
    const lines = cartOf(books, request);
    if (lines instanceof Refusal) return lines;
    if (isSameCart(reservation, lines)) return null;
    const overLimit = overrideLimits
      ? null
      : (refuseOverLimit(books, lines) ??
        refuseOverCustomerLimit(books, reservation.customer, lines, reservation));
    if (overLimit) return overLimit;

    const firstMovement = books.movements.length;
    const had = new Map<string, number>();
    for (const claim of reservation.claims) {
      had.set(claim.sku, (had.get(claim.sku) ?? 0) + allocatedOf(claim));
      drop(books, claim, 'changed');
    }
    const offers = offersFor(books, lines, reservation, { lines: reservation.lines, allocated: had });
    const short = offers.filter(isShort);
    if (short.length > 0) return insufficientStock(shortagesOf(books, short, reservation));

    // Items that have left the cart stay listed, since their emptied allocations are found through the list.
    const skus = [...new Set([...reservation.skus, ...skusOf(lines)])];
    books.journal.update(reservation, { lines, skus, version: reservation.version + 1 });
    place(books, reservation, offers, 'changed');
    netMovements(books, firstMovement);
    announceOrder(books, 'reservation.changed', reservation, owedLines(reservation));
    settleAll(books, skus);
    return null;
  });
}

function isSameCart(reservation: Reservation, lines: Line[]): boolean {
  const owed = owedLines(reservation);
  return (
    owed.length === lines.length &&
    owed.every((line, at) => line.sku === lines[at]!.sku && line.quantity === lines[at]!.quantity)
  );
}

/** The ledger shows what a change came to, not the whole cart leaving and coming back. */
function netMovements(books: Books, from: number): void {
  const steps = books.movements.splice(from);
  const net = new Map<Balance, Movement>();
  for (const step of steps)
    net.set(step.balance, { ...step, held: step.held + (net.get(step.balance)?.held ?? 0) });
  for (const movement of net.values()) if (movement.held !== 0) books.movements.push(movement);
  books.journal.onUndo(() => {
    books.movements.length = from;
    for (const step of steps) books.movements.push(step);
  });
}
