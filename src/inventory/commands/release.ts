import { announceOrder } from '../announce.js';
import type { Books } from '../books.js';
import { kitOf, merged, owedOf, partsOf } from '../cart.js';
import { claimKey, claimsByKey, drop, openOf } from '../claims.js';
import { closeIfDone, invalidState, owedLines } from '../lifecycle.js';
import type { Line, Reservation } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { reservationView } from '../reservation-view.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';

export function release(target: Target, lines?: Line[]) {
  return onReservation(target, [], (books, reservation) => {
    const { status } = reservation;
    if (status === 'released' || status === 'fulfilled') {
      const isRepeat = !lines && reservation.lines.some((line) => line.released > 0);
      return isRepeat ? null : invalidState(reservation, 'nothing is left to release');
    }
    const freed = lines ? releaseSome(books, reservation, lines) : releaseAll(books, reservation);
    if (freed instanceof Refusal) return freed;

    books.journal.update(reservation, {
      lines: reservation.lines.map((line) => ({
        ...line,
        released: line.released + (freed.get(line.sku) ?? 0),
      })),
    });
    // An expired hold has no units, but what is left of its cart may still be paid for.
    if (status !== 'expired' || owedLines(reservation).length === 0) closeIfDone(books, reservation);
    // The buyer has not paid yet, and what they would pay for has changed.
    if (reservation.status === 'held' || reservation.status === 'expired')
      books.journal.update(reservation, { version: reservation.version + 1 });
    const released = [...freed].map(([sku, quantity]) => ({ sku, quantity })).filter((it) => it.quantity > 0);
    announceOrder(books, 'reservation.released', reservation, released);
    settleAll(books, reservation.skus);
    return null;
  });
}

function releaseAll(books: Books, reservation: Reservation): Map<string, number> {
  for (const claim of reservation.claims) drop(books, claim, 'released');
  return new Map(
    reservationView(reservation, books.now).lines.map((it) => [it.sku, owedOf(it) - it.fulfilled]),
  );
}

function releaseSome(books: Books, reservation: Reservation, request: Line[]): Map<string, number> | Refusal {
  const claims = claimsByKey(reservation);
  const lines = new Map(reservation.lines.map((line) => [line.sku, line]));
  const freed = merged(request);
  for (const [sku, quantity] of freed) {
    const line = lines.get(sku);
    if (!line) return new Refusal('unknown_sku', `The reservation has no line for ${quoted(sku)}.`, { sku });
    for (const part of partsOf(line)) {
      const claim = claims.get(claimKey(part.sku, kitOf(line)));
      const left =
        reservation.status === 'expired'
          ? owedOf(line)
          : Math.floor((claim ? openOf(claim) : 0) / part.quantity);
      if (quantity > left) {
        return new Refusal(
          'quantity_exceeded',
          `Only ${left} of ${quoted(sku)} can be released, not ${quantity}.`,
          { sku },
        );
      }
      if (claim) drop(books, claim, 'released', quantity * part.quantity);
    }
  }
  return freed;
}
