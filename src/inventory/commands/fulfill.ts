import { insufficientStock, shortagesOf } from '../allocation.js';
import { announceOrder } from '../announce.js';
import { move, placeOf } from '../balances.js';
import type { Books } from '../books.js';
import {
  allocate,
  allocatedOf,
  dropAllocated,
  dropMissing,
  inPickOrder,
  missingOf,
  openOf,
  sum,
} from '../claims.js';
import { closeIfDone, invalidState } from '../lifecycle.js';
import { namedLot } from '../lots.js';
import { requireNoOverdue } from '../overdue.js';
import type { Allocation, Balance, Line, Lot, Reservation } from '../records.js';
import { quoted, Refusal } from '../refusal.js';
import { canGive, freeOf, shelfLifeOf, whyUnsellable } from '../sellable.js';
import { settleAll } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { refuseMissing } from './confirm.js';
import { onReservation, type Target } from './on-reservation.js';
import { type Parcel, type ParcelLine, unpack } from './parcel.js';

export function fulfill(target: Target, lines?: ParcelLine[]) {
  return onReservation(target, [], (books, reservation) => {
    if (reservation.status === 'fulfilled' && !lines) return null;
    if (reservation.status !== 'confirmed') return invalidState(reservation, 'only a confirmed one can ship');
    const parcels = lines ? unpack(books, reservation, lines) : wholeOrder(books, reservation);
    if (parcels instanceof Refusal) return parcels;

    const shipment = new Shipment(books, reservation);
    const refusal = shipment.ship(parcels);
    if (refusal) return refusal;
    closeIfDone(books, reservation);
    announceOrder(books, 'reservation.fulfilled', reservation, shipment.lines);
    settleAll(books, reservation.skus);
    return null;
  });
}

function wholeOrder(books: Books, reservation: Reservation): Parcel[] | Refusal {
  return (
    refuseMissing(books, reservation, (claim) => missingOf(claim) > 0) ??
    reservation.claims
      .map((claim) => ({ sku: claim.sku, quantity: allocatedOf(claim), claims: [claim] }))
      .filter((parcel) => parcel.quantity > 0)
  );
}

interface Pick extends Parcel {
  stock: Stock;
  from: Lot | null;
  left: number;
}

const matches = (pick: Pick, balance: Balance): boolean =>
  balance.lot === pick.from && (pick.location === undefined || balance.location.code === pick.location);

class Shipment {
  readonly lines: (Line & ReturnType<typeof placeOf>)[] = [];

  constructor(
    private readonly books: Books,
    private readonly reservation: Reservation,
  ) {}

  ship(parcels: Parcel[]): Refusal | null {
    const { books } = this;
    books.readLots(parcels);
    const picks: Pick[] = [];
    for (const parcel of parcels) {
      const stock = books.stock(parcel.sku);
      const from = namedLot(books, stock, parcel.lot);
      if (from instanceof Refusal) return from;
      const location = parcel.location === undefined ? null : books.namedLocation(parcel.location);
      if (location instanceof Refusal) return location;
      picks.push({ ...parcel, stock, from, left: parcel.quantity });
    }
    // All that was allocated goes first, so that a substitution never gives up units that another line names.
    for (const pick of picks) this.shipAllocated(pick);
    for (const pick of picks) {
      const refusal = pick.left > 0 ? this.shipSubstitutes(pick) : null;
      if (refusal) return refusal;
    }
    return null;
  }

  private shipAllocated(pick: Pick): void {
    for (const claim of pick.claims) {
      for (const allocation of inPickOrder(claim.allocations.filter((it) => matches(pick, it.balance)))) {
        this.send(pick, allocation, Math.min(pick.left, allocation.quantity));
      }
    }
  }

  /** The picker took units other than those allocated: they come from free stock, and the allocated are freed. */
  private shipSubstitutes(pick: Pick): Refusal | null {
    const { books, reservation } = this;
    const { stock, sku } = pick;
    const owed = sum(pick.claims, openOf);
    const shipped = pick.quantity - pick.left;
    if (pick.left > owed) {
      const detail = `Only ${shipped + owed} of ${quoted(sku)} are left to ship, not ${pick.quantity}.`;
      return new Refusal('quantity_exceeded', detail, { sku });
    }
    const named = pick.from !== null || pick.location !== undefined;
    const balances = named ? (pick.from?.balances ?? stock.balances).filter((it) => matches(pick, it)) : [];
    const allowed = balances.filter((it) => canGive(stock, it, reservation));
    const free = sum(allowed, freeOf);
    if (free < pick.left) {
      const barred = balances.find((it) => !allowed.includes(it) && (it.onHand > 0 || allowed.length === 0));
      if (barred) return this.notSellable(stock, barred);
      requireNoOverdue(books, stock);
      const offer = { stock, requested: pick.quantity, inStock: shipped + free };
      return insufficientStock(shortagesOf(books, [offer], reservation));
    }

    for (const balance of allowed.sort((a, b) => a.location.rank - b.location.rank)) {
      for (const claim of pick.claims) {
        const quantity = Math.min(pick.left, freeOf(balance), openOf(claim));
        if (quantity === 0) continue;
        dropMissing(books, claim, dropAllocated(books, claim, quantity, 'displaced'));
        this.send(pick, allocate(books, claim, balance, quantity, 'reallocated'), quantity);
      }
    }
    return null;
  }

  private notSellable(stock: Stock, balance: Balance): Refusal {
    const { lot, location } = balance;
    const reason = whyUnsellable(balance, shelfLifeOf(stock, this.reservation));
    const why = {
      expired: 'has expired',
      shortDated: 'has too little shelf life for this order',
      quarantined:
        lot && lot.status !== 'active' ? `is ${lot.status}` : 'is at a location that does not sell',
      elsewhere: 'is at a location that this order excludes',
    }[reason ?? 'elsewhere'];
    const what = `${lot ? `Lot ${quoted(lot.code)} of ` : ''}${quoted(stock.sku)} at ${quoted(location.code)}`;
    return new Refusal('lot_not_sellable', `${what} ${why}.`, placeOf(balance));
  }

  private send(pick: Pick, allocation: Allocation, quantity: number): void {
    if (quantity === 0) return;
    const { books } = this;
    books.journal.update(allocation, {
      quantity: allocation.quantity - quantity,
      fulfilled: allocation.fulfilled + quantity,
    });
    move(
      books,
      allocation.balance,
      'fulfilled',
      { onHand: -quantity, committed: -quantity },
      this.reservation.id,
    );
    this.lines.push({ ...placeOf(allocation.balance), quantity });
    pick.left -= quantity;
  }
}
