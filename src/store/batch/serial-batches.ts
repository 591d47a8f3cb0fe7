import type { Books } from '../../inventory/books.js';
import type { SerialCounts } from '../../inventory/reader.js';
import { LOT_STATUSES, type LotStatus, type SerialBatch } from '../../inventory/records.js';
import { IGNORE, type Query, statement } from '../../platform/database/statement.js';
import { ADD_TO_TOTAL, TOTAL } from '../lot-totals.js';
import { isInBatch } from '../predicates.js';
import { read } from './read.js';
import { type BalanceRow, LOT_BALANCE } from './rows.js';

const stockedIn = (item: string, batch: string): string => `stockhold.lots l, LATERAL (
  SELECT b.ctid, b.* FROM stockhold.balances b WHERE b.item_id = l.item_id AND b.lot_number = l.number OFFSET 0) b
  WHERE ${isInBatch(item, batch)} AND b.on_hand > 0`;

const UNMERGED = 'count(*) FILTER (WHERE NOT merged)';

export const SERIAL_BATCH_READS = {
  serialBatches: read<'serialBatches'>(
    { sku: 'item', lookAlikeKey: 'text' },
    `SELECT json_build_array(ctid, code, status, note) FROM stockhold.serial_batches
     WHERE item_id = u.item AND look_alike_key = u."lookAlikeKey"`,
    (found: [string, string, LotStatus, string | null][], { sku }, { books }) => {
      const { batches } = books.stock(sku);
      for (const [row, code, status, note] of found)
        batches.set(code, { kind: 'serialBatch', row, sku, code, status, note, storedStatus: status });
      return true;
    },
  ),

  serials: read<'serials'>(
    { sku: 'item', batch: 'text', limit: 'bigint' },
    `SELECT json_build_array(counts, ARRAY(
       SELECT ${LOT_BALANCE} FROM ${stockedIn('u.item', 'u.batch')} AND counts."onHand" <= u.limit))
     FROM (SELECT count(*) AS "onHand", count(*) FILTER (WHERE b.held + b.committed > 0) AS allocated,
             (SELECT ${UNMERGED} FROM stockhold.lots l WHERE ${isInBatch('u.item', 'u.batch')}) AS serials,
             (SELECT ${UNMERGED} FROM stockhold.lots WHERE item_id = u.item AND batch IS NULL) AS "withoutBatch"
           FROM ${stockedIn('u.item', 'u.batch')}) counts`,
    ([found]: [SerialCounts, BalanceRow[]][], _ask, hydrator) => {
      const [counts, rows] = found!;
      for (const row of rows) hydrator.balance(row);
      return counts;
    },
  ),
};

const STATUSES = `ARRAY['${LOT_STATUSES.join("', '")}']`;
const STRICTER = `(${STATUSES})[greatest(array_position(${STATUSES}, l.own_status), array_position(${STATUSES}, $3::text))]`;

// It passes over the rows in $4 and $5, which the rules have loaded and which are written at their addresses.
const RESTAMP = statement(
  `WITH serials AS (
     UPDATE stockhold.lots l SET status = ${STRICTER}
     WHERE ${isInBatch('$1::integer', '$2::text')} AND status <> ${STRICTER} AND ctid NOT IN (SELECT unnest($4::tid[]))),
   flipped AS (
     UPDATE stockhold.balances SET withdrawn = NOT withdrawn WHERE ctid = ANY (ARRAY(
       SELECT b.ctid FROM ${stockedIn('$1', '$2')} AND b.withdrawn <> (${STRICTER} <> 'active')
         AND b.ctid NOT IN (SELECT unnest($5::tid[]))))
     RETURNING *)
   INSERT INTO stockhold.lot_totals (${TOTAL}, on_hand, held, committed)
   SELECT item_id, location_id, expires_on, withdrawn = (sign > 0), sum(sign * on_hand), sum(sign * held), sum(sign * committed)
   FROM flipped, unnest('{1,-1}'::integer[]) sign GROUP BY 1, 2, 3, 4 ${ADD_TO_TOTAL}`,
  IGNORE,
);

const addressesOf = (records: { row: string | null }[]): string =>
  `{${records.map(({ row }) => `"${row!}"`).join()}}`;

/** The writes that give a changed batch's status to those of its serial numbers that were not loaded. */
export function restampings(books: Books, batches: readonly SerialBatch[]): (() => Query)[] {
  return batches
    .filter((batch) => batch.status !== batch.storedStatus)
    .map(({ sku, code, status }) => () => {
      const { item, lots, balances } = books.stock(sku);
      return [
        RESTAMP,
        [String(item.id), code, status, addressesOf([...lots.values()]), addressesOf(balances)],
      ];
    });
}
