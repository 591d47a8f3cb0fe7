import type { Command } from '../command.js';
import { Refusal } from '../../refusal.js';
import { datedView } from '../expected.js';
import { gather } from '../reader.js';
import type { ReservationView } from '../reservation-view.js';
import { type Target, targeted } from './on-reservation.js';

export function readReservation(target: Target): Command<ReservationView> {
  return {
    lane: 'read',
    lines: [],
    reservationIds: [target.id],
    isolated: true,
    decide(books) {
      const reservation = targeted(books, target);
      return reservation instanceof Refusal ? reservation : datedView(books, reservation);
    },
  };
}

export function readReservations(ids: string[]): Command<ReservationView[]> {
  return {
    lane: 'read',
    lines: [],
    reservationIds: ids,
    isolated: true,
    decide(books) {
      const views: ReservationView[] = [];
      gather(ids, (id) => views.push(datedView(books, books.findReservation(id)!)));
      return views;
    },
  };
}
