import type { Engine } from '../../../engine/engine.js';
import { gtin14, gtinsOf } from '../../../inventory/barcodes.js';
import { ITEM_STATUSES } from '../../../inventory/records.js';
import type { Check } from '../checking/check.js';
import { worded } from '../checking/remark-log.js';
import { checkUnknownSkus } from '../checking/unknown-skus.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { Header } from '../reading/header-search.js';
import { parseStatusMapping } from '../reading/mappings.js';
import { WHOLE_ROW } from '../reading/remarks.js';
import { dataRows } from '../reading/stock-file.js';
import { survey } from '../reading/survey.js';
import { storeRows } from '../rejected-rows.js';
import type { RemarkCode } from '../remark-codes.js';
import { ItemPreview } from './item-preview.js';
import { ItemReader } from './item-reader.js';
import { remarksOnUnread } from './unread-settings.js';

// `quantity` and `status` are what the check of unknown SKUs asks of a row, to see that it changes something.
const CREATE = `
  SET LOCAL work_mem = '64MB';
  SET LOCAL jit = off;
  CREATE TEMP TABLE entries (
    row_number int, sku text COLLATE "C", edit text, gtins text[] COLLATE "C", parts text[] COLLATE "C",
    maybe_total bool, invalid bool, quantity int DEFAULT 0, status int) ON COMMIT DROP`;

const INSERT = `
  INSERT INTO entries SELECT * FROM json_to_recordset($1)
    AS e ("row" int, sku text, edit text, gtins text[], parts text[], "maybeTotal" bool, invalid bool)`;

const REPEATED = `
  SELECT *, min(row_number) OVER item AS first_row, max(row_number) OVER item AS last_row,
         min(edit) OVER item <> max(edit) OVER item OR bool_or(invalid) OVER item AS disputed
  FROM entries WHERE sku IN (SELECT sku FROM entries WHERE sku <> '' GROUP BY sku HAVING count(*) > 1)
  WINDOW item AS (PARTITION BY sku)`;

const SOUND = 'SELECT * FROM entries WHERE NOT invalid';

/** What only two rows together show. Each is looked for among the rows that those before it have left. */
const CLASHES: [kind: 'problems' | 'notes', code: RemarkCode, message: string, rows: string][] = [
  [
    'problems',
    'two_settings',
    'Rows {first_row} and {last_row} are both for {"sku"}, and differ. Keep one row for each item.',
    `SELECT * FROM (${REPEATED}) repeated WHERE disputed AND NOT invalid`,
  ],
  [
    'notes',
    'repeated_row',
    'Skipped: the row repeats row {first_row}.',
    `SELECT * FROM (${REPEATED}) repeated WHERE NOT disputed AND row_number > first_row`,
  ],
  [
    'problems',
    'barcode_in_use',
    'The file gives the barcode {gtin} to both {"one"} and {"other"}. Correct one.',
    `SELECT DISTINCT ON (row_number) * FROM (
       SELECT row_number, sku, gtin, min(sku) OVER code AS one, max(sku) OVER code AS other
       FROM (${SOUND}) e, unnest(gtins) gtin WINDOW code AS (PARTITION BY gtin)) shared WHERE one <> other`,
  ],
  [
    'problems',
    'bad_setting',
    'A kit cannot hold a kit, and the file makes {"part"} one.',
    `SELECT DISTINCT ON (row_number) * FROM (${SOUND}) e, unnest(parts) part
     WHERE part IN (SELECT sku FROM entries WHERE parts IS NOT NULL)`,
  ],
];

/** Checks the rows against each other in the database, and against the catalogue by a dry run of the import itself. */
export async function checkItems(check: Check, { table }: Header, engine: Engine) {
  const { transaction, query, layout, log } = check;
  const shown = await survey(dataRows(table, layout), layout, IMPORT_LIMITS.maxRows);
  await log.add(remarksOnUnread(shown.unread, layout));
  const reader = new ItemReader(layout, {
    decimal: query.decimal ?? shown.decimal,
    statuses: parseStatusMapping(query.statusMap ?? [], ITEM_STATUSES),
    shifts: table.format === 'csv',
  });

  await transaction.query(CREATE);
  let rows = 0;
  for await (const batch of dataRows(table, layout)) {
    rows += batch.length;
    const { entries, ...remarks } = reader.read(batch);
    const staged = entries.map(({ edit, ...entry }) => ({
      ...entry,
      edit: JSON.stringify(edit),
      gtins: gtinsOf(edit).map(gtin14),
      parts: edit.components?.map((part) => part.sku),
    }));
    await transaction.query(INSERT, [JSON.stringify(staged)]);
    await log.add(remarks);
    if (!query.dryRun) await storeRows(transaction, check.id, batch);
  }
  await transaction.query('ANALYZE entries (sku, invalid)');
  await checkUnknownSkus(check);
  for (const [kind, code, message, found] of CLASHES) {
    const setAside = `WITH found AS (${found}),
      marked AS (UPDATE entries SET invalid = true WHERE row_number IN (SELECT row_number FROM found))
      SELECT row_number, sku, ${worded(message)} AS message, ${kind === 'problems' ? WHOLE_ROW : 'NULL'} AS rejects FROM found`;
    await transaction.query(
      `DROP TABLE IF EXISTS pg_temp.clashes; CREATE TEMP TABLE clashes ON COMMIT DROP AS ${setAside}`,
    );
    await log.find({ kind, code, column: layout.single.sku?.heading, query: 'TABLE clashes' });
  }
  return { rows, preview: await ItemPreview.of(check, engine) };
}
