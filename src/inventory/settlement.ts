import { announceOrder } from './announce.js';
import { describe } from './balances.js';
import type { Books } from './books.js';
import {
  addMissing,
  allocate,
  allocationOf,
  deallocate,
  inPickOrder,
  isPaid,
  missingOf,
  sum,
} from './claims.js';
import { allocatedIn, groupsOf } from './groups.js';
import { lapse } from './overdue.js';
import { holders, seniorFirst, unpaid, waiting } from './queues.js';
import { gather, type Queue } from './reader.js';
import type { Allocation, Balance, Claim } from './records.js';
import { ANY_TERMS, canGive, canKeep, freeUpTo, locationsFor, owedTo, pick, spareOf } from './sellable.js';
import type { Stock } from './stock.js';

/** The moves that put one item's orders right, and what each order is to be told of them. */
export class Settlement {
  private readonly changes = new Map<Claim, { lost: number; gained: number }>();

  constructor(
    private readonly books: Books,
    private readonly stock: Stock,
  ) {}

  /** Takes away the allocations that balances can no longer honour. Units that are not there cannot wait for a step. */
  evict(): void {
    const { books, stock } = this;
    const excessOf = (it: Balance) => allocatedIn(it) - (stock.item.unsettled || canKeep(it) ? it.onHand : 0);
    if (!stock.balances.some((it) => excessOf(it) > 0)) return;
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

  /** Takes away one claim's units that cannot ship. */
  unstrand(claim: Claim): void {
    for (const allocation of inPickOrder(claim.allocations)) {
      if (allocation.quantity > 0 && !canKeep(allocation.balance)) this.lose(allocation, allocation.quantity);
    }
  }

  /** Gives free units to those who wait, or to those of them who come `before`. Returns whether it had room for all. */
  coverInTurn(before?: Claim): boolean {
    const { books, stock } = this;
    let complete = true;
    while (this.canCover()) {
      const queues = books.reader.get('queues', { sku: stock.sku }).filter((it) => this.canServe(it));
      let [given, narrowed] = [false, false];
      for (const claim of waiting(books, stock, queues)) {
        if (before && seniorFirst(claim, before) >= 0) break;
        // An order that has just lost units is not told so only to be covered a moment later.
        if (books.room <= 0 && !this.changes.has(claim)) {
          complete = false;
          this.coverOwn();
          break;
        }
        if (this.cover(claim)) given = true;
        if (!this.canCover()) break;
        if (!given || missingOf(claim) === 0) continue;
        // The rest of a queue that can have nothing more is not read.
        given = false;
        if ((narrowed = queues.some((it) => !this.canServe(it)))) break;
      }
      if (!narrowed) break;
    }
    return complete;
  }

  /** Covers the orders that this settlement has touched, with no regard to others. */
  coverOwn(): void {
    for (const claim of [...this.changes.keys()].sort(seniorFirst)) this.cover(claim);
  }

  /**
   * The same, while others wait for their step. A paid order that has just lost units leaves them nothing,
   * a hold leaves enough for the paid orders and shortfalls, and one that was already waiting leaves enough for all.
   */
  coverOutOfTurn(): void {
    const { books, stock } = this;
    for (const claim of [...this.changes.keys()].sort(seniorFirst)) {
      const missing = missingOf(claim);
      if (missing === 0) continue;
      let ahead = Math.max(0, owedTo(books, stock) - missing);
      if (this.changeOf(claim).lost > 0) {
        const paid = () => sum(groupsOf(books, stock), (it) => (canKeep(it) ? 0 : it.committed));
        const shortfalls = sum([...this.changes.keys()], (it) => it.shortfall);
        ahead = isPaid(claim.order) ? 0 : paid() + stock.item.shortfall - shortfalls;
      }
      this.cover(claim, freeUpTo(books, stock, claim.order, ahead + missing) - ahead);
    }
  }

  /** Covers, lets paid orders take from holds, covers those in turn, and tells each order its net result. */
  finish(cover: () => void): void {
    cover();
    if (this.favourPaid()) cover();
    for (const [{ order, sku }, { lost, gained }] of this.changes) {
      const tell = (type: 'reallocated' | 'short' | 'covered', quantity: number) => {
        if (quantity > 0) announceOrder(this.books, `reservation.${type}`, order, [{ sku, quantity }]);
      };
      tell('reallocated', Math.min(lost, gained));
      tell('short', lost - gained);
      tell('covered', gained - lost);
    }
  }

  changeOf(claim: Claim) {
    return this.changes.getOrInsertComputed(claim, () => {
      this.books.room -= 1;
      return { lost: 0, gained: 0 };
    });
  }

  /** Paid orders that have just lost units take those of unpaid holds. Returns whether any had to. */
  private favourPaid(): boolean {
    const { books, stock } = this;
    const displaced = [...this.changes].filter(([, change]) => change.lost > 0).map(([claim]) => claim);
    const short = new Set(displaced.filter((it) => isPaid(it.order) && it.shortfall > 0).sort(seniorFirst));
    if (short.size === 0) return false;
    const locations = this.placesHeldFrom([...short]);
    const units = sum([...short], (it) => it.shortfall);
    for (const hold of locations.length > 0 ? unpaid(books, stock, units, locations) : []) {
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

  /** Where holds have units that one of the claims could use. */
  private placesHeldFrom(claims: Claim[]) {
    const { books, stock } = this;
    const usable = groupsOf(books, stock).filter(
      (group) =>
        group.held !== 0 && canKeep(group) && claims.some(({ order }) => canGive(stock, group, order)),
    );
    return [...Map.groupBy(usable, (it) => it.location)]
      .filter(([, groups]) => sum(groups, (it) => it.held) > 0)
      .map(([location]) => location)
      .sort((a, b) => a.rank - b.rank);
  }

  private canCover(): boolean {
    const { books, stock } = this;
    const { shortfall, backordered } = stock.item;
    if (shortfall + backordered === 0) return false;
    const spare = shortfall > 0 ? 1 : spareOf(books, stock, 1);
    return pick(books, stock, ANY_TERMS, books.sellableLocations, 1, undefined, spare) > 0;
  }

  private canServe({ terms, short }: Queue): boolean {
    const { books, stock } = this;
    const spare = short ? 1 : spareOf(books, stock, 1);
    return pick(books, stock, terms, locationsFor(books, terms), 1, undefined, spare) > 0;
  }

  /** Safety stock exists for shortfalls, and is kept from backorders. Returns whether the claim got any. */
  private cover(claim: Claim, most = Infinity): boolean {
    const { books, stock } = this;
    const lost = this.fill(claim, 'shortfall', Math.min(most, claim.shortfall));
    const units = Math.min(most - lost, claim.backordered);
    return lost + this.fill(claim, 'backordered', units, units > 0 ? spareOf(books, stock, units) : 0) > 0;
  }

  private fill(claim: Claim, what: 'shortfall' | 'backordered', units: number, spare?: number): number {
    const { books, stock } = this;
    if (units <= 0) return 0;
    const take = (balance: Balance, quantity: number) => {
      this.gain(claim, what, balance, quantity);
    };
    return pick(books, stock, claim.order, locationsFor(books, claim.order), units, take, spare);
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
}
