import { announceLevel, announceOrder } from './announce.js';
import { describe } from './balances.js';
import type { Books } from './books.js';
import { addMissing, allocate, allocationOf, deallocate, inPickOrder, isPaid, sum } from './claims.js';
import { lapse } from './overdue.js';
import { holders, seniorFirst, unpaid, waiting } from './queues.js';
import { gather } from './reader.js';
import type { Allocation, Balance, Claim } from './records.js';
import { ANY_TERMS, canGive, canKeep, locationsFor, pick, shelvesAsk, spareOf } from './sellable.js';
import type { Stock } from './stock.js';

/** Shortfalls that the command itself has just made, which count as units lost. */
type Losses = Iterable<[Claim, number]>;

const excessOf = (balance: Balance): number =>
  balance.held + balance.committed - (canKeep(balance) ? balance.onHand : 0);

/** The lots that may have to give up their allocations and those that could take them, in one round trip. */
export function readLotsToSettle({ reader }: Books, stock: Stock): void {
  if (stock.current || !stock.tracked || stock.item.row === null) return;
  gather(
    [() => reader.get('unusable', { sku: stock.sku }), () => reader.get('shelves', shelvesAsk(stock))],
    (read) => read(),
  );
}

/**
 * Restores the two invariants of an item after anything has changed it: no unit is allocated that
 * cannot ship, and no order waits for a unit that it could have. Counts, write-offs, recalls,
 * expiry, closed locations and backorders all end here.
 */
export function settle(books: Books, stock: Stock, lost?: Losses): void {
  const { item } = stock;
  const overdrawn = stock.balances.some((balance) => excessOf(balance) > 0);
  if (overdrawn || item.shortfall + item.backordered > 0) {
    const settlement = new Settlement(books, stock);
    for (const [claim, units] of lost ?? []) settlement.changeOf(claim).lost += units;
    if (overdrawn) settlement.evict();
    settlement.cover();
    if (settlement.favourPaid()) settlement.cover();
    settlement.announce();
  }
  announceLevel(books, stock);
}

export function settleAll(books: Books, skus: Iterable<string>, lost?: Losses): void {
  const losses = lost && Map.groupBy(lost, ([claim]) => claim.sku);
  gather(new Set(skus), (sku) => {
    const stock = books.stock(sku);
    // An expiry settles items that have not been brought up to date.
    readLotsToSettle(books, stock);
    settle(books, stock, losses?.get(sku));
  });
}

class Settlement {
  private readonly changes = new Map<Claim, { lost: number; gained: number }>();

  constructor(
    private readonly books: Books,
    private readonly stock: Stock,
  ) {}

  /** Takes away the allocations that balances can no longer honour. */
  evict(): void {
    const { books, stock } = this;
    lapse(books, stock, 'all');
    gather(stock.inPickOrder(), (balance) => {
      if (excessOf(balance) <= 0) return;
      for (const claim of holders(books, balance, excessOf(balance))) {
        const allocation = allocationOf(claim, balance)!;
        this.lose(allocation, Math.min(allocation.quantity, excessOf(balance)));
        if (excessOf(balance) === 0) return;
      }
      throw new Error(`${describe(balance)} counts more units than are allocated; run "stockhold audit"`);
    });
  }

  /** Gives free units to those who wait. Safety stock exists for shortfalls, and is kept from backorders. */
  cover(): void {
    const { books, stock } = this;
    if (!this.canCover()) return;
    for (const claim of waiting(books, stock)) {
      this.fill(claim, 'shortfall', claim.shortfall);
      this.fill(claim, 'backordered', claim.backordered, spareOf(books, stock, claim.backordered));
      if (!this.canCover()) return;
    }
  }

  /** Paid orders that have just lost units take those of unpaid holds. Returns whether any had to. */
  favourPaid(): boolean {
    const { books, stock } = this;
    const displaced = [...this.changes].filter(([, change]) => change.lost > 0).map(([claim]) => claim);
    const short = new Set(displaced.filter((it) => isPaid(it.order) && it.shortfall > 0).sort(seniorFirst));
    if (short.size === 0) return false;
    for (const hold of unpaid(
      books,
      stock,
      sum([...short], (it) => it.shortfall),
    )) {
      for (const allocation of inPickOrder(hold.allocations)) {
        for (const claim of short) {
          if (allocation.quantity === 0) break;
          if (!canGive(stock, allocation.balance, claim.order)) continue;
          const quantity = Math.min(allocation.quantity, claim.shortfall);
          this.lose(allocation, quantity);
          this.gain(claim, 'shortfall', allocation.balance, quantity);
          if (claim.shortfall === 0) short.delete(claim);
        }
      }
      if (short.size === 0) break;
    }
    return true;
  }

  /** Tells each order its net result, not the steps that led there. */
  announce(): void {
    for (const [{ order, sku }, { lost, gained }] of this.changes) {
      const tell = (type: 'reallocated' | 'short' | 'covered', quantity: number) => {
        if (quantity > 0) announceOrder(this.books, `reservation.${type}`, order, [{ sku, quantity }]);
      };
      tell('reallocated', Math.min(lost, gained));
      tell('short', lost - gained);
      tell('covered', gained - lost);
    }
  }

  private canCover(): boolean {
    const { books, stock } = this;
    const { shortfall, backordered } = stock.item;
    if (shortfall + backordered === 0) return false;
    const spare = shortfall > 0 ? 1 : spareOf(books, stock, 1);
    return pick(books, stock, ANY_TERMS, books.sellableLocations, 1, undefined, spare) > 0;
  }

  private fill(claim: Claim, what: 'shortfall' | 'backordered', units: number, spare?: number): void {
    const { books, stock } = this;
    if (units === 0) return;
    const take = (balance: Balance, quantity: number) => {
      this.gain(claim, what, balance, quantity);
    };
    pick(books, stock, claim.order, locationsFor(books, claim.order), units, take, spare);
  }

  private lose(allocation: Allocation, quantity: number): void {
    deallocate(this.books, allocation, quantity, 'displaced');
    addMissing(this.books, allocation.claim, 'shortfall', quantity);
    this.changeOf(allocation.claim).lost += quantity;
  }

  private gain(claim: Claim, what: 'shortfall' | 'backordered', balance: Balance, quantity: number): void {
    allocate(this.books, claim, balance, quantity, 'reallocated');
    addMissing(this.books, claim, what, -quantity);
    this.changeOf(claim).gained += quantity;
  }

  changeOf(claim: Claim) {
    let change = this.changes.get(claim);
    if (!change) this.changes.set(claim, (change = { lost: 0, gained: 0 }));
    return change;
  }
}
