import type { Books } from '../../inventory/books.js';
import type { Allocation, Cause, Claim, Line, Order } from '../../inventory/records.js';
import type { StoredRecipe } from '../entities.js';
import type { Directory } from './directory.js';

/** What rows hold and the rules' records do not: numbers in place of names, and which rows an index needs. */
export class RowContext {
  readonly causeIds = new Map<Cause, string>();
  /** For the first movement of a run, how many follow it. */
  readonly runs: (number | null)[] = [];
  private readonly listedAt = new Map<Order, number>();

  constructor(
    readonly books: Books,
    private readonly directory: Directory,
  ) {
    let first = 0;
    for (const [index, { reservationId, balance, cause }] of books.movements.entries()) {
      if (cause) this.causeIds.getOrInsertComputed(cause, books.newId);
      const head = books.movements[first]!;
      if (head.reservationId !== reservationId || head.balance.location !== balance.location) first = index;
      this.runs.push(null);
      if (reservationId !== null) this.runs[first] = index - first;
    }
  }

  itemId(sku: string): number {
    return this.books.stock(sku).item.id;
  }

  clientId(name: string): number {
    return this.directory.clientIds.get(name)!;
  }

  kitId({ kit, kitId }: Claim): number | null {
    return kitId ?? (kit ? this.itemId(kit) : null);
  }

  recipe(components: Line[]): StoredRecipe {
    return components.map(({ sku, quantity }) => [this.itemId(sku), quantity]);
  }

  /** Whether a new allocation is its order's first at the location, as far as this batch knows. */
  lists({ claim, balance }: Allocation): boolean {
    if (this.listedAt.get(claim.order) === balance.location.id) return false;
    this.listedAt.set(claim.order, balance.location.id);
    return true;
  }
}
