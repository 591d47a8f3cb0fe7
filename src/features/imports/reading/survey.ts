import { type DateOrder, dateOrderShownBy } from './dates.js';
import type { Column, Layout } from './layout.js';
import { type DecimalMark, decimalMarkShownBy } from './numbers.js';
import { FileTooLarge } from './remarks.js';
import { type TableRow, textOf } from './table.js';
import { UnreadColumn } from './unread-column.js';

/** What only the whole of a file can show. */
export interface Survey {
  decimal: DecimalMark | undefined;
  dateOrder: DateOrder | undefined;
  /** Cells in a sound row. Some programs end every row but the headings with a separator. */
  width: number;
  /** Columns of dates that a spreadsheet has converted only where it could take the day for the month. */
  halfConverted: Set<Column>;
  unread: UnreadColumn[];
}

/** One row's 31/03/2031 settles another's 03/04/2031, unless a third contradicts it. Likewise 12,00 and 1.200. */
export async function survey(
  batches: AsyncIterable<TableRow[]>,
  layout: Layout,
  maxRows: number,
): Promise<Survey> {
  const counts = layout.counts.flat();
  // A file of items has no counts, and any of its settings may show the decimal mark.
  const numeric =
    counts.length > 0
      ? counts
      : layout.columns.filter(({ field }) => field && !['sku', 'name'].includes(field));
  const dates = [layout.single.expires_on, layout.single.as_of].filter((column) => column !== undefined);
  const unread = layout.columns
    .filter(({ field }) => field === null)
    .map((column) => new UnreadColumn(column));
  const marks = new Set<DecimalMark | undefined>();
  const orders = new Set<DateOrder | undefined>();
  const [unconverted, wellConverted] = [new Set<Column>(), new Set<Column>()];
  let entries = 0;
  let width = Infinity;
  for await (const rows of batches) {
    entries += rows.length * (layout.counts.length || 1);
    if (entries > maxRows) {
      const each = layout.counts.length > 1 ? ', counting a row once for each location column' : '';
      throw new FileTooLarge(`The file has more than ${maxRows.toLocaleString('en')} rows${each}. Split it.`);
    }
    for (const { number, cells } of rows) {
      if (cells.length >= layout.columns.length) width = Math.min(width, cells.length);
      if (textOf(cells[layout.single.sku!.index]) === layout.single.sku!.heading) continue;
      const count = textOf(counts[0] && cells[counts[0].index]);
      for (const one of unread) {
        if (one.column.index >= cells.length) break;
        one.see(number, cells[one.column.index], count);
      }
    }
    for (const column of numeric)
      for (const text of textsIn(rows, column)) marks.add(decimalMarkShownBy(text));
    for (const column of dates) {
      for (const text of textsIn(rows, column)) {
        const order = dateOrderShownBy(text);
        orders.add(order);
        if (order) unconverted.add(column);
      }
      if (rows.some(({ cells }) => hasLateDay(cells[column.index]))) wellConverted.add(column);
    }
  }
  const halfConverted = unconverted.difference(wellConverted);
  return { decimal: only(marks), dateOrder: only(orders), width, halfConverted, unread };
}

const hasLateDay = (cell: TableRow['cells'][number]): boolean =>
  typeof cell === 'object' && cell.kind === 'date' && Number(cell.text.slice(8, 10)) > 12;

function textsIn(rows: TableRow[], { index }: Column): Set<string> {
  const texts = new Set<string>();
  for (const { cells } of rows) {
    const cell = cells[index];
    if (typeof cell === 'string') texts.add(cell.trim());
  }
  return texts;
}

function only<T>(found: Set<T | undefined>): T | undefined {
  found.delete(undefined);
  return found.size === 1 ? [...found][0] : undefined;
}
