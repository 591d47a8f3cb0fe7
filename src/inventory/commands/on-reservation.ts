import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { expireIfDue } from '../lifecycle.js';
import type { Reservation } from '../records.js';
import { Refusal } from '../../refusal.js';
import { datedView } from '../expected.js';
import type { ReservationView } from '../reservation-view.js';

export interface Target {
  id: string;
  /** When set, another client's reservation is as good as absent. */
  ownedBy?: string | undefined;
  /** And so is any that is not a till sale. */
  salesOnly?: boolean;
}

export function targeted(books: Books, { id, ownedBy, salesOnly }: Target): Reservation | Refusal {
  const reservation = books.findReservation(id);
  const isOwn = ownedBy === undefined || reservation?.client === ownedBy;
  if (reservation && isOwn && (reservation.sale || !salesOnly)) return reservation;
  return new Refusal('not_found', `No reservation has the id ${id}.`);
}

/** A command on one reservation, which it sees with its deadline applied and answers with. */
export function onReservation(
  target: Target,
  lines: Command<unknown>['lines'],
  act: (books: Books, reservation: Reservation) => Refusal | null,
): Command<ReservationView> {
  return {
    lane: 'checkout',
    lines,
    reservationIds: [target.id],
    decide(books) {
      const reservation = targeted(books, target);
      if (reservation instanceof Refusal) return reservation;
      expireIfDue(books, reservation);
      return act(books, reservation) ?? datedView(books, reservation);
    },
  };
}
