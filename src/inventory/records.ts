/** The state that the rules read and change. Instants are epoch milliseconds; days count from the epoch. */

export const TRACKINGS = ['none', 'lot', 'serial'] as const;
export const ITEM_STATUSES = ['active', 'paused', 'retired'] as const;
/** From the least strict to the most. */
export const LOT_STATUSES = ['active', 'quarantined', 'recalled'] as const;
export const RESERVATION_STATUSES = ['held', 'confirmed', 'fulfilled', 'released', 'expired'] as const;
export const INCOMING_STATUSES = ['open', 'received', 'cancelled'] as const;
export const REASONS = ['received', 'counted', 'damaged', 'expired', 'lost', 'found', 'correction'] as const;
export const MOVEMENT_KINDS = [
  'adjusted',
  'counted',
  'transferred',
  'held',
  'changed',
  'confirmed',
  'released',
  'expired',
  'displaced',
  'reallocated',
  'fulfilled',
  'returned',
  'lot_changed',
  'merged',
  'amended',
  'unfulfilled',
] as const;
export const EVENT_TYPES = [
  'reservation.held',
  'reservation.changed',
  'reservation.extended',
  'reservation.confirmed',
  'reservation.released',
  'reservation.expired',
  'reservation.fulfilled',
  'reservation.returned',
  'reservation.amended',
  'reservation.unfulfilled',
  'reservation.reallocated',
  'reservation.short',
  'reservation.covered',
  'stock.adjusted',
  'stock.low',
  'stock.out',
  'stock.back',
  'lot.expiring',
  'lot.expired',
  'lot.quarantined',
  'lot.recalled',
  'lot.changed',
  'lot.sold_unsellable',
  'batch.quarantined',
  'batch.recalled',
  'batch.changed',
  'incoming.created',
  'incoming.changed',
  'incoming.received',
  'incoming.cancelled',
  'item.changed',
  'location.changed',
  'client.changed',
] as const;

export type Tracking = (typeof TRACKINGS)[number];
export type ItemStatus = (typeof ITEM_STATUSES)[number];
export type LotStatus = (typeof LOT_STATUSES)[number];
export type ReservationStatus = (typeof RESERVATION_STATUSES)[number];
export type IncomingStatus = (typeof INCOMING_STATUSES)[number];
export type Reason = (typeof REASONS)[number];
export type MovementKind = (typeof MOVEMENT_KINDS)[number];
export type EventType = (typeof EVENT_TYPES)[number];
/** `new` is sold out too, but has never had stock to sell, so nothing has been announced. */
export type Level = 'new' | 'ok' | 'low' | 'out';

export const stricter = (a: LotStatus, b: LotStatus): LotStatus =>
  LOT_STATUSES.indexOf(a) > LOT_STATUSES.indexOf(b) ? a : b;

export const MAIN_LOCATION = 'main';
export const QUARANTINE_LOCATION = 'quarantine';

interface Stored<Kind> {
  readonly kind: Kind;
  /** Where the engine found the record; null for one made in this batch. */
  readonly row: string | null;
}

export interface Line {
  sku: string;
  quantity: number;
}

export interface Location {
  id: number;
  code: string;
  /** Position in order of priority. */
  rank: number;
  sellable: boolean;
  /** It serves only orders whose `locations` name it. */
  onlyWhenNamed: boolean;
  /** The one where transfers are while on their way. No request may name it. */
  transit: boolean;
  /** The day that it is in the location's time zone. */
  today: number;
}

export interface Client {
  /** The only ones where it may see, sell and change stock. */
  locations: ReadonlySet<string> | null;
  maxHoldSeconds: number | null;
}

export interface Lease {
  token: string;
  owner: string;
  expiresAt: number;
}

export const DEFAULT_SETTINGS = {
  name: null as string | null,
  tracking: 'none' as Tracking,
  gtin: null as string | null,
  /** Further ones, each with the units in its pack. */
  barcodes: null as { gtin: string; quantity: number }[] | null,
  minShelfLifeDays: 0,
  safetyStock: 0,
  lowStockThreshold: null as number | null,
  backorderLimit: 0,
  maxPerReservation: null as number | null,
  components: null as Line[] | null,
  status: 'active' as ItemStatus,
  maxPerCustomer: null as { quantity: number; days: number } | null,
};

export type ItemSettings = typeof DEFAULT_SETTINGS;

export interface Item extends Stored<'item'>, ItemSettings {
  /** 0 until the store has numbered a new item. */
  id: number;
  sku: string;
  /** Sums over the item's claims. */
  shortfall: number;
  backordered: number;
  /** Units still due on deliveries and transfers. */
  incoming: number;
  /** As last announced. */
  level: Level;
  lease: Lease | null;
  lotCount: number;
  /** A change has left orders that are still to be moved or covered. */
  unsettled: boolean;
  /** The number in a generated code. */
  readonly generated: number | null;
}

export const NEW_ITEM: Readonly<Item> = {
  kind: 'item',
  row: null,
  id: 0,
  sku: '',
  ...DEFAULT_SETTINGS,
  shortfall: 0,
  backordered: 0,
  incoming: 0,
  level: 'new',
  lease: null,
  lotCount: 0,
  unsettled: false,
  generated: null,
};

export interface Lot extends Stored<'lot'> {
  readonly sku: string;
  code: string;
  /** Its identity within the item, in order of first receipt. */
  readonly number: number;
  /** It is now part of the lot with the same code, and only past shipments refer to it. */
  merged: boolean;
  /** Of a serial number. */
  batch: string | null;
  expiresOn: number | null;
  /** The stricter of its own and its batch's. */
  status: LotStatus;
  /** Set where it has a batch. */
  ownStatus: LotStatus | null;
  note: string | null;
  /** The last thing announced about its expiry date. */
  notice: 'expiring' | 'expired' | null;
  /** As read. */
  readonly stored: Pick<Lot, 'status' | 'expiresOn'>;
  readonly balances: Balance[];
}

/** Serial numbers that were made together. */
export interface SerialBatch extends Stored<'serialBatch'> {
  readonly sku: string;
  readonly code: string;
  status: LotStatus;
  note: string | null;
  readonly storedStatus: LotStatus;
}

export interface Counters {
  onHand: number;
  held: number;
  committed: number;
}

export interface Balance extends Stored<'balance'>, Counters {
  readonly sku: string;
  readonly location: Location;
  readonly lot: Lot | null;
  countedAt: number | null;
  /** When goods last came or went. */
  movedAt: number | null;
  /** As read, so that only changes are written. */
  readonly stored: Readonly<Counters & Pick<Balance, 'countedAt' | 'movedAt'>>;
  /** Only those that are loaded. */
  readonly allocations: Allocation[];
}

/** Which stock a reservation may be given. */
export interface Terms {
  readonly locations: string[] | null;
  /** Its client's present `locations`, which are not stored with it. */
  readonly allowed: ReadonlySet<string> | null;
  readonly minShelfLifeDays: number;
}

/** As much of a reservation as moving its allocations takes. */
export interface Order extends Terms {
  readonly id: string;
  readonly client: string;
  readonly reference: string | null;
  status: ReservationStatus;
  version: number;
  expiresAt: number | null;
}

export interface ReservationLine extends Line {
  released: number;
  /** Set when the caller allowed a partial reservation. */
  requested?: number;
  /** A kit's recipe when it was reserved; later edits of the kit do not change the order. */
  components?: Line[];
}

export interface Shortage {
  sku: string;
  /** Set where the request named them. */
  location?: string;
  lot?: string;
  /** Set for an item that is not active. */
  status?: ItemStatus;
  requested: number;
  available: number;
  unavailable: Unavailable;
}

export interface Unavailable {
  held: number;
  committed: number;
  expired: number;
  shortDated: number;
  quarantined: number;
  closed: number;
  inTransit: number;
  elsewhere: number;
  /** Free at a location that serves only orders which name it. */
  keptApart: number;
  /** The item is paused or retired. */
  offSale: number;
  /** Free, but due to orders that a large change has still to move or cover. */
  owed: number;
  safetyStock: number;
}

export interface Reservation extends Stored<'reservation'>, Order {
  readonly createdAt: number;
  readonly customer: string | null;
  /** From when it counts against its customer's limits. Null when it has no customer. */
  boughtAt: number | null;
  /** Made at a till, so its reference may repeat and it cannot be undone. */
  readonly sale: boolean;
  /** The version that was paid for, once the order has been amended. */
  paidVersion: number | null;
  readonly metadata: Record<string, unknown> | null;
  late: boolean;
  lines: ReservationLine[];
  /** Every item that the lines involve: holding all their locks is the right to change this record. */
  skus: string[];
  /** Why a late payment was refused. The shop has refunded it, so the answer must never change. */
  lateShortages: Shortage[] | null;
  readonly claims: Claim[];
}

/** What one line of a reservation is owed of one stocked item. */
export interface Claim extends Stored<'claim'> {
  readonly order: Order;
  readonly sku: string;
  /** The line's SKU when that is a kit, else empty. */
  readonly kit: string;
  /** As read, since another order's kit is not among the batch's items. */
  readonly kitId?: number | undefined;
  shortfall: number;
  backordered: number;
  readonly allocations: Allocation[];
}

export interface Allocation extends Stored<'allocation'> {
  readonly claim: Claim;
  readonly balance: Balance;
  /** Set aside and not yet shipped. */
  quantity: number;
  fulfilled: number;
  returned: number;
}

/** A supplier's delivery or, with `from`, a transfer. */
export interface Incoming extends Stored<'incoming'> {
  readonly id: string;
  readonly client: string;
  readonly createdAt: number;
  status: IncomingStatus;
  readonly from: Location | null;
  readonly to: Location;
  expectedOn: number;
  readonly reference: string | null;
  readonly presell: boolean;
  /** It was cancelled, and what was still in transit written off. */
  lost: boolean;
  /** Only those that are loaded. */
  readonly lines: IncomingLine[];
}

export interface IncomingLine extends Stored<'line'>, Readonly<Line> {
  readonly incoming: Incoming;
  readonly position: number;
  /** A code, since a supplier may announce a lot that is not known yet. */
  lot: string | null;
  /** That lot as read, for when it is not loaded. */
  readonly storedLot: Pick<Lot, 'status' | 'expiresOn'> | null;
  received: number;
}

export type StoredRecord =
  Incoming | IncomingLine | Item | Lot | SerialBatch | Balance | Reservation | Claim | Allocation;

/** Why stock changed by hand. */
export interface Cause {
  id: string;
  reason?: Reason;
  reference?: string | null;
  note?: string | null;
}

/** A ledger entry. Its counters are deltas. */
export interface Movement extends Counters {
  kind: MovementKind;
  balance: Balance;
  client: string;
  reservationId: string | null;
  cause: Cause | null;
  /** When the goods came or went, if that was before it was recorded. */
  occurredAt?: number | undefined;
}

/** Of an item, or of a lot of the item `sku`. */
export interface Rename {
  sku: string | null;
  oldName: string;
  newName: string;
}

export interface DomainEvent {
  type: EventType;
  data: object;
}
