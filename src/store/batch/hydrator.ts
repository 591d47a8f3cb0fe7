import type { Books } from '../../inventory/books.js';
import type {
  Allocation,
  Balance,
  Claim,
  Item,
  Line,
  Lot,
  Order,
  Reservation,
  ReservationLine,
  Terms,
} from '../../inventory/records.js';
import { Stock, WHOLE_SHELF } from '../../inventory/stock.js';
import type { StoredLine, StoredRecipe } from '../entities.js';
import type { Directory } from './directory.js';
import { instantIn } from './ids.js';
import { IncomingHydrator } from './incoming-rows.js';
import type { AllocationRow, BalanceRow, LotRow, OrderRow, ReservationRow } from './rows.js';

/** What the batch began with has changed under it. It starts again, and will see the change. */
export class Outdated extends Error {}

/** Turns rows into records in the books, each once however often it is read. */
export class Hydrator {
  readonly incoming = new IncomingHydrator(this);
  private readonly stocks = new Map<number, Stock>();
  private readonly lots = new Map<string, Lot>();
  private readonly untracked = new Map<number, Balance>();
  private readonly orders = new Map<string, Order>();
  private readonly claims = new Map<string, Claim>();
  private readonly allocationRows = new Set<string>();

  constructor(
    readonly books: Books,
    readonly directory: Directory,
    items: Item[],
  ) {
    for (const item of items) {
      const stock = new Stock(item);
      if (stock.tracked) stock.shelves = new Map();
      else if (directory.near) stock.shelves = new Map(directory.near.map((it) => [it, WHOLE_SHELF]));
      this.stocks.set(item.id, stock);
      books.stocks.set(item.sku, stock);
    }
    for (const item of items) item.components &&= this.recipe(item.components as unknown as StoredRecipe);
  }

  stock(id: number): Stock {
    const stock = this.stocks.get(id);
    // A kit was edited, or its part renamed, while this batch waited for its locks.
    if (!stock) throw new Outdated();
    return stock;
  }

  lot(
    stock: Stock,
    [row, number, code, expiresOn, status, note, notice, merged, batch, ownStatus]: LotRow,
  ): Lot {
    return this.lots.getOrInsertComputed(row, () => {
      const [sku, stored] = [stock.sku, { status, expiresOn }];
      const lot: Lot = {
        kind: 'lot',
        row,
        sku,
        number,
        code,
        expiresOn,
        status,
        ownStatus,
        note,
        notice,
        merged,
        batch,
        stored,
        balances: [],
      };
      if (!merged) stock.lots.set(code, lot);
      return lot;
    });
  }

  balance([
    row,
    itemId,
    locationId,
    onHand,
    held,
    committed,
    countedAt,
    movedAt,
    lotRow,
  ]: BalanceRow): Balance {
    const stock = this.stock(itemId);
    const location = this.directory.locationsById.get(locationId)!;
    const lot = lotRow ? this.lot(stock, lotRow) : null;
    const key = itemId * 2 ** 15 + locationId;
    const known = lot ? lot.balances.find((it) => it.location === location) : this.untracked.get(key);
    if (known) return known;
    const balance: Balance = {
      kind: 'balance',
      row: typeof row === 'string' ? row : `(${row[0]},${row[1]})`,
      sku: stock.sku,
      location,
      lot,
      onHand,
      held,
      committed,
      countedAt,
      movedAt,
      stored: { onHand, held, committed, countedAt, movedAt },
      allocations: [],
    };
    if (!lot) this.untracked.set(key, balance);
    stock.balances.push(balance);
    stock.sorted = false;
    lot?.balances.push(balance);
    return balance;
  }

  balanceAt(stock: Stock, locationId: number, row: BalanceRow | null): Balance {
    const { code } = this.directory.locationsById.get(locationId)!;
    const balance = row ? this.balance(row) : stock.balanceAt(code, null);
    if (!balance)
      throw new Error(`an allocation of "${stock.sku}" at "${code}" has no balance; run "stockhold audit"`);
    return balance;
  }

  reservation(from: ReservationRow): void {
    const [
      row,
      order,
      metadata,
      late,
      lines,
      itemIds,
      lateShortages,
      allocations,
      customer,
      sale,
      paidVersion,
      boughtAt,
    ] = from;
    const reservation: Reservation = Object.assign(this.order(order), {
      kind: 'reservation' as const,
      row,
      late,
      customer,
      sale,
      paidVersion,
      boughtAt,
      createdAt: instantIn(order[0]),
      metadata,
      // Its cart may have changed while this batch waited for its locks.
      skus: itemIds.map((id) => this.stock(id).sku),
      lines: lines.map((line) => this.line(line)),
      lateShortages,
      claims: [],
    });
    this.books.reservations.set(reservation.id, reservation);
    for (const allocation of allocations ?? []) this.allocation(reservation, allocation, reservation.claims);
  }

  /** Another order's rows for one item. */
  claimsOf(row: OrderRow, allocations: AllocationRow[]): void {
    const order = this.order(row);
    for (const allocation of allocations) this.allocation(order, allocation);
  }

  termsOf([, clientId, , , , , locationIds, minShelfLifeDays]: OrderRow): Terms {
    const { clientNames, locationsById } = this.directory;
    return {
      allowed: this.books.settingsOf(clientNames.get(clientId)!).locations,
      locations: locationIds?.map((location) => locationsById.get(location)!.code) ?? null,
      minShelfLifeDays,
    };
  }

  private order(row: OrderRow): Order {
    const [id, clientId, reference, status, version, expiresAt] = row;
    return this.orders.getOrInsertComputed(id, () => {
      const { allowed, locations, minShelfLifeDays } = this.termsOf(row);
      const client = this.directory.clientNames.get(clientId)!;
      return { id, client, reference, status, version, expiresAt, allowed, locations, minShelfLifeDays };
    });
  }

  private recipe(stored: StoredRecipe): Line[] {
    return stored.map(([id, quantity]) => ({ sku: this.stock(id).sku, quantity }));
  }

  private line([id, quantity, released = 0, requested, components]: StoredLine): ReservationLine {
    const line: ReservationLine = { sku: this.stock(id).sku, quantity, released };
    if (typeof requested === 'number') line.requested = requested;
    if (components) line.components = this.recipe(components);
    return line;
  }

  private allocation(order: Order, from: AllocationRow, ownClaims?: Claim[]): void {
    const [row, itemId, kit, locationId, quantity, fulfilled, returned, shortfall, backordered, balanceRow] =
      from;
    if (this.allocationRows.has(row)) return;
    this.allocationRows.add(row);

    const stock = this.stock(itemId);
    const claim = this.claims.getOrInsertComputed(`${order.id}${itemId} ${kit?.[0] ?? ''}`, () => {
      const made: Claim = {
        kind: 'claim',
        row: null,
        order,
        sku: stock.sku,
        kit: kit?.[1] ?? '',
        kitId: kit?.[0],
        shortfall: 0,
        backordered: 0,
        allocations: [],
      };
      stock.claims.push(made);
      ownClaims?.push(made);
      return made;
    });
    if (locationId === 0) {
      Object.assign(claim, { row, shortfall: shortfall ?? 0, backordered: backordered ?? 0 });
      return;
    }
    const balance = this.balanceAt(stock, locationId, balanceRow);
    const allocation: Allocation = {
      kind: 'allocation',
      row,
      claim,
      balance,
      quantity: quantity ?? 0,
      fulfilled: fulfilled ?? 0,
      returned: returned ?? 0,
    };
    claim.allocations.push(allocation);
    balance.allocations.push(allocation);
  }
}
