import type { Books } from './books.js';
import { skusOf } from './cart.js';
import type { Reservation, ReservationLine, Terms } from './records.js';

export interface Labels {
  reference?: string | null;
  customer?: string | null;
  metadata?: Record<string, unknown>;
}

type Start = Pick<Reservation, 'client' | 'status' | 'expiresAt' | 'sale'>;

/** Adds a reservation that has no units yet. */
export function newReservation(
  books: Books,
  { client, status, expiresAt, sale }: Start,
  { reference = null, customer = null, metadata }: Labels,
  terms: Terms,
  lines: ReservationLine[],
): Reservation {
  const reservation: Reservation = {
    kind: 'reservation',
    row: null,
    id: books.newId(),
    client,
    reference,
    status,
    version: 1,
    late: false,
    createdAt: books.now,
    expiresAt,
    locations: terms.locations,
    allowed: terms.allowed,
    customer,
    boughtAt: customer === null ? null : books.now,
    sale,
    paidVersion: null,
    minShelfLifeDays: terms.minShelfLifeDays,
    metadata: metadata ?? null,
    lines,
    skus: skusOf(lines),
    lateShortages: null,
    claims: [],
  };
  books.journal.put(books.reservations, reservation.id, reservation);
  books.journal.touch(reservation);
  return reservation;
}
