import type { EntityManager } from 'typeorm';
import { type LotStatus, MAIN_LOCATION } from '../inventory/records.js';
import { LIMITS } from '../limits.js';
import { ENGINE_APPLICATION } from '../platform/database/begin.js';
import { readPage } from './lists.js';

export interface StockRow {
  sku: string;
  name: string | null;
  location: string;
  lot: string;
  expiresOn: string | null;
  onHand: number;
  asOf: Date;
  status: LotStatus;
}

// A batch stamps its movements before it commits. Every movement up to this instant has been committed,
// so importing the file again cannot undo a shipment that was in flight while it was written.
const SETTLED_AT = `
  SELECT stockhold.clock() - coalesce(clock_timestamp() - min(xact_start), '0') - interval '1 ms' AS at
  FROM pg_stat_activity WHERE datname = current_database() AND application_name = '${ENGINE_APPLICATION}'`;

// Lots that have run out are left out; they would soon be most of the file.
const BALANCES = `
  SELECT i.sku, i.name, b.* FROM stockhold.items i, LATERAL (
    SELECT place.code AS location, coalesce(l.code, '') AS lot, nullif(b.expires_on, 'infinity') AS "expiresOn",
           b.on_hand AS "onHand", greatest($1::timestamptz, b.moved_at, b.counted_at) AS "asOf", coalesce(l.status, 'active') AS status
    FROM stockhold.balances b JOIN stockhold.locations place ON place.id = b.location_id
    LEFT JOIN stockhold.lots l ON l.item_id = b.item_id AND l.number = b.lot_number
    WHERE b.item_id = i.id AND ($5::text IS NULL OR place.code = $5)
      AND (b.on_hand > 0 OR (b.lot_number = 0 AND i.tracking = 'none' AND i.components IS NULL)) OFFSET 0) b
  WHERE i.sku >= $2 AND (i.sku, b.lot, b.location) > ($2, $3, $4)
  ORDER BY i.sku, b.lot, b.location LIMIT ${LIMITS.pageSize}`;

const NEVER_STOCKED = `
  SELECT sku, name, '${MAIN_LOCATION}' AS location, '' AS lot, NULL AS "expiresOn", 0 AS "onHand", $1::timestamptz AS "asOf",
         'active' AS status
  FROM stockhold.items i
  WHERE sku > $2 AND tracking = 'none' AND components IS NULL
    AND NOT EXISTS (SELECT FROM stockhold.balances b WHERE b.item_id = i.id OFFSET 0)
  ORDER BY sku LIMIT ${LIMITS.pageSize}`;

/** The rows of the stock export, a page at a time. */
export async function* stockRows(
  database: EntityManager,
  location: string | undefined,
): AsyncGenerator<StockRow[], void> {
  const [{ at }] = await database.query<[{ at: Date }]>(SETTLED_AT);
  yield* keyed(({ sku, lot, location: place }) =>
    readPage(database, BALANCES, [at, sku, lot, place, location]),
  );
  if (location === undefined) yield* keyed(({ sku }) => database.query(NEVER_STOCKED, [at, sku]));
}

type StockKey = Pick<StockRow, 'sku' | 'lot' | 'location'>;

async function* keyed(after: (last: StockKey) => Promise<StockRow[]>): AsyncGenerator<StockRow[], void> {
  let last: StockKey | undefined = { sku: '', lot: '', location: '' };
  while (last) {
    const rows: StockRow[] = await after(last);
    yield rows;
    last = rows[LIMITS.pageSize - 1];
  }
}
