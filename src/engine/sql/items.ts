import type { Item } from '../../inventory/records.js';
import { type Fields, IGNORE, statement } from '../../platform/database/statement.js';

// $1: the SKUs named. $2: the reservations named.
const COMPONENTS = `SELECT kit.sku AS name, part ->> 'sku' AS sku
  FROM stockhold.items kit, jsonb_array_elements(kit.components) part
  WHERE kit.sku = ANY ($1::text[]) AND kit.components IS NOT NULL
    AND EXISTS (SELECT FROM stockhold.items WHERE components IS NOT NULL)`;
const RESERVED = `SELECT id::text AS name, unnest(skus) AS sku FROM stockhold.reservations WHERE id = ANY ($2::uuid[])`;
const IMPLIED = `(${COMPONENTS} UNION ALL ${RESERVED}) implied`;

/** The items that a batch needs without naming them. */
export const IMPLIED_SKUS = `ARRAY(SELECT sku FROM ${IMPLIED})`;
export const COMPONENT_SKUS = `ARRAY(SELECT sku FROM (${COMPONENTS}) implied)`;
const NEEDED = `sku = ANY ($1::text[] || ${IMPLIED_SKUS})`;

// A column's usual value travels as null, which costs neither end anything.
const ITEMS = `
  SELECT ctid, sku, name, nullif(tracking, 'none'), gtin, nullif(min_shelf_life_days, 0), nullif(safety_stock, 0),
         low_stock_threshold, nullif(backorder_limit, 0), max_per_reservation, components, nullif(shortfall, 0),
         nullif(backordered, 0), nullif(coalesce(level, ''), 'ok'), lease, nullif(lot_count, 0), generated
  FROM stockhold.items WHERE ${NEEDED}`;

const parsed = (json: string | null | undefined): unknown => (json ? JSON.parse(json) : null);

const itemOf = (fields: Fields) =>
  ({
    kind: 'item',
    row: fields[0],
    sku: fields[1],
    name: fields[2],
    tracking: fields[3] ?? 'none',
    gtin: fields[4],
    minShelfLifeDays: Number(fields[5]),
    safetyStock: Number(fields[6]),
    lowStockThreshold: parsed(fields[7]),
    backorderLimit: Number(fields[8]),
    maxPerReservation: parsed(fields[9]),
    components: parsed(fields[10]),
    shortfall: Number(fields[11]),
    backordered: Number(fields[12]),
    level: fields[13] === '' ? null : (fields[13] ?? 'ok'),
    lease: parsed(fields[14]),
    lotCount: Number(fields[15]),
    generated: parsed(fields[16]),
  }) satisfies Record<keyof Item, unknown>;

export const READ_ITEMS = statement(ITEMS, itemOf);

/** The only locks that a batch asks for, in one order everywhere, so that batches cannot deadlock on them. */
export const LOCK_ITEMS = statement(`${ITEMS} ORDER BY sku FOR NO KEY UPDATE`, itemOf);

export const FIND_LOCKED = statement(
  `SELECT sku FROM stockhold.items WHERE ${NEEDED}
   EXCEPT SELECT sku FROM (SELECT sku FROM stockhold.items WHERE ${NEEDED} FOR NO KEY UPDATE SKIP LOCKED) free`,
  ([sku]) => ({ sku }),
);

/** Which of the kits and reservations named need one of the items in $3. */
export const FIND_DEPENDENTS = statement(
  `SELECT name, sku FROM ${IMPLIED} WHERE sku = ANY ($3::text[])`,
  ([name, sku]) => ({ name, sku }),
);

/** Takes a place in the lock's queue, which skipping never does. */
export const AWAIT_ITEM = statement(`SELECT FROM stockhold.items WHERE sku = $1 FOR NO KEY UPDATE`, IGNORE);
