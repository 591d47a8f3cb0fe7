import { announceOrder } from '../announce.js';
import { owedLines, refuseDeadline, refuseUnlessHeld, setDeadline } from '../lifecycle.js';
import { onReservation, type Target } from './on-reservation.js';

export function extend(target: Target, ttlSeconds: number) {
  return onReservation(target, [], (books, reservation) => {
    const refusal =
      refuseUnlessHeld(reservation, 'extended') ??
      refuseDeadline(books, reservation.client, reservation.createdAt, ttlSeconds);
    if (refusal) return refusal;
    setDeadline(books, reservation, books.now + ttlSeconds * 1000);
    announceOrder(books, 'reservation.extended', reservation, owedLines(reservation));
    return null;
  });
}
