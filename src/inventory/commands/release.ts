import { announceOrder } from '../announce.js';
import type { Books } from '../books.js';
import { kitOf, merged, owedOf, partsOf } from '../cart.js';
import { claimKey, claimsByKey, drop, missingOf, openOf } from '../claims.js';
import { closeIfDone, invalidState, owedLines, refuseStale } from '../lifecycle.js';
import type { Line, Reservation } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { reservationView } from '../reservation-view.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';

export interface ReleaseOptions {
  expectedVersion?: number | undefined;
  /** The caller may give up only what the order cannot have. */
  missingOnly?: boolean;
}

export function release(
  target: Target,
  lines?: Line[],
  { expectedVersion, missingOnly }: ReleaseOptions = {},
) {
  return onReservation(target, [], (books, reservation) => {
    const { status } = reservation;
    if (status === 'released' || status === 'fulfilled') {
      const isRepeat = !lines && reservation.lines.some((line) => line.released > 0);
      return isRepeat ? null : invalidState(reservation, 'nothing is left to release');
    }
    const refusal =
      refuseStale(reservation, expectedVersion) ??
      (missingOnly ? refuseInStock(books, reservation, lines) : null);
    if (refusal) return refusal;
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

/** A kit is missing when any of its components is. */
function refuseInStock(books: Books, reservation: Reservation, request?: Line[]): Refusal | null {
  const claims = claimsByKey(reservation);
  const asked = request ? merged(request) : unshippedOf(books, reservation);
  for (const line of reservation.lines) {
    const missing = Math.max(
      ...partsOf(line).map(({ sku, quantity }) => {
        const claim = claims.get(claimKey(sku, kitOf(line)));
        return claim ? Math.ceil(missingOf(claim) / quantity) : 0;
      }),
    );
    if ((asked.get(line.sku) ?? 0) <= missing) continue;
    const detail = `A warehouse key may release only units that are missing, and ${quoted(line.sku)} is missing ${missing}.`;
    return new Refusal('forbidden', detail, { sku: line.sku });
  }
  return null;
}

const unshippedOf = (books: Books, reservation: Reservation): Map<string, number> =>
  new Map(reservationView(reservation, books.now).lines.map((it) => [it.sku, owedOf(it) - it.fulfilled]));

function releaseAll(books: Books, reservation: Reservation): Map<string, number> {
  for (const claim of reservation.claims) drop(books, claim, 'released');
  return unshippedOf(books, reservation);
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
