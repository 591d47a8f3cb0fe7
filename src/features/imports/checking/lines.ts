// From `entries`, the file row by row, to `lines`: what it says of each balance. Only the file is consulted.

import { IMPORT_LIMITS } from '../import-limits.js';
import type { Field } from '../reading/column-names.js';
import { choicesOf } from '../reading/remarks.js';
import type { RemarkCode } from '../remark-codes.js';
import type { Check } from './check.js';
import { worded } from './remark-log.js';
import { IS_ACTIVE } from './staging.js';

const MOST_PAIRS = 200;

// Counts: bins are summed, and a repeat within a bin counts once. Deliveries: rows of one time are summed.
const BINS = `
  SELECT sku, lot, location, CASE WHEN NOT $1 THEN as_of END AS arrived,
         min(row_number) AS row_number, min(count_column) AS count_column, count(*) AS repeats, sum(weight) AS weight,
         string_agg(row_number || ',' || count_column, ' ') AS cells,
         CASE WHEN $1 THEN max(quantity) ELSE sum(quantity) END AS quantity, max(committed) AS committed,
         bool_or(invalid) AS invalid, $1 AND min(quantity) <> max(quantity) AS disputed,
         min(coalesce(rest, 0)) <> max(coalesce(rest, 0)) AS differs, max(basis) AS basis,
         min(expires_on) AS earliest, max(expires_on) AS latest, bool_or(undated) AS undated,
         min(status) AS mildest, max(status) AS status,
         min(coalesce(as_of, $2)) AS as_of, max(coalesce(as_of, $2, 'infinity')) AS last_as_of, max(name) AS name,
         max(batch) AS batch
  FROM entries WHERE ${IS_ACTIVE} AND location <> ''
  GROUP BY sku, lot, location, arrived, bin ORDER BY sku, lot, location, arrived, bin`;

const BALANCES = `
  SELECT sku, lot, location, min(row_number) AS row_number, min(count_column) AS count_column,
         sum(repeats) > count(*) AS repeated, sum(weight)::int AS weight, string_agg(cells, ' ') AS cells,
         sum(quantity)::bigint AS quantity, sum(committed)::bigint AS committed, bool_or(invalid) AS invalid,
         bool_or(disputed) AS disputed, bool_or(differs) AS differs, max(basis) AS basis,
         min(earliest) AS earliest, max(latest) AS latest, bool_or(undated) AS undated,
         min(mildest) AS mildest, max(status) AS status, min(as_of) AS as_of, max(last_as_of) AS last_as_of, max(name) AS name,
         max(batch) AS batch
  FROM (${BINS}) bins GROUP BY sku, lot, location, arrived`;

const CREATE_LINES = `
  CREATE TEMP TABLE lines ON COMMIT DROP AS
  SELECT row_number, count_column, weight, cells, sku, lot, location, quantity, committed, basis, as_of, repeated, differs,
         expires_on, other_date, lot_undated AS undated, lot_status AS status, has_lots, item_name AS name, batch,
         CASE WHEN invalid OR disputed THEN 'rows'
              WHEN lot <> '' AND expires_on <> other_date THEN 'two_dates'
              WHEN lot_mildest = 0 AND lot_status = 1 THEN 'two_statuses'
              WHEN abs(quantity) > ${IMPORT_LIMITS.maxQuantity} THEN 'too_many'
              WHEN last_as_of = 'infinity' THEN CASE WHEN $1 AND quantity IS NOT NULL THEN 'untimed' END
              WHEN last_as_of > $3 THEN 'future'
         END AS fault
  FROM (
    SELECT *, min(earliest) OVER lots AS expires_on, max(latest) OVER lots AS other_date,
           bool_or(undated) OVER lots AS lot_undated, min(mildest) OVER lots AS lot_mildest, max(status) OVER lots AS lot_status,
           bool_or(lot <> '') OVER items AS has_lots, max(name) OVER items AS item_name
    FROM (${BALANCES}) balances WINDOW lots AS (PARTITION BY sku, lot), items AS (PARTITION BY sku)) gathered`;

const FAULTS: Record<string, [code: RemarkCode, field: Field, message: string]> = {
  two_dates: [
    'two_dates',
    'expires_on',
    'The file gives lot {"lot"} of {"sku"} two expiry dates, {expires_on} and {other_date}. Correct one.',
  ],
  two_statuses: [
    'two_statuses',
    'status',
    'The file has lot {"lot"} of {"sku"} both on sale and withdrawn. If a word means only the units of its row, say so with the option statusMap=Word=unavailable.',
  ],
  too_many: [
    'bad_quantity',
    'on_hand',
    `The rows for {balance} add up to more than ${IMPORT_LIMITS.maxQuantity}. Check them.`,
  ],
  untimed: [
    'bad_time',
    'as_of',
    'The count of {balance} does not say when it was true. Fill in the cell, or give the option asOf.',
  ],
  future: ['bad_time', 'as_of', 'The row for {balance} is dated in the future. Check the time and its zone.'],
};

const repeatsOf = (which: string) => `
  SELECT *, first_value(row_number) OVER bin AS first_row, first_value(quantity) OVER bin AS first_quantity,
         first_value(rest) OVER bin AS first_rest
  FROM entries WHERE quantity IS NOT NULL AND (sku, lot, location) IN (SELECT sku, lot, location FROM lines WHERE ${which})
  WINDOW bin AS (PARTITION BY sku, lot, location, bin ORDER BY row_number, count_column)`;

const ofRepeats = (message: string, condition: string, rejects = 'NULL') => `
  SELECT row_number, sku, ${worded(message)}, ${rejects} FROM (${repeatsOf('repeated')}) repeats
  WHERE row_number > first_row AND ${condition}`;

const DIFFERING_PAIRS = `
  SELECT first_row, row_number FROM (${repeatsOf('differs')}) repeats
  WHERE rest IS DISTINCT FROM first_rest ORDER BY row_number LIMIT ${MOST_PAIRS}`;

// What can be read of a balance is not the whole of it.
const HELD_BACK = `
  SELECT cell[1], sku, ${worded('Skipped: another row for {balance} has a problem.')}, cell[2]
  FROM lines, string_to_table(cells, ' ') pair, LATERAL (SELECT string_to_array(pair, ',')::int[] AS cell) parsed
  WHERE fault IS NOT NULL AND NOT EXISTS (
    SELECT FROM remarks r WHERE r.row_number = cell[1] AND r.rejects IN (-1, cell[2]))`;

/** Resolves with pairs of rows that are for one balance and differ in a column that is not read. */
export async function gatherLines({ transaction, query, asOf, begunAt }: Check): Promise<[number, number][]> {
  await transaction.query(CREATE_LINES, [query.mode === 'set', asOf, begunAt]);
  await transaction.query('ANALYZE lines (sku, lot, location, fault, repeated, differs)');
  const pairs = await transaction.query<{ first_row: number; row_number: number }[]>(DIFFERING_PAIRS);
  return pairs.map((pair) => [pair.first_row, pair.row_number]);
}

/** `inDoubt`: a column tells repeated rows apart, so nothing is said of them until that is settled. */
export async function remarkOnLines(
  { transaction, log, layout, query }: Check,
  inDoubt: boolean,
): Promise<void> {
  const column = layout.counts.length === 1 ? layout.counts[0]?.[0]?.heading : undefined;
  const found = await transaction.query<{ fault: string | null; repeated: boolean }[]>(
    'SELECT fault, bool_or(repeated) AS repeated FROM lines GROUP BY fault',
  );
  if (!inDoubt && found.some(({ repeated }) => repeated)) {
    const note = { kind: 'notes', code: 'repeated_row', column } as const;
    if (query.mode === 'add') {
      await log.find({
        ...note,
        query: ofRepeats('Added to row {first_row}, which is also for {balance}.', 'true'),
      });
    } else {
      await log.find({
        ...note,
        query: ofRepeats('Repeats row {first_row}; {balance} is counted once.', 'quantity = first_quantity'),
      });
      const message =
        'Counts {quantity} of {balance}, but row {first_row} counts {first_quantity}. Add them up in one row, give each its bin, or remove the wrong one.';
      await log.find({
        kind: 'problems',
        code: 'two_counts',
        column,
        query: ofRepeats(message, 'quantity <> first_quantity', 'count_column'),
      });
    }
  }
  for (const { fault } of found) {
    const [code, field, message] = FAULTS[fault ?? ''] ?? [];
    if (!code || !field || !message) continue;
    await log.find({
      kind: 'problems',
      code,
      column: field === 'on_hand' ? column : layout.single[field]?.heading,
      choices: fault === 'untimed' ? choicesOf('asOf', 'now') : [],
      query: `SELECT row_number, sku, ${worded(message)}, count_column FROM lines WHERE fault = $1`,
      values: [fault],
    });
  }
  if (!inDoubt && found.some(({ fault }) => fault))
    await log.find({ kind: 'notes', code: 'held_back', query: HELD_BACK });
}
