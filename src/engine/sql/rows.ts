import type { Lot, LotStatus, Order, Reservation } from '../../inventory/records.js';

// Each fragment stands beside the type of the JSON array that it makes. A record's first field is its
// row's address (ctid), which stays valid while the item is locked and spares every update a lookup.

export const msOf = (instant: string): string => `round(date_part('epoch', ${instant}) * 1000)`;
export const instantFrom = (ms: string): string => `to_timestamp(${ms} / 1000::float8)`;
export const dayOf = (date: string): string => `(nullif(${date}, 'infinity') - date '1970-01-01')`;
export const dateFrom = (day: string): string => `coalesce(date '1970-01-01' + ${day}, 'infinity')`;

export type LotRow = [
  row: string,
  code: string,
  receipt: number,
  expiresOn: number | null,
  status: LotStatus,
  note: string | null,
  notice: Lot['notice'],
];
export const LOT = `json_build_array(l.ctid, l.code, l.receipt, ${dayOf('l.expires_on')}, l.status, l.note, l.notice)`;

export type BalanceRow = [
  row: string,
  sku: string,
  location: string,
  onHand: number,
  held: number,
  committed: number,
  countedAt: number | null,
  movedAt: number | null,
  lot?: LotRow,
];
const BALANCE_FIELDS = ['b.ctid', 'b.sku', 'b.location', 'b.on_hand', 'b.held', 'b.committed'].concat(
  ['b.counted_at', 'b.moved_at'].map((instant) => `${msOf(instant)}::bigint`),
);
export const LOT_BALANCE = `json_build_array(${BALANCE_FIELDS.join(', ')},
  (SELECT ${LOT} FROM stockhold.lots l WHERE l.sku = b.sku AND l.code = b.lot))`;

/** Read for every line of every cart, so as plain text, at a third of JSON's cost. Names hold no tabs. */
export const UNTRACKED_BALANCES = `string_agg(concat(${BALANCE_FIELDS.join(`, E'\\t', `)}), E'\\t')`;

export function untrackedBalancesIn(text: string | null | undefined): BalanceRow[] {
  const fields = text?.split('\t') ?? [];
  const rows: BalanceRow[] = [];
  let at = 0;
  const name = () => fields[at++]!;
  const units = () => Number(name());
  const instant = () => {
    const ms = name();
    return ms ? Number(ms) : null;
  };
  while (at < fields.length)
    rows.push([name(), name(), name(), units(), units(), units(), instant(), instant()]);
  return rows;
}

/** Untracked balances are all in a batch's first read, so only a lot's needs to come with its allocation. */
export const BALANCE_OF_ALLOCATION = `CASE WHEN a.lot <> '' THEN (
  SELECT ${LOT_BALANCE} FROM stockhold.balances b WHERE b.sku = a.sku AND b.lot = a.lot AND b.location = a.location
) END`;

export type AllocationRow = [
  row: string,
  sku: string,
  kit: string,
  location: string,
  quantity: number,
  fulfilled: number,
  returned: number,
  shortfall: number,
  backordered: number,
  balance: BalanceRow | null,
];

/** All the rows of one reservation for one item. They are always read together. */
export const allocationsOf = (sku: string, reservationId: string): string => `
  SELECT json_build_array(a.ctid, a.sku, a.kit, a.location, a.quantity, a.fulfilled, a.returned,
                          a.shortfall, a.backordered, ${BALANCE_OF_ALLOCATION}) AS allocation
  FROM stockhold.allocations a WHERE a.sku = ${sku} AND a.reservation_id = ${reservationId} OFFSET 0`;

export type OrderRow = [
  id: string,
  reference: string | null,
  status: Order['status'],
  version: number,
  expiresAt: number | null,
  locations: string[] | null,
  minShelfLifeDays: number,
];
export const ORDER = `json_build_array(r.id, r.reference, r.status, r.version, ${msOf('r.expires_at')}::bigint,
  r.locations, r.min_shelf_life_days)`;

export type ReservationRow = [
  row: string,
  order: OrderRow,
  client: string,
  createdAt: number,
  metadata: Reservation['metadata'] | null,
  late: boolean,
  lines: Reservation['lines'],
  skus: string[],
  lateShortages: Reservation['lateShortages'],
  allocations: AllocationRow[] | null,
];
export const RESERVATION = `json_build_array(r.ctid, ${ORDER}, r.client, ${msOf('r.created_at')}::bigint, r.metadata,
  r.late, r.lines, r.skus, r.late_shortages,
  (SELECT json_agg(allocation) FROM unnest(r.skus) item, LATERAL (${allocationsOf('item', 'r.id')}) found))`;
