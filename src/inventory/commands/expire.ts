import { drop } from '../claims.js';
import type { Command } from '../command.js';
import { expireIfDue, setDeadline } from '../lifecycle.js';

/** The deadline is judged again here, under the lock: the hold may have been paid or extended since. */
export function expire(id: string): Command<boolean> {
  return {
    lane: 'backoffice',
    lines: [],
    reservationIds: [id],
    isolated: true,
    decide(books) {
      const reservation = books.findReservation(id);
      return reservation !== null && expireIfDue(books, reservation);
    },
  };
}

/** Makes now the deadline, unless the hold has been paid or has ended since it was listed. */
export function expireEarly(id: string): Command<boolean> {
  return {
    ...expire(id),
    decide(books) {
      const reservation = books.findReservation(id);
      if (reservation?.status !== 'held' || expireIfDue(books, reservation)) return false;
      // Here, so that the ledger names the caller and not the clock.
      for (const claim of reservation.claims) drop(books, claim, 'expired');
      setDeadline(books, reservation, books.now);
      return expireIfDue(books, reservation);
    },
  };
}
