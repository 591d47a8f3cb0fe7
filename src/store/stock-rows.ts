import type { EntityManager } from 'typeorm';
import { MAIN_LOCATION } from '../inventory/records.js';
import { ENGINE_APPLICATION } from '../platform/database/begin.js';
import { instant, joinInBulk, type Table, userText } from './csv.js';
import { since, timeAt } from './ledger-spans.js';
import { allOf } from './lists.js';

const columnsWith = (asOf: string) => ({
  sku: userText('sku'),
  name: userText('name'),
  location: userText('location'),
  lot: userText('lot'),
  expires_on: `nullif(expires_on, 'infinity')`,
  on_hand: 'on_hand',
  as_of: asOf,
  status: `coalesce(status, 'active')`,
});

// A batch stamps its movements before it commits. Every movement up to this instant has been committed,
// so importing the file again cannot undo a shipment that was in flight while it was written.
const SETTLED_AT = `
  SELECT stockhold.clock() - coalesce(clock_timestamp() - min(xact_start), '0') - interval '1 ms' AS at
  FROM pg_stat_activity WHERE datname = current_database() AND application_name = '${ENGINE_APPLICATION}'`;

export const findSettledAt = async (primary: EntityManager): Promise<Date> =>
  (await primary.query<[{ at: Date }]>(SETTLED_AT))[0].at;

const NAMES = `JOIN stockhold.items i ON i.id = b.item_id JOIN stockhold.locations place ON place.id = b.location_id
  LEFT JOIN stockhold.lots l ON l.item_id = b.item_id AND l.number = b.lot_number`;
const IS_PLAIN = `i.tracking = 'none' AND i.components IS NULL`;

/** Lots that have run out are left out; they would soon be most of the file. Items never stocked come last. */
export function presentStock(settledAt: Date, location: number | null): Table {
  const at = timeAt(settledAt.getTime());
  return {
    columns: columnsWith(instant('as_of')),
    text: `
      (SELECT i.sku, i.name, place.code AS location, l.code AS lot, b.expires_on, b.on_hand,
              greatest(${at}, b.moved_at, b.counted_at) AS as_of, l.status
       FROM stockhold.balances b ${NAMES}
       WHERE ${allOf(`(b.on_hand > 0 OR (b.lot_number = 0 AND ${IS_PLAIN}))`, location && `place.id = ${location}`)}
       ORDER BY i.sku, l.code NULLS FIRST, place.code)
      UNION ALL
      (SELECT sku, name, '${MAIN_LOCATION}', NULL, NULL, 0, ${at}, NULL FROM stockhold.items i
       WHERE ${!location} AND ${IS_PLAIN} AND NOT EXISTS (SELECT FROM stockhold.balances b WHERE b.item_id = i.id) ORDER BY sku)`,
    values: [],
  };
}

/**
 * Today's balances less what has moved since. It has no empty rows, to which later items would add.
 * Lots that have been merged since are one row, as they have one name.
 */
export async function pastStock(
  database: EntityManager,
  asOf: number,
  location: number | null,
): Promise<Table> {
  const here = location && `location_id = ${location}`;
  const recent = await since(database, asOf);
  await joinInBulk(database);
  return {
    columns: columnsWith(`'${new Date(asOf).toISOString()}'`),
    text: `
      SELECT i.sku, min(i.name) AS name, place.code AS location, l.code AS lot, min(l.expires_on) AS expires_on,
             sum(b.on_hand)::bigint AS on_hand, min(l.status) FILTER (WHERE NOT l.merged) AS status
      FROM (SELECT item_id, lot_number, location_id, sum(on_hand) AS on_hand FROM (
              SELECT item_id, lot_number, location_id, on_hand::float8 FROM stockhold.balances WHERE ${allOf(here)}
              UNION ALL SELECT item_id, lot_number, location_id, -on_hand FROM stockhold.movements m
              WHERE ${allOf('on_hand IS NOT NULL', here, recent)}) entries
            GROUP BY item_id, lot_number, location_id) b ${NAMES}
      GROUP BY i.sku, l.code, place.code HAVING sum(b.on_hand) <> 0 ORDER BY i.sku, l.code NULLS FIRST, place.code`,
    values: [],
  };
}
