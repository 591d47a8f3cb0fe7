import { Refusal } from '../../refusal.js';
import { announceOrder } from '../announce.js';
import { balanceFor, move, placeOf, refuseOverfill } from '../balances.js';
import type { Books } from '../books.js';
import { kitOf, owedOf, partsOf } from '../cart.js';
import { allocationFor, claimKey, drop, openOf, shippedOf } from '../claims.js';
import { Corrections, isCountedSince } from '../corrections.js';
import { closeIfDone, invalidState } from '../lifecycle.js';
import type { Shipment } from '../reader.js';
import type { Allocation, Line, Reservation } from '../records.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';
import { type Parcel, type ParcelLine, unpack } from './parcel.js';
import { Shipped, stillOutOf } from './shipped.js';

export function unfulfill(target: Target, lines?: ParcelLine[]) {
  return onReservation(target, [], (books, reservation) => {
    if (reservation.sale) return invalidState(reservation, 'a till sale cannot be undone, so take a return');
    if (reservation.status !== 'confirmed' && reservation.status !== 'fulfilled')
      return invalidState(reservation, 'nothing has shipped');
    for (const { location } of lines ?? []) {
      const named = location === undefined ? null : books.namedLocation(location);
      if (named instanceof Refusal) return named;
    }
    const history = historyOf(books, reservation);
    const shipped = new Shipped(books, reservation);
    const parcels = lines ? unpack(books, reservation, lines) : shipped.allocations.map(parcelOf);
    if (parcels instanceof Refusal) return parcels;
    if (parcels.length === 0) {
      const isRepeat = history.some((it) => it.units < 0);
      return isRepeat ? null : invalidState(reservation, 'nothing has shipped that has not come back');
    }

    books.journal.update(reservation, { status: 'confirmed' });
    const reversal = new Reversal(books, reservation, shipped, history);
    for (const parcel of parcels) {
      const refusal = reversal.takeBack(parcel);
      if (refusal) return refusal;
    }
    freeReleased(books, reservation);
    closeIfDone(books, reservation);
    announceOrder(books, 'reservation.unfulfilled', reservation, reversal.lines);
    reversal.corrections.announce();
    settleAll(books, reservation.skus);
    return null;
  });
}

const parcelOf = (allocation: Allocation): Parcel => ({
  ...placeOf(allocation.balance),
  quantity: stillOutOf(allocation),
  claims: [allocation.claim],
});

function historyOf(books: Books, { id }: Reservation): Shipment[] {
  const unwritten = books.movements
    .filter((it) => it.reservationId === id && (it.kind === 'fulfilled' || it.kind === 'unfulfilled'))
    .map((it) => ({ ...placeOf(it.balance), at: books.now, units: -it.onHand }));
  return [...books.reader.get('shipments', { id }), ...unwritten];
}

/** Part of a kit may have shipped before the kit was released. The order is no longer owed that part. */
function freeReleased(books: Books, { lines, claims }: Reservation): void {
  const owed = new Map<string, number>();
  for (const line of lines)
    for (const part of partsOf(line)) owed.set(claimKey(part.sku, kitOf(line)), part.quantity * owedOf(line));
  for (const claim of claims) {
    const extra = openOf(claim) + shippedOf(claim) - (owed.get(claimKey(claim.sku, claim.kit)) ?? 0);
    if (extra > 0) drop(books, claim, 'released', extra);
  }
}

const keyOf = ({ sku, location, lot }: Pick<Shipment, 'sku' | 'location' | 'lot'>): string =>
  `${sku}\n${location}\n${lot ?? ''}`;

type Dated = Pick<Shipment, 'at' | 'units'>;

class Reversal {
  readonly lines: (Line & ReturnType<typeof placeOf>)[] = [];
  readonly corrections: Corrections;
  /** For each place, the shipments that still stand, oldest first. */
  private readonly standing = new Map<string, Dated[]>();

  constructor(
    private readonly books: Books,
    private readonly reservation: Reservation,
    private readonly shipped: Shipped,
    history: Shipment[],
  ) {
    this.corrections = new Corrections(books, reservation);
    for (const { at, units, ...place } of history) {
      if (units > 0) this.standing.getOrInsert(keyOf(place), []).push({ at, units });
      else this.undoLatest(keyOf(place), -units);
    }
  }

  takeBack(parcel: Parcel): Refusal | null {
    const sources = this.shipped.sourcesOf(parcel);
    if (sources instanceof Refusal) return sources;
    let left = parcel.quantity;
    for (const allocation of sources) {
      const quantity = Math.min(left, stillOutOf(allocation));
      const refusal = quantity > 0 ? this.restore(allocation, quantity) : null;
      if (refusal) return refusal;
      left -= quantity;
    }
    return null;
  }

  private restore(from: Allocation, quantity: number): Refusal | null {
    const { books, reservation } = this;
    const stock = books.stock(from.balance.sku);
    const balance = balanceFor(books, stock, from.balance.location, this.shipped.lotOf(from));
    books.journal.update(from, { fulfilled: from.fulfilled - quantity });
    const allocation = allocationFor(books, from.claim, balance);
    books.journal.update(allocation, { quantity: allocation.quantity + quantity });

    for (const { at, units } of this.undoLatest(keyOf(placeOf(balance)), quantity)) {
      const counted = isCountedSince(balance, at) || isCountedSince(from.balance, at);
      const overfill = counted ? null : refuseOverfill(stock, balance, units);
      if (overfill) return overfill;
      // Dated as the shipment was: the goods never left, so a count taken in between has seen them.
      move(books, balance, 'unfulfilled', { onHand: units, committed: units }, reservation.id, null, at);
      if (counted) this.corrections.offset(balance, -units);
    }
    this.lines.push({ ...placeOf(balance), quantity });
    return null;
  }

  private undoLatest(key: string, units: number): Dated[] {
    const standing = this.standing.get(key) ?? [];
    const undone: Dated[] = [];
    while (units > 0) {
      const latest = standing.at(-1);
      if (!latest)
        throw new Error(
          `reservation ${this.reservation.id} has shipped more than its ledger shows; run "stockhold audit"`,
        );
      const taken = Math.min(units, latest.units);
      undone.push({ at: latest.at, units: taken });
      latest.units -= taken;
      units -= taken;
      if (latest.units === 0) standing.pop();
    }
    return undone;
  }
}
