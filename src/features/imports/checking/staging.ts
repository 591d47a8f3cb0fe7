import type { EntityManager } from 'typeorm';
import { quoted, type Remark } from '../reading/remarks.js';
import type { Batch, Entry } from '../reading/row-reader.js';
import type { StockFile } from '../reading/stock-file.js';
import type { LocationNames } from './location-names.js';

const CREATE = `
  SET LOCAL work_mem = '64MB';
  SET LOCAL jit = off;
  CREATE TEMP TABLE entries (
    row_number integer, count_column integer, quantity integer, expires_on date, as_of timestamptz,
    -- 1 for a row's first count and 0 for any others, so that weights add up to rows.
    weight integer, available boolean, invalid boolean,
    sku text COLLATE "C", lot text COLLATE "C", location text COLLATE "C", bin text COLLATE "C", name text COLLATE "C"
  ) ON COMMIT DROP;
  CREATE TEMP TABLE remarks (is_problem boolean, row_number integer, heading text, message text) ON COMMIT DROP`;

// Each column travels as one text, which is several times cheaper to write and to parse than an array.
// The reader lets no line break into a value.
const values = (parameter: number, type: string) => `string_to_array($${parameter}, E'\\n', '')::${type}[]`;
const INSERT_ENTRIES = `
  INSERT INTO entries
  SELECT row_number, count_column, quantity, expires_on, as_of, weight, available, invalid,
         coalesce(sku, ''), coalesce(lot, ''), location, coalesce(bin, ''), name
  FROM unnest(${'int int int date timestamptz int bool bool text text text text text'
    .split(' ')
    .map((type, index) => values(index + 1, type))
    .join(', ')})
    AS e (row_number, count_column, quantity, expires_on, as_of, weight, available, invalid, sku, lot, location, bin, name)`;
const ENTRY_COLUMNS = 13;

const INSERT_REMARKS = `
  INSERT INTO remarks SELECT $1, "row", "column", message
  FROM json_to_recordset($2) AS r ("row" integer, "column" text, message text)`;

const HAS_OFFSET = /(Z|[+-][\d:]+)$/;

/** Copies the file into the temporary tables `entries` and `remarks`. Resolves with its number of rows. */
export async function stage(
  transaction: EntityManager,
  file: StockFile,
  names: LocationNames,
): Promise<number> {
  await transaction.query(CREATE);
  const { columns, single } = file.layout;
  let rows = 0;

  function locate(entry: Entry, { problems, notes }: Batch) {
    const place = names.find(entry.location);
    if (entry.quantity === null || entry.invalid) return place;
    const counted = columns[entry.column];
    const where = {
      row: entry.row,
      column: (counted?.location ? counted : single.location)?.heading ?? null,
    };
    if (!place) {
      const message =
        `No location is called ${quoted(entry.location)}. Create it, or map it with the option ` +
        `locationMap=${entry.location}=${names.fallback.code}.`;
      problems.push({ ...where, message });
    } else if (entry.location === '' && single.location) {
      notes.push({ ...where, message: `The row names no location, so it is for ${quoted(place.code)}.` });
    }
    return place;
  }

  async function insert(batch: Batch): Promise<void> {
    const table = Array.from({ length: ENTRY_COLUMNS }, (): unknown[] => []);
    let weighed = 0;
    for (const entry of batch.entries) {
      const { row, quantity, asOf } = entry;
      const place = locate(entry, batch);
      const invalid = entry.invalid || (!place && quantity !== null);
      const weight = Number(quantity !== null && !invalid && weighed !== row);
      if (weight === 1) weighed = row;
      const zoned =
        !asOf || HAS_OFFSET.test(asOf) ? asOf : `${asOf.replace('T', ' ')} ${place?.timeZone ?? 'UTC'}`;
      const cells = [row, entry.column, quantity, entry.expiresOn, zoned, weight, entry.available, invalid];
      [...cells, entry.sku, entry.lot, place?.code, entry.bin, entry.name].forEach((value, index) =>
        table[index]?.push(value),
      );
    }
    const remark = (isProblem: boolean, remarks: Remark[]) =>
      remarks.length > 0 && transaction.query(INSERT_REMARKS, [isProblem, JSON.stringify(remarks)]);
    await transaction.query(
      INSERT_ENTRIES,
      table.map((column) => column.join('\n')),
    );
    await remark(true, batch.problems);
    await remark(false, batch.notes);
  }

  // The database stores one batch while the next is read.
  let storing = Promise.resolve();
  try {
    for await (const batch of file.batches()) {
      rows += batch.rows;
      await storing;
      storing = insert(batch);
      storing.catch(() => undefined);
    }
  } finally {
    await storing;
  }
  await transaction.query('ANALYZE entries (sku, lot, location, bin, quantity, invalid)');
  return rows;
}
