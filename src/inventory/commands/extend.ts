import { LIMITS } from '../../limits.js';
import { announceOrder } from '../announce.js';
import { owedLines, refuseUnlessHeld, setDeadline } from '../lifecycle.js';
import { invalidField } from '../../refusal.js';
import { onReservation, type Target } from './on-reservation.js';

export function extend(target: Target, ttlSeconds: number) {
  return onReservation(target, [], (books, reservation) => {
    const notHeld = refuseUnlessHeld(reservation, 'extended');
    if (notHeld) return notHeld;
    const left = Math.floor((reservation.createdAt - books.now) / 1000) + LIMITS.holdSeconds;
    if (ttlSeconds > left) {
      return invalidField(
        'ttlSeconds',
        `must be at most ${left}: a hold lives at most 7 days from its creation`,
      );
    }
    setDeadline(books, reservation, books.now + ttlSeconds * 1000);
    announceOrder(books, 'reservation.extended', reservation, owedLines(reservation));
    return null;
  });
}
