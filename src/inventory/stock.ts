import type { Edge, PickRank } from './reader.js';
import type { Balance, Claim, IncomingLine, Item, Location, Lot, SerialBatch } from './records.js';

/** Earliest expiry first, undated last, then oldest receipt. */
export function byPickRank(a: PickRank | null, b: PickRank | null): number {
  if (!a || !b) return Number(!a) - Number(!b);
  if (a.expiresOn === b.expiresOn) return a.number - b.number;
  return (a.expiresOn ?? Infinity) - (b.expiresOn ?? Infinity);
}

/** How far a location's lots have been read. Those after `edge` may not be loaded. */
export interface Shelf {
  limit: number;
  edge: Edge<PickRank>;
}

export const WHOLE_SHELF: Shelf = { limit: Infinity, edge: null };

/** Passing over so many balances is cheaper than grouping them. */
const FEW_BALANCES = 16;

/** One item with as much of its lots, balances and claims as the batch has read. */
export class Stock {
  readonly balances: Balance[] = [];
  readonly claims: Claim[] = [];
  readonly incomingLines: IncomingLine[] = [];
  /** The locations that have been read. Null: all there is of the item is loaded. */
  shelves: Map<Location, Shelf> | null = null;
  /** The lots read there had this many days left. Null until any are read. */
  shelfDays: number | null = null;
  /** Whether any stored claim is past its deadline. */
  hasOverdue = false;
  /** Whether time's effects have been applied in this batch. */
  current = false;
  /** Units that the batch's commands ask for, which sizes the first read of lots. */
  demand = 0;
  /** Cleared when a balance is added or a lot's date changes. */
  sorted = false;
  private byLocation: Map<Location, Balance[]> | undefined;
  private lotsByCode: Map<string, Lot> | undefined;
  private newLotsByKey: Map<string, Lot> | undefined;
  private batchesByCode: Map<string, SerialBatch> | undefined;

  constructor(readonly item: Item) {}

  get sku(): string {
    return this.item.sku;
  }

  get tracked(): boolean {
    return this.item.tracking !== 'none';
  }

  get onSale(): boolean {
    return this.item.status === 'active';
  }

  get lots(): Map<string, Lot> {
    return (this.lotsByCode ??= new Map());
  }

  /** Those made in this batch, by their look-alike keys. */
  get newLots(): Map<string, Lot> {
    return (this.newLotsByKey ??= new Map());
  }

  get batches(): Map<string, SerialBatch> {
    return (this.batchesByCode ??= new Map());
  }

  inPickOrder(): Balance[] {
    if (this.sorted) return this.balances;
    this.sorted = true;
    this.byLocation = undefined;
    return this.balances.sort((a, b) => byPickRank(a.lot, b.lot));
  }

  /** Those at the location in picking order, perhaps among a few others. */
  around(location: Location): Balance[] {
    const balances = this.inPickOrder();
    if (balances.length <= FEW_BALANCES) return balances;
    return (this.byLocation ??= Map.groupBy(balances, (it) => it.location)).get(location) ?? [];
  }

  /** Among those that are loaded. The rules use `findBalance`. */
  balanceAt(location: string, lot: Lot | null): Balance | undefined {
    return (lot?.balances ?? this.balances).find((it) => it.location.code === location && it.lot === lot);
  }
}
