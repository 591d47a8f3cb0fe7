import { isShort, offersFor, place } from '../allocation.js';
import { describeShortages, insufficientStock, shortagesOf } from '../shortages.js';
import { announceOrder } from '../announce.js';
import { move } from '../balances.js';
import type { Books } from '../books.js';
import { allocatedOf, openOf } from '../claims.js';
import { limitedIncreases, refusePastLimit } from '../customer-limits.js';
import {
  invalidState,
  owedLines,
  refuseStale,
  refuseTakenReference,
  setDeadline,
  takeReference,
} from '../lifecycle.js';
import { requireNoOverdue } from '../overdue.js';
import { gather } from '../reader.js';
import type { Claim, Reservation, Shortage } from '../records.js';
import { Refusal } from '../../refusal.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';

export function confirm(target: Target, expectedVersion?: number, overrideLimits = false) {
  return onReservation(target, [], (books, reservation) => {
    const { status } = reservation;
    if (status === 'released') return invalidState(reservation, 'it can no longer be confirmed');
    if (reservation.lateShortages) return tooLate(reservation.lateShortages);
    // A repeated payment webhook must not be told that an amended order is not what was paid for.
    const stale =
      expectedVersion === reservation.paidVersion ? null : refuseStale(reservation, expectedVersion);
    if (stale) return stale;
    if (status === 'expired') return confirmLate(books, reservation, overrideLimits);
    if (status !== 'held') return null;

    const refusal = refuseMissing(books, reservation, (claim) => claim.shortfall > 0);
    if (refusal) return refusal;
    for (const claim of reservation.claims) {
      for (const { balance, quantity } of claim.allocations) {
        if (quantity > 0)
          move(books, balance, 'confirmed', { held: -quantity, committed: quantity }, reservation.id);
      }
    }
    markPaid(books, reservation);
    return null;
  });
}

/** Refuses a reservation in which some claim `lacks` units, reporting each such item. */
export function refuseMissing(books: Books, reservation: Reservation, lacks: (claim: Claim) => boolean) {
  const skus = new Set(reservation.claims.filter(lacks).map((claim) => claim.sku));
  if (skus.size === 0) return null;
  const totals = new Map(
    [...skus].map((sku) => [sku, { stock: books.stock(sku), requested: 0, inStock: 0 }]),
  );
  for (const claim of reservation.claims) {
    const total = totals.get(claim.sku);
    if (!total) continue;
    total.requested += openOf(claim);
    total.inStock += allocatedOf(claim);
  }
  const offers = reservation.skus.flatMap((sku) => totals.get(sku) ?? []);
  gather(offers, ({ stock }) => {
    requireNoOverdue(books, stock);
  });
  return insufficientStock(shortagesOf(books, offers, reservation));
}

function markPaid(books: Books, reservation: Reservation): void {
  books.journal.update(reservation, { status: 'confirmed' });
  if (reservation.customer !== null) books.journal.update(reservation, { boughtAt: books.now });
  setDeadline(books, reservation, null);
  announceOrder(books, 'reservation.confirmed', reservation, owedLines(reservation));
}

/** With no shortages, the cause was a customer's limit. */
function tooLate(shortages: Shortage[]): Refusal {
  const detail =
    shortages.length > 0
      ? `The hold expired and its stock has gone; refund the payment. ${describeShortages(shortages)}`
      : 'The hold expired, and would now take the customer past a limit; refund the payment.';
  return new Refusal('reservation_expired', detail, { shortages }, true);
}

function confirmLate(books: Books, reservation: Reservation, overrideLimits: boolean): Refusal | null {
  const taken = refuseTakenReference(books, reservation.client, reservation.reference);
  if (taken) return taken;
  const offers = offersFor(books, reservation.lines, reservation);
  const short = offers.filter(isShort);
  const limited = overrideLimits ? [] : limitedIncreases(books, reservation.lines);
  if (short.length > 0 || refusePastLimit(books, reservation.customer, limited, reservation)) {
    const lateShortages = shortagesOf(books, short, reservation);
    books.journal.update(reservation, { lateShortages });
    return tooLate(lateShortages);
  }
  books.journal.update(reservation, { late: true });
  takeReference(books, reservation);
  markPaid(books, reservation);
  place(books, reservation, offers, 'confirmed');
  settleAll(books, reservation.skus);
  return null;
}
