import { statement } from './statement.js';

// $1: the SKUs named. $2: the reservations named.
const COMPONENTS = `SELECT kit.sku AS name, part ->> 'sku' AS sku
  FROM stockhold.items kit, jsonb_array_elements(kit.components) part
  WHERE kit.sku = ANY ($1::text[]) AND kit.components IS NOT NULL`;
const RESERVED = `SELECT id::text AS name, unnest(skus) AS sku FROM stockhold.reservations WHERE id = ANY ($2::uuid[])`;
const IMPLIED = `(${COMPONENTS} UNION ALL ${RESERVED}) implied`;

/** The items that a batch needs without naming them. */
export const IMPLIED_SKUS = `ARRAY(SELECT sku FROM ${IMPLIED})`;
const NEEDED = `sku = ANY ($1::text[] || ${IMPLIED_SKUS})`;

const ITEMS = `
  SELECT ctid AS row, sku, name, tracking, gtin, min_shelf_life_days AS "minShelfLifeDays",
         safety_stock AS "safetyStock", low_stock_threshold AS "lowStockThreshold",
         backorder_limit AS "backorderLimit", max_per_reservation AS "maxPerReservation", components,
         shortfall, backordered, level, lease, lot_count AS "lotCount", generated, 'item' AS kind
  FROM stockhold.items WHERE ${NEEDED}`;

export const READ_ITEMS = statement(ITEMS);

/** The only locks that a batch asks for, in one order everywhere, so that batches cannot deadlock on them. */
export const LOCK_ITEMS = statement(`${ITEMS} ORDER BY sku FOR NO KEY UPDATE`);

export const FIND_LOCKED = statement(`
  SELECT sku FROM stockhold.items WHERE ${NEEDED}
  EXCEPT SELECT sku FROM (SELECT sku FROM stockhold.items WHERE ${NEEDED} FOR NO KEY UPDATE SKIP LOCKED) free`);

/** Which of the kits and reservations named need one of the items in $3. */
export const FIND_DEPENDENTS = statement(`SELECT name, sku FROM ${IMPLIED} WHERE sku = ANY ($3::text[])`);

/** Takes a place in the lock's queue, which skipping never does. */
export const AWAIT_ITEM = statement(`SELECT FROM stockhold.items WHERE sku = $1 FOR NO KEY UPDATE`);
