import { dateOf, dayOf, instantOf } from '../../dates.js';
import { LIMITS } from '../../limits.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import { announceOrder } from '../announce.js';
import { balanceFor, move, placeOf } from '../balances.js';
import type { Books } from '../books.js';
import { cartOf, kitOf, partsOf } from '../cart.js';
import { allocationFor, newClaim } from '../claims.js';
import type { Command } from '../command.js';
import { Corrections, isCountedSince } from '../corrections.js';
import { receiveSold } from '../incoming.js';
import { addLot, namedLot } from '../lots.js';
import { type Labels, newReservation } from '../new-reservation.js';
import type { Balance, Line, Location, Lot, Reservation } from '../records.js';
import { reservationView, type ReservationView } from '../reservation-view.js';
import { ANY_TERMS } from '../sellable.js';
import { settleAll } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { changeLot, joinBatch } from './edit-lot.js';
import { whyNotToSell } from './judge-pack.js';
import { type Parcel, unpack } from './parcel.js';

export interface SaleLine extends Line {
  lot?: string | null;
  batch?: string | null;
  /** From a barcode. It dates a lot that is new, and is otherwise not looked at. */
  expiresOn?: string | null;
}

export interface SaleRequest extends Labels {
  location: string;
  lines: SaleLine[];
  occurredAt?: number | undefined;
}

const DAY_MS = 86_400_000;

/** The goods have left, so only a request that cannot be understood is refused. */
export function sell(request: SaleRequest): Command<ReservationView> {
  return {
    lane: 'checkout',
    lines: request.lines,
    decide(books) {
      const till = books.namedLocation(request.location);
      if (till instanceof Refusal) return till;
      const lines = cartOf(books, request.lines);
      if (lines instanceof Refusal) return lines;
      if ((request.occurredAt ?? 0) > books.now + LIMITS.clockLeadSeconds * 1000)
        return invalidField('occurredAt', `must not be in the future; it is now ${instantOf(books.now)}`);
      const occurredAt =
        request.occurredAt === undefined ? undefined : Math.min(request.occurredAt, books.now);

      const start = { client: books.client, status: 'fulfilled', expiresAt: null, sale: true } as const;
      const reservation = newReservation(books, start, request, ANY_TERMS, lines);
      if (occurredAt !== undefined && reservation.customer !== null)
        books.journal.update(reservation, { boughtAt: occurredAt });
      for (const line of lines)
        for (const { sku } of partsOf(line)) newClaim(books, reservation, sku, kitOf(line));
      const parcels = unpack(books, reservation, request.lines);
      if (parcels instanceof Refusal) return parcels;
      books.readLots(parcels);

      const sale = new Sale(books, reservation, till, occurredAt);
      for (const parcel of parcels) {
        const refusal = sale.handOver(parcel);
        if (refusal) return refusal;
      }
      sale.announce();
      settleAll(books, reservation.skus);
      return reservationView(reservation, books.now);
    },
  };
}

class Sale {
  private readonly sold = new Map<Balance, number>();
  private readonly serialNumbers = new Set<Lot>();
  private readonly corrections: Corrections;

  constructor(
    private readonly books: Books,
    private readonly reservation: Reservation,
    private readonly till: Location,
    private readonly occurredAt: number | undefined,
  ) {
    this.corrections = new Corrections(books, reservation, occurredAt);
  }

  /** It may leave a balance with less than is allocated, which `settle` then mends. */
  handOver(parcel: Parcel & SaleLine): Refusal | null {
    const { books, occurredAt } = this;
    const { quantity } = parcel;
    const stock = books.stock(parcel.sku);
    const balance = this.balanceOf(stock, parcel);
    if (balance instanceof Refusal) return balance;

    if (occurredAt !== undefined && isCountedSince(balance, occurredAt))
      this.corrections.offset(balance, quantity);
    else if (balance.onHand < quantity) this.corrections.found(balance, quantity - balance.onHand);
    const allocation = allocationFor(books, parcel.claims[0]!, balance);
    books.journal.update(allocation, { fulfilled: allocation.fulfilled + quantity });
    move(books, balance, 'fulfilled', { onHand: -quantity }, this.reservation.id, null, occurredAt);
    if (balance.location.transit) receiveSold(books, stock, balance.lot!);
    this.sold.set(balance, (this.sold.get(balance) ?? 0) + quantity);
    return null;
  }

  announce(): void {
    const { books, reservation, occurredAt = books.now } = this;
    this.corrections.announce();
    const lines = [...this.sold].map(([balance, quantity]) => ({ ...placeOf(balance), quantity }));
    announceOrder(books, 'reservation.fulfilled', reservation, lines, {
      sale: true,
      occurredAt: instantOf(occurredAt),
    });

    const daysAgo = Math.floor((books.now - occurredAt) / DAY_MS);
    for (const [balance, quantity] of this.sold) {
      const { lot } = balance;
      const reason = lot && whyNotToSell(books.stock(lot.sku), lot, balance.location, daysAgo);
      if (!reason) continue;
      books.emit('lot.sold_unsellable', {
        ...placeOf(balance),
        quantity,
        reason,
        status: lot.status,
        expiresOn: dateOf(lot.expiresOn),
        reservationId: reservation.id,
        reference: reservation.reference,
      });
    }
  }

  private balanceOf(stock: Stock, line: SaleLine): Balance | Refusal {
    const { books } = this;
    const lot = this.lotOf(stock, line);
    if (lot instanceof Refusal) return lot;
    if (!lot || stock.item.tracking !== 'serial') return balanceFor(books, stock, this.till, lot);
    if (line.quantity > 1 || this.serialNumbers.has(lot)) {
      const detail = `Serial number ${quoted(lot.code)} of ${quoted(stock.sku)} is one unit; name each one that was sold, once.`;
      return new Refusal('quantity_exceeded', detail, { sku: stock.sku, lot: lot.code });
    }
    this.serialNumbers.add(lot);
    // The pack has left, so a batch that contradicts the record does not stop the sale.
    joinBatch(books, stock, lot, line.batch);
    return lot.balances.find((it) => it.onHand > 0) ?? balanceFor(books, stock, this.till, lot);
  }

  /** Nobody has vouched for a lot that was never received, so more of it must not go on sale. */
  private lotOf(stock: Stock, { lot: code, expiresOn }: SaleLine): Lot | null | Refusal {
    const { books } = this;
    if (!stock.tracked || !code || books.findLot(stock, code)) return namedLot(books, stock, code);
    const lot = addLot(books, stock, code, expiresOn ? dayOf(expiresOn) : null);
    if (lot instanceof Refusal) return lot;
    changeLot(books, stock, lot, {
      status: 'quarantined',
      note: 'Sold at a till before any of it was received.',
    });
    return lot;
  }
}
