import { isShort, offersFor, place, trimmed } from '../allocation.js';
import { insufficientStock, shortagesOf } from '../shortages.js';
import { announceLevel, announceOrder } from '../announce.js';
import { cartOf, refuseOverLimit, skusOf, termsOf, type TermsRequest } from '../cart.js';
import type { Command } from '../command.js';
import { owedLines, refuseTakenReference, takeReference } from '../lifecycle.js';
import type { Line, Reservation } from '../records.js';
import { Refusal } from '../../refusal.js';
import { reservationView, type ReservationView } from '../reservation-view.js';

export interface ReserveRequest extends TermsRequest {
  lines: Line[];
  reference?: string | null;
  ttlSeconds?: number;
  allowPartial?: boolean;
  metadata?: Record<string, unknown>;
}

export function reserve(request: ReserveRequest, defaultTtlSeconds: number): Command<ReservationView> {
  const reference = request.reference ?? null;
  return {
    lane: 'checkout',
    lines: request.lines,
    reference,
    decide(books) {
      const terms = termsOf(books, request);
      if (terms instanceof Refusal) return terms;
      let lines = cartOf(books, request.lines);
      if (lines instanceof Refusal) return lines;
      // Before stock, so that a second click on the last unit learns of the first.
      const refusal = refuseOverLimit(books, lines) ?? refuseTakenReference(books, books.client, reference);
      if (refusal) return refusal;

      let offers = offersFor(books, lines, terms);
      const short = offers.filter(isShort);
      if (request.allowPartial) lines = trimmed(lines, offers);
      if (short.length > 0) {
        const nothing = !request.allowPartial || lines.every((line) => line.quantity === 0);
        if (nothing) return insufficientStock(shortagesOf(books, short, terms));
        offers = offersFor(books, lines, terms);
      }

      const reservation: Reservation = {
        kind: 'reservation',
        row: null,
        id: books.newId(),
        client: books.client,
        reference,
        status: 'held',
        version: 1,
        late: false,
        createdAt: books.now,
        expiresAt: books.now + (request.ttlSeconds ?? defaultTtlSeconds) * 1000,
        locations: terms.locations,
        allowed: terms.allowed,
        customer: null,
        boughtAt: null,
        sale: false,
        paidVersion: null,
        minShelfLifeDays: terms.minShelfLifeDays,
        metadata: request.metadata ?? null,
        lines,
        skus: skusOf(lines),
        lateShortages: null,
        claims: [],
      };
      books.journal.put(books.reservations, reservation.id, reservation);
      books.journal.touch(reservation);
      takeReference(books, reservation);
      place(books, reservation, offers, 'held');
      announceOrder(books, 'reservation.held', reservation, owedLines(reservation));
      for (const { stock } of offers) announceLevel(books, stock);
      return reservationView(reservation, books.now);
    },
  };
}
