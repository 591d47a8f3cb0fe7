import type { Command } from '../command.js';
import { Refusal } from '../../refusal.js';
import { reservationView, type ReservationView } from '../reservation-view.js';
import { type Target, targeted } from './on-reservation.js';

export function readReservation(target: Target): Command<ReservationView> {
  return {
    lane: 'read',
    lines: [],
    reservationIds: [target.id],
    isolated: true,
    decide(books) {
      const reservation = targeted(books, target);
      return reservation instanceof Refusal ? reservation : reservationView(reservation, books.now);
    },
  };
}

export function readReservations(ids: string[]): Command<ReservationView[]> {
  return {
    lane: 'read',
    lines: [],
    reservationIds: ids,
    isolated: true,
    decide: (books) => ids.map((id) => reservationView(books.findReservation(id)!, books.now)),
  };
}
