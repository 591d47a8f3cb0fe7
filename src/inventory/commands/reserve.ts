import { fallShort, isShort, offersFor, place, trimmed } from '../allocation.js';
import { insufficientStock, shortagesOf } from '../shortages.js';
import { announceLevel, announceOrder } from '../announce.js';
import type { Books } from '../books.js';
import { cartOf, refuseOverLimit, termsOf, type TermsRequest } from '../cart.js';
import type { Command } from '../command.js';
import { refuseOverCustomerLimit } from '../customer-limits.js';
import { owedLines, refuseDeadline, refuseTakenReference, takeReference } from '../lifecycle.js';
import { type Labels, newReservation } from '../new-reservation.js';
import type { Line, Terms } from '../records.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import { datedView } from '../expected.js';
import type { ReservationView } from '../reservation-view.js';
import { settleAll } from '../shortfall.js';

export interface ReserveRequest extends TermsRequest, Labels {
  lines: Line[];
  ttlSeconds?: number;
  allowPartial?: boolean;
  paid?: boolean;
  allowShort?: boolean;
  /** Its owner, if that is not the sender. */
  client?: string;
  overrideLimits?: boolean;
}

export function reserve(request: ReserveRequest, defaultTtlSeconds: number): Command<ReservationView> {
  const { reference = null, customer = null, paid, allowShort, overrideLimits } = request;
  return {
    lane: 'checkout',
    lines: request.lines,
    reference,
    decide(books) {
      const { client = books.client } = request;
      const terms = (allowShort ? refuseAllowShort(request) : null) ?? termsFor(books, request, client);
      if (terms instanceof Refusal) return terms;
      const expiresAt = paid ? null : deadlineOf(books, client, request.ttlSeconds, defaultTtlSeconds);
      if (expiresAt instanceof Refusal) return expiresAt;
      let lines = cartOf(books, request.lines);
      if (lines instanceof Refusal) return lines;
      // The reference comes before stock and the customer's limit, so that a second click learns of the first.
      const refusal =
        (overrideLimits ? null : refuseOverLimit(books, lines)) ??
        refuseTakenReference(books, client, reference) ??
        (overrideLimits ? null : refuseOverCustomerLimit(books, customer, lines));
      if (refusal) return refusal;

      let offers = offersFor(books, lines, terms);
      const short = offers.filter(isShort);
      if (request.allowPartial) lines = trimmed(lines, offers);
      if (short.length > 0 && !allowShort) {
        const nothing = !request.allowPartial || lines.every((line) => line.quantity === 0);
        if (nothing) return insufficientStock(shortagesOf(books, short, terms));
        offers = offersFor(books, lines, terms);
      }

      const status = paid ? 'confirmed' : 'held';
      const reservation = newReservation(
        books,
        { client, status, expiresAt, sale: false },
        request,
        terms,
        lines,
      );
      takeReference(books, reservation);
      place(books, reservation, offers, status);
      announceOrder(
        books,
        paid ? 'reservation.confirmed' : 'reservation.held',
        reservation,
        owedLines(reservation),
      );
      if (allowShort) settleAll(books, reservation.skus, fallShort(books, reservation, short));
      else for (const { stock } of offers) announceLevel(books, stock);
      return datedView(books, reservation, !paid);
    },
  };
}

function refuseAllowShort({ paid, allowPartial }: ReserveRequest): Refusal | null {
  if (!paid)
    return invalidField('allowShort', 'is for an order that has been sold, so it needs "paid": true');
  return allowPartial
    ? invalidField('allowShort', 'keeps the lines that "allowPartial" would lower; send one of them')
    : null;
}

/** An order is bound by its owner's locations, whoever sent it. */
function termsFor(books: Books, request: ReserveRequest, client: string): Terms | Refusal {
  const terms = termsOf(books, request);
  if (client === books.client || terms instanceof Refusal) return terms;
  // A mistyped owner would never see the order.
  if (!books.hasClient(client))
    return invalidField('client', `must be known, and ${quoted(client)} is not; make its key first`);
  return { ...terms, allowed: books.settingsOf(client).locations };
}

function deadlineOf(
  books: Books,
  client: string,
  asked: number | undefined,
  usual: number,
): number | Refusal {
  const most = books.settingsOf(client).maxHoldSeconds;
  if (most === null) return books.now + (asked ?? usual) * 1000;
  const seconds = asked ?? Math.min(usual, most);
  return refuseDeadline(books, client, books.now, seconds) ?? books.now + seconds * 1000;
}
