import { announceOrder } from '../announce.js';
import { balanceFor, move, placeOf, refuseOverfill } from '../balances.js';
import { invalidState } from '../lifecycle.js';
import { type Line, QUARANTINE_LOCATION } from '../records.js';
import { Refusal } from '../../refusal.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';
import { type ParcelLine, unpack } from './parcel.js';
import { Shipped, stillOutOf } from './shipped.js';

export interface ReturnRequest {
  lines: Omit<ParcelLine, 'location'>[];
  location?: string;
  reference?: string | null;
  note?: string | null;
}

export function returnGoods(target: Target, request: ReturnRequest) {
  return onReservation(target, [], (books, reservation) => {
    if (reservation.status !== 'confirmed' && reservation.status !== 'fulfilled') {
      return invalidState(reservation, 'nothing has shipped');
    }
    const named = request.location === undefined ? null : books.namedLocation(request.location);
    if (named instanceof Refusal) return named;
    const parcels = unpack(books, reservation, request.lines);
    if (parcels instanceof Refusal) return parcels;
    const shipped = new Shipped(books, reservation);

    const { reference, note } = request;
    const cause = reference || note ? { id: books.newId(), reference, note } : null;
    const lines: Line[] = [];
    for (const parcel of parcels) {
      const allocations = shipped.sourcesOf(parcel);
      if (allocations instanceof Refusal) return allocations;
      const stock = books.stock(parcel.sku);
      let left = parcel.quantity;
      for (const allocation of allocations) {
        const quantity = Math.min(left, stillOutOf(allocation));
        if (quantity === 0) continue;
        const [lot, origin] = [shipped.lotOf(allocation), allocation.balance.location];
        const location = named ?? (lot ? books.locations.get(QUARANTINE_LOCATION)! : origin);
        const balance = balanceFor(books, stock, location, lot);
        const overfill = refuseOverfill(stock, balance, quantity);
        if (overfill) return overfill;
        books.journal.update(allocation, { returned: allocation.returned + quantity });
        move(books, balance, 'returned', { onHand: quantity }, reservation.id, cause);
        lines.push({ ...placeOf(balance), quantity });
        left -= quantity;
      }
    }
    announceOrder(books, 'reservation.returned', reservation, lines, { returnReference: reference, note });
    settleAll(books, reservation.skus);
    return null;
  });
}
