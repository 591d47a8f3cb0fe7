import type { Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { type Movement, QUARANTINE_LOCATION } from './records.js';

/** An order ships what it was given, whatever has become of its client's list since. */
function isOpenToAll(books: Books, { kind, balance, reservationId }: Movement): boolean {
  if (balance.location.transit) return true;
  if (kind === 'returned') return balance.location.code === QUARANTINE_LOCATION;
  // An order's `adjusted` only goes with one of the other two.
  if (reservationId === null || !['fulfilled', 'unfulfilled', 'adjusted'].includes(kind)) return false;
  return books.reservations.get(reservationId)?.client === books.client;
}

/** Judged by the ledger from entry `from` on, so that it also holds where a command names no location. */
export function refuseChangeElsewhere(books: Books, from: number): Refusal | null {
  const { locations } = books.settingsOf(books.client);
  if (!locations) return null;
  const outside = books.movements
    .slice(from)
    .find((it) => it.onHand !== 0 && !locations.has(it.balance.location.code) && !isOpenToAll(books, it));
  return outside ? books.notTheirs(outside.balance.location.code) : null;
}
