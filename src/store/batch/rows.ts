import type { Lot, LotStatus, Order, Reservation } from '../../inventory/records.js';
import { FEW_LOCATIONS } from '../../inventory/shelves.js';
import type { StoredLine } from '../entities.js';
import { allocationsOf, lotOf, skuOf } from '../predicates.js';

// Each fragment stands beside the type of the JSON array that it makes. A record's first field is its
// row's address (ctid), which stays valid while the item is locked and spares every update a lookup.

export const msOf = (instant: string): string => `round(date_part('epoch', ${instant}) * 1000)::bigint`;
export const instantFrom = (ms: string): string => `to_timestamp(${ms} / 1000::float8)`;
export const dayOf = (date: string): string => `(nullif(${date}, 'infinity') - date '1970-01-01')`;
export const dateFrom = (day: string): string => `coalesce(date '1970-01-01' + ${day}, 'infinity')`;

export type LotRow = [
  row: string,
  number: number,
  code: string,
  expiresOn: number | null,
  status: LotStatus,
  note: string | null,
  notice: Lot['notice'],
  merged: boolean,
  batch: string | null,
  ownStatus: LotStatus | null,
];
export const LOT = `json_build_array(l.ctid, l.number, l.code, ${dayOf('l.expires_on')}, l.status, l.note, l.notice, l.merged,
  l.batch, l.own_status)`;

export type BalanceRow = [
  row: string | [block: number, offset: number],
  itemId: number,
  locationId: number,
  onHand: number,
  held: number,
  committed: number,
  countedAt: number | null,
  movedAt: number | null,
  lot?: LotRow,
];
const BALANCE = `b.item_id, b.location_id, b.on_hand, b.held, b.committed, ${msOf('b.counted_at')}, ${msOf('b.moved_at')}`;
export const LOT_BALANCE = `json_build_array(b.ctid, ${BALANCE}, ${lotOf('b', LOT)})`;

/**
 * Read for every line of every cart, so put together as text, at a third of what the JSON functions cost.
 * The address is two numbers, since JSON.parse would enter so short a text in V8's table of strings.
 */
export const UNTRACKED_BALANCES = `'[' || string_agg(concat('[[', btrim(b.ctid::text, '()'), '],', b.item_id, ',', b.location_id, ',',
  b.on_hand, ',', b.held, ',', b.committed, ',', coalesce(${msOf('b.counted_at')}::text, 'null'), ',',
  coalesce(${msOf('b.moved_at')}::text, 'null'), ']'), ',') || ']'`;

/** With few locations, untracked balances are all in a batch's first read, and need not come with their allocations. */
export const BALANCE_OF_ALLOCATION = `CASE WHEN a.lot_number > 0 OR (SELECT max(id) FROM stockhold.locations) > ${FEW_LOCATIONS} THEN (
  SELECT ${LOT_BALANCE} FROM stockhold.balances b
  WHERE b.item_id = a.item_id AND b.lot_number = a.lot_number AND b.location_id = a.location_id
) END`;

type Units = number | null;
export type AllocationRow = [
  row: string,
  itemId: number,
  kit: [id: number, sku: string] | null,
  locationId: number,
  quantity: Units,
  fulfilled: Units,
  returned: Units,
  shortfall: Units,
  backordered: Units,
  balance: BalanceRow | null,
];

/** All the rows of the reservation `r` for the items in the array. An item's are always read together. */
export const allocationRows = (items: string): string => `(
  SELECT json_agg(json_build_array(a.ctid, a.item_id,
    CASE WHEN a.kit_id IS NOT NULL THEN json_build_array(a.kit_id, ${skuOf('a.kit_id')}) END,
    a.location_id, a.quantity, a.fulfilled, a.returned, a.shortfall, a.backordered, ${BALANCE_OF_ALLOCATION}))
  FROM unnest(${items}) item, ${allocationsOf('item')})`;

export type OrderRow = [
  id: string,
  clientId: number,
  reference: string | null,
  status: Order['status'],
  version: number,
  expiresAt: number | null,
  locationIds: number[] | null,
  minShelfLifeDays: number,
];
export const ORDER = `json_build_array(r.id, r.client_id, r.reference, r.status, r.version, ${msOf('r.expires_at')},
  r.location_ids, r.min_shelf_life_days)`;

export type ReservationRow = [
  row: string,
  order: OrderRow,
  metadata: Reservation['metadata'],
  late: boolean,
  lines: StoredLine[],
  itemIds: number[],
  lateShortages: Reservation['lateShortages'],
  allocations: AllocationRow[] | null,
  customer: string | null,
  sale: boolean,
  paidVersion: number | null,
  boughtAt: number | null,
];
export const RESERVATION = `json_build_array(r.ctid, ${ORDER}, r.metadata, r.late, r.lines, r.item_ids, r.late_shortages,
  ${allocationRows('r.item_ids')}, r.customer, r.sale, r.paid_version, ${msOf('r.bought_at')})`;
