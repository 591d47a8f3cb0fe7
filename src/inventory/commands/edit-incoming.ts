import { dayOf } from '../../dates.js';
import { Refusal } from '../../refusal.js';
import { balanceFor, move, placeOf } from '../balances.js';
import type { Books } from '../books.js';
import { dueOf } from '../due.js';
import { addDue, announceIncoming, causeOf, type LotLine, refuseUnlessOpen, stillDue } from '../incoming.js';
import { stockToAdjust } from '../lots.js';
import { reviewPresale } from '../presale.js';
import { gather } from '../reader.js';
import type { Incoming } from '../records.js';
import type { AdjustedLine } from './adjust.js';
import { onIncoming } from './on-incoming.js';
import { moveStock } from './transfer.js';

function reviewPresales(books: Books, { presell }: Incoming, lines: LotLine[]): void {
  if (!presell) return;
  gather(new Set(lines.map((line) => line.sku)), (sku) => {
    reviewPresale(books, books.stock(sku));
  });
}

export const rescheduleIncoming = (id: string, date: string) =>
  onIncoming(id, [], (books, incoming) => {
    const refusal = refuseUnlessOpen(incoming, 'given another date');
    const expectedOn = dayOf(date);
    if (refusal || expectedOn === incoming.expectedOn) return refusal;
    const due = stillDue(incoming);
    books.journal.update(incoming, { expectedOn });
    announceIncoming(books, 'incoming.changed', incoming, due);
    // A lot may now come too late to be sold.
    reviewPresales(
      books,
      incoming,
      due.filter((line) => line.lot !== null),
    );
    return null;
  });

export function cancelIncoming(id: string, request: { lost?: boolean }, leaseToken?: string) {
  return onIncoming(id, [], (books, incoming) => {
    const { from, status } = incoming;
    const lost = from !== null && request.lost === true;
    if (status === 'cancelled' && lost === incoming.lost) return null;
    const closed = refuseUnlessOpen(incoming, 'cancelled');
    if (closed) return closed;

    const due = stillDue(incoming);
    for (const line of incoming.lines) {
      if (dueOf(line) === 0) continue;
      addDue(books, line.sku, -dueOf(line));
      books.journal.touch(line);
    }
    books.journal.update(incoming, { status: 'cancelled', lost });
    announceIncoming(books, 'incoming.cancelled', incoming, due);
    if (from) {
      books.readLots(due);
      const back = due.map((line) => ({ ...line, from: books.transit, to: from }));
      const refusal = lost
        ? writeOff(books, incoming, due, leaseToken)
        : moveStock(books, back, causeOf(incoming), { leaseToken });
      if (refusal) return refusal;
    }
    reviewPresales(books, incoming, due);
    return null;
  });
}

/** Nothing in transit is allocated or on sale, so there is nothing to settle. */
function writeOff(books: Books, incoming: Incoming, due: LotLine[], leaseToken?: string): Refusal | null {
  const cause = { ...causeOf(incoming), reason: 'lost' as const };
  const lines: AdjustedLine[] = [];
  for (const { sku, lot, quantity } of due) {
    const stock = stockToAdjust(books, sku, leaseToken);
    if (stock instanceof Refusal) return stock;
    const balance = balanceFor(books, stock, books.transit, lot === null ? null : books.findLot(stock, lot));
    move(books, balance, 'adjusted', { onHand: -quantity }, null, cause);
    lines.push({ ...placeOf(balance), delta: -quantity, onHand: balance.onHand });
  }
  books.emit('stock.adjusted', { ...cause, lines });
  return null;
}
