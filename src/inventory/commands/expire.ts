import type { Command } from '../command.js';
import { expireIfDue } from '../lifecycle.js';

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
