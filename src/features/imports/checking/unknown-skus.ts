import { crc32 } from 'node:zlib';
import { lookAlikeKey } from '../../../inventory/look-alike.js';
import { KNOWN_SKUS } from '../../../store/import-reads.js';
import { choicesOf, spelled, WHOLE_ROW } from '../reading/remarks.js';
import type { Check } from './check.js';
import { pagesOf } from './pages.js';
import { worded } from './remark-log.js';
import { IS_ACTIVE } from './staging.js';

const PAGE = 5_000;

const CREATE = `
  CREATE TEMP TABLE unknown ON COMMIT DROP AS
  SELECT sku FROM entries e WHERE sku <> '' AND NOT EXISTS (SELECT FROM ${KNOWN_SKUS} i WHERE i.sku = e.sku);
  CREATE TEMP TABLE alike (key text COLLATE "C", sku text COLLATE "C", known boolean) ON COMMIT DROP`;

const IS_TOTAL = 'maybe_total AND NOT invalid AND sku IN (SELECT sku FROM unknown)';

const MAYBE_TOTALS = `
  SELECT DISTINCT row_number, sku,
         ${worded('{"sku"} is no item, and may be a total of the rows above. Remove the row, or create the item first.')},
         ${WHOLE_ROW}
  FROM entries WHERE ${IS_TOTAL}`;

// Shops do have SKUs that differ only by case, and a file that lists both shows that it means two.
const CREATE_TWINS = `
  ANALYZE alike;
  CREATE TEMP TABLE twins ON COMMIT DROP AS
  WITH listed AS (SELECT DISTINCT sku FROM entries WHERE sku IN (SELECT sku FROM alike WHERE known))
  SELECT u.sku, min(k.sku) AS twin, count(DISTINCT k.sku) = 1 AS only_one
  FROM alike u JOIN alike k ON k.key = u.key AND k.known AND NOT u.known LEFT JOIN listed ON listed.sku = k.sku
  WHERE listed.sku IS NULL OR lower(k.sku) <> lower(u.sku)
  GROUP BY u.sku`;

const CHOICES = choicesOf('similarSkus', 'same', 'different');

const SIMILAR = `
  SELECT DISTINCT row_number, sku,
         ${worded(`No item has the SKU {"sku"}, but {"twin"} looks like it. Correct it, or say whether they are one with the option ${spelled(CHOICES)}.`)},
         ${WHOLE_ROW}
  FROM entries JOIN twins USING (sku) WHERE ${IS_ACTIVE} AND NOT ($1 AND only_one)`;

// A row in doubt is kept under the known SKU, whose stock is then neither counted in part nor emptied.
const RENAME = `
  UPDATE entries e SET sku = twin, invalid = invalid OR (${IS_ACTIVE} AND NOT ($1 AND only_one))
  FROM twins WHERE twins.sku = e.sku`;

/** Stops a row from making an item where it may be a total, or a known item's SKU as a spreadsheet has mangled it. */
export async function checkUnknownSkus(check: Check): Promise<void> {
  const { transaction, log, query, layout } = check;
  const column = layout.single.sku?.heading;
  await transaction.query(CREATE);
  if ((await transaction.query<unknown[]>('SELECT FROM unknown LIMIT 1')).length === 0) return;
  await log.find({ kind: 'problems', code: 'maybe_total', column, query: MAYBE_TOTALS });
  await transaction.query(`UPDATE entries SET invalid = true WHERE ${IS_TOTAL}`);

  if (query.similarSkus === 'different' || !(await findAlike(check))) return;
  await transaction.query(CREATE_TWINS);
  const values = [query.similarSkus === 'same'];
  await log.find({ kind: 'problems', code: 'similar_sku', column, choices: CHOICES, query: SIMILAR, values });
  await transaction.query(RENAME, values);
}

/** Fills `alike` with the SKUs of both sides whose keys may meet. Either side may be a million, so only digests are held. */
async function findAlike({ transaction }: Check): Promise<boolean> {
  async function scan(known: boolean, wanted?: Set<number>): Promise<Set<number>> {
    const digests = new Set<number>();
    for await (const page of pagesOf<{ sku: string }>(
      transaction,
      `SELECT sku FROM ${known ? KNOWN_SKUS : 'unknown'} it`,
      PAGE,
    )) {
      const found: [string[], string[]] = [[], []];
      for (const { sku } of page) {
        const key = lookAlikeKey(sku);
        // Small enough for a set to hold without boxing.
        const digest = crc32(key) >> 1;
        if (wanted && !wanted.has(digest)) continue;
        digests.add(digest);
        found[0].push(key);
        found[1].push(sku);
      }
      if (wanted && found[0].length > 0) {
        await transaction.query(
          `INSERT INTO alike SELECT *, ${known} FROM unnest($1::text[], $2::text[])`,
          found,
        );
      }
    }
    return digests;
  }

  if ((await transaction.query<unknown[]>(`SELECT FROM ${KNOWN_SKUS} it LIMIT 1`)).length === 0) return false;
  const shared = await scan(true, await scan(false));
  return shared.size > 0 && (await scan(false, shared)).size > 0;
}
