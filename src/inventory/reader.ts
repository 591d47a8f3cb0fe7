import type {
  Balance,
  Claim,
  Counters,
  Incoming,
  Location,
  Lot,
  LotStatus,
  Rename,
  Terms,
} from './records.js';

/** The last record of a partial read; records that sort after it may not be loaded. Null: all are. */
export type Edge<T> = T | null;
export type PickRank = { expiresOn: number | null; number: number };
export type OrderRank = { paid: boolean; id: string };

/** Several locations, as one value that a question can be known by. */
export type LocationIds = `{${string}}`;
export const idsOf = (locations: readonly Location[]): LocationIds =>
  `{${locations.map((it) => it.id).join()}}`;

export const idsIn = (locations: LocationIds): number[] => locations.slice(1, -1).split(',').map(Number);

/** Waiting orders that could all use the same units. */
export interface Queue {
  id: string;
  terms: Terms;
  /** They have lost units, and do not only wait for backorders. */
  short: boolean;
}

export interface TotalsGroup extends Counters {
  location: Location;
  lot: { status: LotStatus; expiresOn: number | null } | null;
}

/** Units that are due at one place on one day. */
export interface DueGroup extends Pick<TotalsGroup, 'location' | 'lot'> {
  expectedOn: number;
  presell: boolean;
  units: number;
}

export interface OverdueTotal extends Pick<Claim, 'shortfall' | 'backordered'> {
  balance: Balance | null;
  quantity: number;
}

export interface SerialCounts {
  serials: number;
  onHand: number;
  allocated: number;
  /** Of the item's other serial numbers. */
  withoutBatch: number;
}

export interface Shipment {
  sku: string;
  location: string;
  /** Its code today, which lots that were merged share. */
  lot: string | null;
  at: number;
  /** Negative where a shipment was undone. */
  units: number;
}

/**
 * What the rules may ask for beyond a batch's first read. The records found are added to the books;
 * `answer` is the rest of the reply.
 */
export interface Reads {
  /** The lots whose codes look alike, with all their balances. */
  lots: { ask: { sku: string; lookAlikeKey: string }; answer: Lot[] };
  /** The batches of serial numbers whose codes look alike. */
  serialBatches: { ask: { sku: string; lookAlikeKey: string }; answer: true };
  /** Counts a batch's serial numbers, and loads those that are on hand unless there are more than `limit`. */
  serials: { ask: { sku: string; batch: string; limit: number }; answer: SerialCounts };
  /** At each location, the first active lots with free units and `days` left, in picking order. */
  shelves: { ask: { sku: string; locations: LocationIds; days: number; limit: number }; answer: true };
  untracked: { ask: { sku: string; locations: LocationIds }; answer: true };
  /** Lots' balances that have allocations although they are withdrawn, expired or at a closed location. */
  unusable: { ask: { sku: string; limit: number }; answer: { more: boolean } };
  /** The balances that are not empty, of this lot and of the next in picking order. Answers with the limit used. */
  balances: { ask: PickRank & { sku: string; locations: LocationIds | null; limit: number }; answer: number };
  /** Totals over all of an item's lots, as stored. */
  totals: { ask: { sku: string }; answer: TotalsGroup[] };
  overdue: { ask: { sku: string; limit: number }; answer: { more: boolean } };
  overdueTotals: { ask: { sku: string }; answer: OverdueTotal[] };
  /** Live claims on one balance: unpaid before paid, newest first. */
  holders: { ask: { sku: string; location: string; lot: number; limit: number }; answer: Edge<OrderRank> };
  /** What all other orders are missing, summed for each gap between the sorted `ids`. Gap 0 is before the first. */
  missingAround: {
    ask: { sku: string; ids: string };
    answer: { paid: boolean; gap: number; units: number }[];
  };
  /** Whole, unless it has items that are not locked. */
  incoming: { ask: { id: string }; answer: { incoming: Incoming | null; unlocked: string[] } };
  /** Totals over the item's lines that have units due, as stored. */
  due: { ask: { sku: string }; answer: DueGroup[] };
  dueLines: { ask: { sku: string }; answer: true };
  /** Of deliveries and transfers, whatever their status. */
  linesOfLot: { ask: { sku: string; lot: string }; answer: true };
  /** How many claims have units on one balance, as stored. */
  holderCount: { ask: { sku: string; location: string; lot: number; most: number }; answer: number };
  /** Live unpaid claims with units that they can keep at the locations, newest first. */
  unpaid: { ask: { sku: string; locations: LocationIds; limit: number }; answer: Edge<OrderRank> };
  queues: { ask: { sku: string }; answer: Queue[] };
  /** Live claims in the queues: paid before unpaid, oldest first. */
  waiting: { ask: { sku: string; queues: string; limit: number }; answer: Edge<OrderRank> };
  claims: { ask: { sku: string; ids: string; limit: number }; answer: Edge<OrderRank> };
  movedSince: { ask: { sku: string; location: string; lot: number; asOf: number }; answer: number };
  /** Units of the item, as stored, in each live hold of the customer and each order since the instant. */
  bought: { ask: { customer: string; sku: string; since: number }; answer: [id: string, units: number][] };
  /** What an order has shipped, oldest first. */
  shipments: { ask: { id: string }; answer: Shipment[] };
  referenceOwner: {
    ask: { client: string; reference: string };
    answer: { id: string; overdue: boolean } | null;
  };
  kitsUsing: { ask: { sku: string }; answer: string[] };
  gtinOwner: { ask: { gtin: string }; answer: string | null };
  freeCodes: { ask: { limit: number }; answer: { sku: string; generated: number }[] };
  /** Oldest first. */
  renames: { ask: { since: number }; answer: Rename[] };
}

export type ReadKind = keyof Reads;
export type Ask<K extends ReadKind> = Reads[K]['ask'];
export type Reply<K extends ReadKind> = Reads[K]['answer'];

/** Thrown by a rule that cannot decide from what is loaded. One instance: it is frequent, and needs no trace. */
export const MISSING = new Error('a rule needs more than has been read');

/** A limit that no read reaches. */
export const EVERYTHING = 2 ** 40;

function keyOf(kind: ReadKind, ask: object): string {
  let key: string = kind;
  for (const name in ask) if (name !== 'limit') key += `\n${String(ask[name as never])}`;
  return key;
}

const limitOf = (ask: object): number => (ask as { limit?: number }).limit ?? 0;

/** Keeps the rules synchronous: they note what they lack, and are run again once the engine has read it. */
export class Reader {
  readonly wanted = new Map<string, { kind: ReadKind; ask: object }>();
  /** Rows to lock. The batch starts again for these, since locking out of order could deadlock. */
  readonly wantedLocks = { skus: new Set<string>(), reservationIds: new Set<string>() };
  private readonly replies = new Map<string, { limit: number; reply: unknown }>();

  get<K extends ReadKind>(kind: K, ask: Ask<K>): Reply<K> {
    const known = this.replies.get(keyOf(kind, ask));
    return known ? (known.reply as Reply<K>) : this.want(kind, ask);
  }

  /** Asks again for a partial read that did not reach far enough. */
  deepen<K extends ReadKind>(kind: K, ask: Ask<K> & { limit: number }): never {
    const before = this.replies.get(keyOf(kind, ask))?.limit ?? 0;
    return this.want(kind, { ...ask, limit: Math.min(EVERYTHING, Math.max(ask.limit, before * 8)) });
  }

  lock(what: keyof Reader['wantedLocks'], key: string): never {
    this.wantedLocks[what].add(key);
    throw MISSING;
  }

  reply<K extends ReadKind>(kind: K, ask: Ask<K>, reply: Reply<K>): void {
    const key = keyOf(kind, ask);
    this.replies.set(key, { limit: limitOf(ask), reply });
    this.wanted.delete(key);
  }

  /** For a read that leaves its answer in the books. */
  want<K extends ReadKind>(kind: K, ask: Ask<K>): never {
    const key = keyOf(kind, ask);
    const earlier = this.wanted.get(key);
    if (!earlier || limitOf(earlier.ask) < limitOf(ask)) this.wanted.set(key, { kind, ask });
    throw MISSING;
  }
}

/** Visits every value even when some lack data, so that one read serves them all. */
export function gather<T>(values: Iterable<T>, visit: (value: T) => unknown): void {
  let missing = false;
  for (const value of values) {
    try {
      visit(value);
    } catch (error) {
      if (error !== MISSING) throw error;
      missing = true;
    }
  }
  if (missing) throw MISSING;
}
