import type { EntityManager } from 'typeorm';
import { IS_OPEN, isOfLot, PAID, unusableLots } from './predicates.js';

export async function findUnsettled(database: EntityManager): Promise<string[]> {
  const items = await database.query<{ sku: string }[]>('SELECT sku FROM stockhold.items WHERE unsettled');
  return items.map((it) => it.sku);
}

const ITEM = '(SELECT id FROM stockhold.items WHERE sku = $1)';

const STRANDED = `
  SELECT a.* FROM ${unusableLots(ITEM)}, LATERAL (
    SELECT reservation_id, open_until FROM stockhold.allocations a
    WHERE ${isOfLot('b.item_id', 'b.lot_number')} AND a.location_id + 0 = b.location_id AND (${IS_OPEN}) IS TRUE OFFSET 0) a
  UNION ALL
  SELECT reservation_id, open_until FROM stockhold.allocations a
  WHERE a.item_id = ${ITEM} AND ${IS_OPEN} AND a.lot_number = 0
    AND a.location_id + 0 IN (SELECT id FROM stockhold.locations WHERE NOT sellable)`;

/** The orders that hold units of the item which cannot ship: paid first, oldest first, in steps of about `rows`. */
export async function findStranded(database: EntityManager, sku: string, rows: number): Promise<string[][]> {
  const steps = await database.query<{ ids: string }[]>(
    `SELECT string_agg(id::text, ',') AS ids FROM (
       SELECT reservation_id AS id,
              (sum(count(*)) OVER (ORDER BY max(open_until) < ${PAID}, reservation_id) - 1)::bigint / $2 AS step
       FROM (${STRANDED}) stranded GROUP BY reservation_id) ranked
     GROUP BY step ORDER BY step`,
    [sku, rows],
  );
  return steps.map((step) => step.ids.split(','));
}

/** The open orders that have units at the location. */
export async function countOrdersAt(database: EntityManager, code: string): Promise<number> {
  const [{ orders }] = await database.query<[{ orders: number }]>(
    `WITH place AS (SELECT id FROM stockhold.locations WHERE code = $1)
     SELECT count(DISTINCT reservation_id)::integer AS orders
     FROM (SELECT DISTINCT item_id FROM stockhold.balances WHERE location_id = (TABLE place) AND held + committed > 0) b,
          LATERAL (SELECT reservation_id FROM stockhold.allocations a
                   WHERE a.item_id = b.item_id AND ${IS_OPEN} AND a.location_id + 0 = (TABLE place) OFFSET 0) a`,
    [code],
  );
  return orders;
}
