// The conditions that several queries share, each written once. They speak of the usual aliases: the item `i`,
// lot `l`, balance `b`, location `place`, reservation `r`, allocation `a` and movement `m`.

import { EXPIRY_NOTICE_DAYS } from '../inventory/announce.js';
import { QUARANTINE_LOCATION } from '../inventory/records.js';

/** Read once for the statement, so that an index can use it. */
export const CLOCK = '(SELECT stockhold.clock())';

export const today = (now = CLOCK): string => `(${now} AT TIME ZONE place.time_zone)::date`;

export const isOverdueHold = (now = CLOCK): string => `(r.status = 'held' AND r.expires_at <= ${now})`;
export const isLiveHold = (now = CLOCK): string => `(r.status = 'held' AND r.expires_at > ${now})`;
export const HAS_ENDED = `r.status IN ('released', 'expired')`;
/** Nobody else of its client may take its reference. */
export const KEEPS_REFERENCE = `NOT (r.sale OR ${HAS_ENDED})`;

/** As `reservations_listed` has it. */
export const isListed = (client: string, status: string): string =>
  `r.client_id = ${client} AND r.client_id > 0 AND r.status = ${status}`;

/** The two ends of `open_until`; between them lie the deadlines of holds. */
export const [CLOSED, PAID] = [`timestamptz '-infinity'`, `timestamptz 'infinity'`];
export const IS_OPEN = `a.open_until > ${CLOSED}`;
export const isOverdue = (now = CLOCK): string => `${IS_OPEN} AND a.open_until <= ${now}`;
export const isLive = (now = CLOCK): string => `a.open_until > ${now}`;

/** The row of an order's missing units, while it has any. As `allocations_waiting` has it. */
export const IS_WAITING = `a.location_id = 0 AND ${IS_OPEN}`;

/** As `allocations_by_lot` has it. */
export const isOfLot = (item: string, lot: string): string =>
  `a.item_id + 0 = ${item} AND a.lot_number = ${lot} AND a.lot_number > 0`;

/** A table `a` of the reservation `r`'s allocations of one item. They are open until its deadline, or closed. */
export const allocationsOf = (item: string): string => `
  (VALUES (CASE r.status WHEN 'held' THEN r.expires_at WHEN 'confirmed' THEN ${PAID} END), (${CLOSED})) state (until),
  LATERAL (SELECT ctid, * FROM stockhold.allocations
           WHERE item_id = ${item} AND open_until = state.until AND reservation_id = r.id OFFSET 0) a`;

/** The lot of the row with this alias, as a subquery for one of its columns. Null for untracked stock. */
export const lotOf = (row: string, column: string): string =>
  `(SELECT ${column} FROM stockhold.lots l WHERE l.item_id = ${row}.item_id AND l.number = ${row}.lot_number)`;

/** Of the lot `l`. */
export const isInBatch = (item: string, batch: string): string =>
  `l.batch = ${batch} AND l.item_id + 0 = ${item}`;

export const skuOf = (id: string): string => `(SELECT sku FROM stockhold.items named WHERE named.id = ${id})`;

/** `whyUnsellable`, for finding stock through an index. The rules judge again whatever this finds. */
export const isSellable = (shelfLifeDays: string, now = CLOCK): string => `
  place.sellable AND b.expires_on >= ${today(now)} + ${shelfLifeDays} AND NOT b.withdrawn`;

/** The balances `b` of the item's lots that orders hold and cannot keep. As `balances_allocated` has it. */
export const unusableLots = (item: string, now = CLOCK): string => `
  stockhold.locations place, (VALUES (false), (true)) kind (withdrawn), LATERAL (
    SELECT ctid, * FROM stockhold.balances
    WHERE item_id + 0 = ${item} AND location_id + 0 = place.id AND withdrawn = kind.withdrawn AND lot_state IN ('mixed', 'taken')
      AND expires_on <= CASE WHEN place.sellable AND NOT kind.withdrawn THEN ${today(now)} - 1 ELSE 'infinity' END
    OFFSET 0) b`;

/** Goods came or went. What a count corrected is not among them. As `movements_physical` has it. */
export const IS_PHYSICAL = `m.on_hand IS NOT NULL AND m.kind <> 'counted'`;

const hasNone = (item: string): string => `${item}.level IN ('new', 'out')`;

// A kit has no level of its own, since checkout would have to lock it. No more balances are read than it takes units.
const LACKS_A_PART = `EXISTS (
  SELECT FROM jsonb_array_elements(i.components) pair, LATERAL (SELECT (pair ->> 1)::int AS needed) recipe,
       LATERAL (SELECT * FROM stockhold.items WHERE id = (pair ->> 0)::int OFFSET 0) part
  WHERE ${hasNone('part')} OR (needed > 1 AND needed + part.safety_stock > (
    SELECT coalesce(sum(free), 0) FROM (
      SELECT b.on_hand - b.held - b.committed AS free
      FROM stockhold.balances b JOIN stockhold.locations place ON place.id = b.location_id
      WHERE b.item_id = part.id AND b.on_hand > b.held + b.committed AND ${isSellable('part.min_shelf_life_days')}
      LIMIT needed + part.safety_stock) enough)))`;

/** The lots in stock that are too old to sell where they are, or soon will be. The first bound spares most a join. */
export const SHORT_DATED_LOTS = `SELECT DISTINCT b.item_id, b.lot_number FROM stockhold.balances b
  JOIN stockhold.locations place ON place.id = b.location_id JOIN stockhold.items i ON i.id = b.item_id
  WHERE b.lot_state IS NOT NULL
    AND b.expires_on <= (SELECT ${CLOCK}::date + 2 + coalesce(max(min_shelf_life_days), 0) + ${EXPIRY_NOTICE_DAYS}
                         FROM stockhold.items WHERE min_shelf_life_days > 0)
    AND b.expires_on <= ${today()} + i.min_shelf_life_days + ${EXPIRY_NOTICE_DAYS}`;

export const ATTENTION = {
  low: `i.level = 'low' AND i.status = 'active'`,
  out: `${hasNone('i')} AND i.status = 'active' AND (i.components IS NULL OR ${LACKS_A_PART})`,
  short: 'i.shortfall + i.backordered > 0',
  quarantine: `i.id = ANY (ARRAY(SELECT b.item_id FROM stockhold.balances b WHERE b.on_hand > 0
    AND b.location_id > 1 AND b.location_id = (SELECT id FROM stockhold.locations WHERE code = '${QUARANTINE_LOCATION}')))`,
};
