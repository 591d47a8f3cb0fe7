import { meaningsOf } from './column-names.js';
import { type ColumnMapping, type Layout, layoutOf } from './layout.js';
import { quoted, UnreadableFile } from './remarks.js';
import { type Table, type TableRow, textOf } from './table.js';

/** Titles and instructions above the headings take a few rows, not more. */
export const MOST_TITLE_ROWS = 50;
/** Far more than any export has, and few enough to weigh without holding up requests. */
const MOST_HEADINGS = 2_000;

async function topOf(table: Table): Promise<{ rows: TableRow[]; failure?: UnreadableFile }> {
  const rows: TableRow[] = [];
  try {
    for await (const batch of table.rows()) {
      rows.push(...batch.slice(0, MOST_TITLE_ROWS - rows.length));
      if (rows.length === MOST_TITLE_ROWS) break;
    }
    return { rows };
  } catch (error) {
    // Quotes that are right for one separator look broken for another.
    if (error instanceof UnreadableFile && error.problem.row !== null) return { rows, failure: error };
    throw error;
  }
}

/** Finds the one table, and the row in it, that has headings for a SKU and a count. */
export async function findHeader(tables: Table[], mapping: ColumnMapping): Promise<[Table, Layout]> {
  const found: [Table, Layout][] = [];
  let likeliest: { row: TableRow; score: number } | undefined;
  let failure: UnreadableFile | undefined;

  for (const table of tables) {
    const top = await topOf(table);
    failure ??= top.failure;
    for (const row of top.rows.filter(({ cells }) => cells.length <= MOST_HEADINGS)) {
      const layout = layoutOf(row, mapping);
      if (layout) {
        if (table.format === 'csv') return [table, layout];
        found.push([table, layout]);
        break;
      }
      const headings = row.cells.map(textOf).filter(Boolean);
      const score = headings.length + 100 * headings.filter((text) => meaningsOf(text).length > 0).length;
      if (score > (likeliest?.score ?? 0)) likeliest = { row, score };
    }
  }

  if (found.length > 1) {
    const sheets = found.map(([{ sheet }]) => quoted(sheet ?? '')).join(', ');
    throw new UnreadableFile(`Several sheets hold stock: ${sheets}. Choose one with the sheet option.`);
  }
  if (found[0]) return found[0];
  if (!likeliest) throw failure ?? new UnreadableFile('The file is empty.');
  const headings = likeliest.row.cells.map(textOf).filter(Boolean).slice(0, 30);
  throw new UnreadableFile(
    `No row has headings for both a SKU and a count. Row ${likeliest.row.number} has ${headings.map(quoted).join(', ')}. ` +
      'Head the two columns sku and on_hand, or map yours with the column option, such as ' +
      'column=Artikel=sku and column=Bestand=on_hand.',
    likeliest.row.number,
  );
}
