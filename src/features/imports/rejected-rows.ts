import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import type { EntityManager } from 'typeorm';
import { guardText, PLACEHOLDER, unguardText } from '../../platform/spreadsheet-text.js';
import { PROBLEM_HEADING } from './reading/column-names.js';
import type { Layout } from './reading/layout.js';
import { WHOLE_ROW } from './reading/remarks.js';
import { type Cell, type TableRow, textOf } from './reading/table.js';
import { shownNumber } from './reading/workbook-formats.js';

/** As much of a file's layout as writing its rows again takes. */
export interface StoredLayout {
  headings: string[];
  /** The columns of each of a row's counts. */
  counts: number[][];
}

export const layoutToStore = ({ columns, counts }: Layout): StoredLayout => ({
  headings: columns.map(({ heading, named }) => (named ? heading : '')),
  counts: counts.map((group) => group.map(({ index }) => index)),
});

const HAS_REJECTED = `
  FROM stockhold.import_remarks r
  WHERE r.import_id = b.import_id AND r.rejects IS NOT NULL AND r.row_number BETWEEN b.first_row AND b.last_row`;

export const DROP_APPLIED_ROWS = `DELETE FROM stockhold.import_rows b WHERE import_id = $1 AND NOT EXISTS (SELECT ${HAS_REJECTED})`;

const NEXT_BLOCK = `
  SELECT first_row, cells, (SELECT json_agg(json_build_array(row_number, rejects, message) ORDER BY id) ${HAS_REJECTED}) AS remarks
  FROM stockhold.import_rows b WHERE import_id = $1 AND first_row > $2 AND EXISTS (SELECT ${HAS_REJECTED})
  ORDER BY first_row LIMIT 1`;

interface Block {
  first_row: number;
  cells: string;
  remarks: [row: number, rejects: number, message: string][];
}

/** A formatted number keeps its look if that is more than decimals, which could round a count. */
function asText(cell: Cell | undefined): string {
  if (typeof cell !== 'object' || cell.kind !== 'number' || !cell.format) return textOf(cell);
  const shown = shownNumber(cell.value, cell.format);
  return /^-?[\d.]+$/.test(shown) && Number(shown) !== cell.value ? cell.text : shown;
}

/** Any row may yet be refused when it is applied, so all are kept until then. */
export async function storeRows(
  transaction: EntityManager,
  importId: string,
  rows: TableRow[],
): Promise<void> {
  const cells = JSON.stringify(rows.map(({ number, cells }) => [number, cells.map(asText)]));
  const values = [importId, rows[0]!.number, rows.at(-1)!.number, cells];
  await transaction.query('INSERT INTO stockhold.import_rows VALUES ($1, $2, $3, $4)', values);
}

/** Unlike an export's, these cells are a user's own: only a formula is disarmed, and what was damaged still looks it. */
const disarmed = (text: string): string =>
  /^[=+\-@\t\r]/.test(text) && !PLACEHOLDER.test(text) && !/^[+-][\d.,]+$/.test(text)
    ? guardText(unguardText(text))
    : text;

const csvOf = (rows: string[][], bom = false) =>
  stringify(rows, { bom, cast: { string: disarmed }, quoted_match: /[;\t\r|]/ });

/** The rows that were not applied, under the file's own headings, with the reason in a last column. */
export function rejectedCsv(
  manager: EntityManager,
  importId: string,
  { headings, counts }: StoredLayout,
): Readable {
  function* rowsOf({ cells: stored, remarks }: Block): Generator<string[]> {
    const byRow = Map.groupBy(remarks, ([row]) => row);
    for (const [row, cells] of JSON.parse(stored) as [number, (string | null)[]][]) {
      const found = byRow.get(row);
      if (!found) continue;
      // Of a row with a count for each location, those that were applied are left blank.
      const isRejected = (group: number[]) =>
        found.some(([, column]) => column === WHOLE_ROW || group.includes(column));
      const applied = new Set(counts.filter((group) => !isRejected(group)).flat());
      const reason = `Row ${row}: ${[...new Set(found.map(([, , message]) => message))].join(' ')}`;
      const surplus = cells.slice(headings.length).map((cell) => cell ?? '');
      yield [
        ...headings.map((_, index) => (applied.has(index) ? '' : (cells[index] ?? ''))),
        reason,
        ...surplus,
      ];
    }
  }

  async function* text() {
    const earlier = headings.indexOf(PROBLEM_HEADING);
    const withoutEarlier = (cells: string[]) => (earlier < 0 ? cells : cells.toSpliced(earlier, 1));
    yield csvOf([withoutEarlier([...headings, PROBLEM_HEADING])], true);
    for (let after = 0; ;) {
      const [block] = await manager.query<Block[]>(NEXT_BLOCK, [importId, after]);
      if (!block) return;
      yield csvOf(rowsOf(block).map(withoutEarlier).toArray());
      after = block.first_row;
    }
  }
  return Readable.from(text(), { objectMode: false });
}
