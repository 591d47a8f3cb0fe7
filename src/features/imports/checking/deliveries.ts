// A count that is sent twice is still that count. A delivery would be added twice, so each is remembered.

import { IMPORT_LIMITS } from '../import-limits.js';
import { choicesOf, spelled } from '../reading/remarks.js';
import type { Check } from './check.js';
import { worded } from './remark-log.js';

const DIGEST = `hashtextextended(concat_ws(E'\\n', sku, lot, location, quantity), 0)`;
const IS_DELIVERY = 'quantity <> 0 AND NOT invalid';

/** Held until the import is committed, so that a twin in another process finds it. */
const LOCK = `SELECT pg_advisory_xact_lock(hashtext('stockhold deliveries'))`;

const CANDIDATES = `
  SELECT id FROM stockhold.imports
  WHERE mode = 'add' AND (reference = $1 OR (
    $1 IS NULL AND created_at > stockhold.clock() - make_interval(days => ${IMPORT_LIMITS.againDays})
    AND (findings->>'rows')::int - skipped <= $2))`;

// Equal rows are matched one for one: of three, where two were applied, the third is new.
const CREATE_AGAIN = `
  CREATE TEMP TABLE again ON COMMIT DROP AS
  WITH mine AS (
    SELECT row_number, count_column, sku, ${DIGEST} AS digest,
           row_number() OVER (PARTITION BY ${DIGEST} ORDER BY row_number) AS nth
    FROM entries WHERE ${IS_DELIVERY}),
  earlier AS (
    SELECT import_id, digest, count(*) AS times FROM stockhold.import_deliveries d
    WHERE import_id = ANY ($1) AND NOT EXISTS (
      SELECT FROM stockhold.import_remarks r
      WHERE r.import_id = d.import_id AND r.row_number = d.row_number AND r.rejects IN (-1, d.count_column))
    GROUP BY import_id, digest),
  repeated AS (
    SELECT import_id FROM earlier e LEFT JOIN mine m ON m.digest = e.digest AND m.nth = e.times
    GROUP BY import_id HAVING $2 OR bool_and(m.nth IS NOT NULL))
  SELECT row_number, count_column, sku, import_id FROM mine JOIN (
    SELECT digest, sum(times) AS times, min(import_id::text) AS import_id
    FROM earlier JOIN repeated USING (import_id) GROUP BY digest) done USING (digest)
  WHERE nth <= times`;

const CHOICES = choicesOf('again', 'skip', 'apply');
const ASK = `Import {import_id} has already delivered this row of {"sku"}. Apply only the other rows, or all of them once more, with the option ${spelled(CHOICES)}.`;
const TELL = 'Skipped: import {import_id} has already delivered this row of {"sku"}.';

/** Takes out of `entries` the deliveries that an earlier import has applied or queued, unless the caller wants them again. */
export async function checkDeliveries({ transaction, log, query }: Check, rows: number): Promise<void> {
  if (!query.dryRun) await transaction.query(LOCK);
  if (query.again === 'apply') return;
  const candidates = await transaction.query<{ id: string }[]>(CANDIDATES, [query.reference ?? null, rows]);
  if (candidates.length === 0) return;
  await transaction.query(CREATE_AGAIN, [candidates.map(({ id }) => id), query.reference !== undefined]);
  await log.find({
    code: 'already_applied',
    ...(query.again ? { kind: 'notes' } : { kind: 'problems', choices: CHOICES }),
    query: `SELECT row_number, sku, ${worded(query.again ? TELL : ASK)}, NULL FROM again`,
  });
  await transaction.query(
    'DELETE FROM entries e USING again a WHERE a.row_number = e.row_number AND a.count_column = e.count_column',
  );
}

export async function rememberDeliveries({ transaction, id }: Check): Promise<void> {
  await transaction.query(
    `INSERT INTO stockhold.import_deliveries SELECT $1, ${DIGEST}, row_number, count_column FROM entries WHERE ${IS_DELIVERY}`,
    [id],
  );
}
