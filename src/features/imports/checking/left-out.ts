// Stock at a count's locations that the file does not name.

import { STOCKED_BALANCES } from '../../../store/import-reads.js';
import type { Check } from './check.js';
import { worded } from './remark-log.js';

// A row that was skipped still names its stock. With no count and no lot, it names all the item's lots.
const CREATE = `
  CREATE TEMP TABLE left_out ON COMMIT DROP AS
  SELECT b.sku, b.lot, b.location, b.on_hand, p.as_of, $1::boolean AS emptied
  FROM ${STOCKED_BALANCES} b JOIN (
    SELECT location, min(as_of) AS as_of FROM lines WHERE $2 AND fault IS NULL AND quantity IS NOT NULL GROUP BY location
  ) p USING (location)
  WHERE NOT EXISTS (SELECT FROM entries e WHERE e.sku = b.sku AND e.lot = b.lot AND e.location = b.location)
    AND NOT EXISTS (
      SELECT FROM entries e WHERE e.quantity IS NULL AND e.lot = '' AND e.sku = b.sku AND e.location = b.location)`;

// A refused row's lot or location may be what is wrong, so it keeps all of its item's stock. One whose SKU
// cannot be read keeps all of its location's, and so does a location where no row could be applied.
const SPARE = `
  WITH judged AS (
    SELECT sku, location, quantity, refused.row_number IS NOT NULL AS refused FROM entries
    LEFT JOIN (SELECT DISTINCT row_number FROM remarks WHERE rejects IS NOT NULL) refused USING (row_number)),
  sure AS (
    SELECT location FROM judged GROUP BY location
    HAVING bool_or(NOT refused AND quantity IS NOT NULL) AND NOT bool_or(refused AND sku = '')),
  spared AS (
    UPDATE left_out l SET emptied = false FROM (
      SELECT sku, location FROM left_out JOIN (SELECT DISTINCT sku FROM judged WHERE refused) doubtful USING (sku)
      UNION SELECT sku, location FROM left_out WHERE location NOT IN (SELECT location FROM sure)) s
    WHERE l.emptied AND l.sku = s.sku AND l.location = s.location RETURNING 1)
  SELECT count(*) FROM spared`;

const KEPT = `
  SELECT NULL, sku, ${worded('The file leaves out {balance}, which keeps its {on_hand}.')}, NULL
  FROM left_out WHERE NOT emptied`;

/** Fills the temporary table `left_out`, and resolves with its size. */
export async function findLeftOut({ transaction, query }: Check): Promise<number> {
  await transaction.query(CREATE, [query.missing === 'zero', query.mode === 'set']);
  return (await transaction.query<[{ count: number }]>('SELECT count(*) FROM left_out'))[0].count;
}

/** Keeps from being emptied what the rows refused so far may have meant. Resolves with whether there was any. */
export async function spareDoubtful({ transaction, query, log }: Check): Promise<boolean> {
  if (query.missing !== 'zero' || (await log.rejectedRows()) === 0) return false;
  return (await transaction.query<[{ count: number }]>(SPARE))[0].count > 0;
}

export const noteKept = ({ log }: Check): Promise<void> =>
  log.find({ kind: 'notes', code: 'left_out', query: KEPT });
