import type { Books } from '../inventory/books.js';
import type { Allocation, Balance, Claim, Lot, Order, Reservation } from '../inventory/records.js';
import type { Stock } from '../inventory/stock.js';
import type { AllocationRow, BalanceRow, LotRow, OrderRow, ReservationRow } from './sql/rows.js';

const orderOf = ([
  id,
  reference,
  status,
  version,
  expiresAt,
  locations,
  minShelfLifeDays,
]: OrderRow): Order => ({
  id,
  reference,
  status,
  version,
  expiresAt,
  locations,
  minShelfLifeDays,
});

/** Turns rows into records in the books, each once however often it is read. */
export class Hydrator {
  private readonly orders = new Map<string, Order>();
  private readonly claims = new Map<string, Claim>();
  private readonly allocationRows = new Set<string>();

  constructor(readonly books: Books) {}

  lot(stock: Stock, [row, code, receipt, expiresOn, status, note, notice]: LotRow): Lot {
    let lot = stock.lots.get(code);
    if (!lot) {
      const [sku, stored] = [stock.sku, { status, expiresOn }];
      lot = { kind: 'lot', row, sku, code, receipt, expiresOn, status, note, notice, stored, balances: [] };
      stock.lots.set(code, lot);
    }
    return lot;
  }

  balance([row, sku, location, onHand, held, committed, countedAt, movedAt, lotRow]: BalanceRow): Balance {
    const stock = this.books.stock(sku);
    const lot = lotRow ? this.lot(stock, lotRow) : null;
    const known = stock.balanceAt(location, lot);
    if (known) return known;
    const balance: Balance = {
      kind: 'balance',
      row,
      sku,
      location: this.books.locations.get(location)!,
      lot,
      onHand,
      held,
      committed,
      countedAt,
      movedAt,
      stored: { onHand, held, committed },
      allocations: [],
    };
    stock.balances.push(balance);
    stock.sorted = false;
    lot?.balances.push(balance);
    return balance;
  }

  balanceAt(sku: string, location: string, row: BalanceRow | null): Balance {
    const balance = row ? this.balance(row) : this.books.stock(sku).balanceAt(location, null);
    if (!balance)
      throw new Error(`an allocation of "${sku}" at "${location}" has no balance; run "stockhold audit"`);
    return balance;
  }

  reservation(from: ReservationRow): void {
    const [row, order, client, createdAt, metadata, late, lines, skus, lateShortages, allocations] = from;
    const [id, reference, status, version, expiresAt, locations, minShelfLifeDays] = order;
    // Its cart changed while this batch waited for its locks. The command will ask for the new ones.
    if (!skus.every((sku) => this.books.stocks.has(sku))) {
      this.books.reservations.delete(id);
      return;
    }
    const reservation: Reservation = {
      kind: 'reservation',
      row,
      id,
      client,
      reference,
      status,
      version,
      late,
      createdAt,
      expiresAt,
      locations,
      minShelfLifeDays,
      metadata: metadata ?? {},
      lines,
      skus,
      lateShortages,
      claims: [],
    };
    this.books.reservations.set(id, reservation);
    this.orders.set(id, reservation);
    for (const allocation of allocations ?? []) this.allocation(reservation, allocation, reservation.claims);
  }

  /** Another order's rows for one item. */
  claimsOf(row: OrderRow, allocations: AllocationRow[]): Order {
    let order = this.orders.get(row[0]);
    if (!order) this.orders.set(row[0], (order = orderOf(row)));
    for (const allocation of allocations) this.allocation(order, allocation);
    return order;
  }

  private allocation(order: Order, from: AllocationRow, ownClaims?: Claim[]): void {
    const [row, sku, kit, location, quantity, fulfilled, returned, shortfall, backordered, balanceRow] = from;
    if (this.allocationRows.has(row)) return;
    this.allocationRows.add(row);

    const key = `${order.id}${sku}\n${kit}`;
    let claim = this.claims.get(key);
    if (!claim) {
      claim = { kind: 'claim', row: null, order, sku, kit, shortfall: 0, backordered: 0, allocations: [] };
      this.claims.set(key, claim);
      this.books.stock(sku).claims.push(claim);
      ownClaims?.push(claim);
    }
    if (location === '') {
      Object.assign(claim, { row, shortfall, backordered });
      return;
    }
    const balance = this.balanceAt(sku, location, balanceRow);
    const allocation: Allocation = { kind: 'allocation', row, claim, balance, quantity, fulfilled, returned };
    claim.allocations.push(allocation);
    balance.allocations.push(allocation);
  }
}
