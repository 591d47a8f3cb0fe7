import { move, placeOf } from './balances.js';
import type { Books } from './books.js';
import type { Balance, Cause, Reservation } from './records.js';

/** A count at or after the instant already shows whatever happened then. */
export const isCountedSince = ({ countedAt }: Balance, instant: number): boolean =>
  countedAt !== null && countedAt >= instant;

/** What an order has shown to be wrong in the books. No goods come or go. */
export class Corrections {
  private readonly byReason = new Map<'found' | 'correction', { cause: Cause; lines: object[] }>();

  constructor(
    private readonly books: Books,
    private readonly reservation: Reservation,
    private readonly occurredAt?: number,
  ) {}

  /** More has left than the books had. */
  found(balance: Balance, units: number): void {
    this.add('found', 'sold beyond what was on hand', balance, units);
  }

  /** Cancels a movement that a count has already taken in. */
  offset(balance: Balance, delta: number): void {
    this.add('correction', 'already in a later count', balance, delta);
  }

  announce(): void {
    const reservationId = this.reservation.id;
    for (const { cause, lines } of this.byReason.values())
      this.books.emit('stock.adjusted', { ...cause, reservationId, lines });
  }

  private add(reason: 'found' | 'correction', note: string, balance: Balance, delta: number): void {
    const { books, reservation } = this;
    const { cause, lines } = this.byReason.getOrInsertComputed(reason, () => ({
      cause: { id: books.newId(), reason, reference: reservation.reference, note },
      lines: [],
    }));
    move(books, balance, 'adjusted', { onHand: delta }, reservation.id, cause, this.occurredAt);
    lines.push({ ...placeOf(balance), delta, onHand: balance.onHand });
  }
}
