import { announceOrder } from './announce.js';
import type { Books } from './books.js';
import { kitOf, owedOf, partsOf } from './cart.js';
import { claimKey, claimsByKey, drop, isOverdue, missingOf, openOf } from './claims.js';
import type { Line, Reservation } from './records.js';
import { LIMITS } from '../limits.js';
import { invalidField, quoted, Refusal } from '../refusal.js';
import { settleAll } from './shortfall.js';

export const owedLines = (reservation: Reservation): Line[] =>
  reservation.lines.filter((it) => owedOf(it) > 0).map((it) => ({ sku: it.sku, quantity: owedOf(it) }));

export const invalidState = (reservation: Reservation, rule: string): Refusal =>
  new Refusal('invalid_state', `The reservation is ${reservation.status}; ${rule}.`, {
    reservationStatus: reservation.status,
  });

export function refuseUnlessHeld(reservation: Reservation, action: string): Refusal | null {
  if (reservation.status === 'held') return null;
  if (reservation.status !== 'expired') return invalidState(reservation, `only a hold can be ${action}`);
  return new Refusal('reservation_expired', `The hold has expired and cannot be ${action}; reserve again.`);
}

export function refuseStale({ version }: Reservation, expectedVersion: number | undefined): Refusal | null {
  if (expectedVersion === undefined || expectedVersion === version) return null;
  const detail = `The reservation is at version ${version}, not ${expectedVersion}: it has changed since.`;
  return new Refusal('stale_version', detail, { version });
}

/** Refuses a deadline that would let the hold live longer than its client's may. */
export function refuseDeadline(
  books: Books,
  client: string,
  createdAt: number,
  ttlSeconds: number,
): Refusal | null {
  const own = books.settingsOf(client).maxHoldSeconds;
  const left = Math.floor((createdAt - books.now) / 1000) + (own ?? LIMITS.holdSeconds);
  if (ttlSeconds <= left) return null;
  const rule =
    own === null ? 'a hold lives at most 7 days' : `a hold of ${quoted(client)} lives at most ${own} seconds`;
  return invalidField('ttlSeconds', `must be at most ${Math.max(0, left)}: ${rule} from its creation`);
}

/** A hold that has lost its units stays expired even if the database's clock then steps back. */
function hasLapsed(reservation: Reservation): boolean {
  if (reservation.status !== 'held' || reservation.claims.every((claim) => openOf(claim) > 0)) return false;
  const claims = claimsByKey(reservation);
  return reservation.lines.some(
    (line) =>
      owedOf(line) > 0 &&
      partsOf(line).some(({ sku }) => openOf(claims.get(claimKey(sku, kitOf(line)))!) === 0),
  );
}

/** Returns whether it expired the hold. */
export function expireIfDue(books: Books, reservation: Reservation): boolean {
  if (!isOverdue(reservation, books.now) && !hasLapsed(reservation)) return false;
  books.asSystem(() => {
    for (const claim of reservation.claims) drop(books, claim, 'expired');
    books.journal.update(reservation, { status: 'expired' });
    announceOrder(books, 'reservation.expired', reservation, owedLines(reservation));
    settleAll(books, reservation.skus);
  });
  return true;
}

/** Ends a reservation that has nothing left to ship. */
export function closeIfDone(books: Books, reservation: Reservation): void {
  const { claims } = reservation;
  if (claims.some((claim) => openOf(claim) > 0)) return;
  const shipped = claims.some((claim) => claim.allocations.some((it) => it.fulfilled > 0));
  books.journal.update(reservation, { status: shipped ? 'fulfilled' : 'released', expiresAt: null });
}

/** Open allocations carry a copy of the deadline, by which an item finds its overdue holds. */
export function setDeadline(books: Books, reservation: Reservation, expiresAt: number | null): void {
  books.journal.update(reservation, { expiresAt });
  for (const claim of reservation.claims) {
    if (missingOf(claim) > 0) books.journal.touch(claim);
    for (const allocation of claim.allocations) if (allocation.quantity > 0) books.journal.touch(allocation);
  }
}

const referenceKey = (client: string, reference: string): string => `${client}\n${reference}`;

function ownerOf(books: Books, client: string, reference: string): string | null {
  const stored =
    books.references.get(referenceKey(client, reference)) ??
    books.reader.get('referenceOwner', { client, reference });
  if (!stored) return null;
  // An overdue owner has to be marked expired to give the reference up, which takes its locks.
  const overdue = 'overdue' in stored && stored.overdue;
  const owner = overdue ? books.findReservation(stored.id) : books.reservations.get(stored.id);
  if (!owner) return stored.id;
  if (isOverdue(owner, books.now)) expireIfDue(books, owner);
  return owner.status === 'expired' || owner.status === 'released' ? null : owner.id;
}

/** A reference is its client's own. */
export function refuseTakenReference(books: Books, client: string, reference: string | null): Refusal | null {
  const reservationId = reference === null ? null : ownerOf(books, client, reference);
  if (reservationId === null) return null;
  const detail = `The reference ${quoted(reference!)} belongs to reservation ${reservationId}.`;
  return new Refusal('reference_in_use', detail, { reservationId });
}

export function takeReference(books: Books, reservation: Reservation): void {
  const { client, reference } = reservation;
  if (reference !== null) books.journal.put(books.references, referenceKey(client, reference), reservation);
}
