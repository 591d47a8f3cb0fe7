import type { EntityManager } from 'typeorm';
import type { ReservationStatus } from '../inventory/records.js';
import { type Table, userText } from './csv.js';
import { readPage } from './lists.js';
import { isInBatch, isLive, isOfLot } from './predicates.js';

export type Traced = { sku: string } & ({ lot: string } | { batch: string });

export interface TracedOrder {
  reservationId: string;
  reference: string | null;
  status: ReservationStatus;
  quantity: number;
  fulfilled: number;
  returned: number;
}

const ITEM = '(SELECT id FROM stockhold.items WHERE sku = $1)';

/** A lot goes with those that were merged into it. */
const lotsOf = (traced: Traced): string => `SELECT l.item_id, l.number FROM stockhold.lots l
  WHERE ${'lot' in traced ? `l.code = $2 AND l.item_id = ${ITEM}` : isInBatch(ITEM, '$2')}`;

const namesOf = (traced: Traced) => [traced.sku, 'lot' in traced ? traced.lot : traced.batch];

// An overdue hold holds nothing.
const traceOf = (traced: Traced): string => `
  SELECT r.id AS "reservationId", r.reference, r.status, found.quantity, found.fulfilled, found.returned FROM (
    SELECT id, sum(quantity) + sum(fulfilled) AS quantity, sum(fulfilled) AS fulfilled, sum(returned) AS returned
    FROM (${lotsOf(traced)}) l, LATERAL (
      SELECT reservation_id AS id, coalesce(sum(quantity), 0) AS quantity, coalesce(sum(fulfilled), 0) AS fulfilled,
             coalesce(sum(returned), 0) AS returned
      FROM stockhold.allocations a
      WHERE ${isOfLot('l.item_id', 'l.number')} AND ($3::uuid IS NULL OR reservation_id < $3) AND (fulfilled > 0 OR ${isLive()})
      GROUP BY reservation_id ORDER BY reservation_id DESC LIMIT $4) of_lot
    GROUP BY id ORDER BY id DESC LIMIT $4) found
  JOIN stockhold.reservations r USING (id) ORDER BY found.id DESC`;

async function isKnown(database: EntityManager, traced: Traced): Promise<boolean> {
  const batch = `SELECT FROM stockhold.serial_batches WHERE item_id = ${ITEM} AND code = $2`;
  return (
    (await database.query<unknown[]>('lot' in traced ? lotsOf(traced) : batch, namesOf(traced))).length > 0
  );
}

/** The orders that hold or have received the goods, newest first. Null if there is no such lot or batch. */
export async function trace(
  database: EntityManager,
  traced: Traced,
  before: string | undefined,
  count: number,
): Promise<TracedOrder[] | null> {
  if (!(await isKnown(database, traced))) return null;
  return readPage(database, traceOf(traced), [...namesOf(traced), before, count]);
}

const TRACE_COLUMNS = {
  reservation_id: '"reservationId"',
  reference: userText('reference'),
  status: 'status',
  quantity: 'quantity',
  fulfilled: 'fulfilled',
  returned: 'returned',
};

/** The whole trace. */
export async function traceTable(database: EntityManager, traced: Traced): Promise<Table | null> {
  const table = { columns: TRACE_COLUMNS, text: traceOf(traced), values: [...namesOf(traced), null, null] };
  return (await isKnown(database, traced)) ? table : null;
}
