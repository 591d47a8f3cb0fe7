import { open } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { type DateOrder, dateOrderShownBy } from './dates.js';
import { openDelimited } from './delimited.source.js';
import { findHeader } from './header-search.js';
import { type Layout, parseColumnMapping } from './layout.js';
import { type DecimalMark, decimalMarkShownBy } from './numbers.js';
import { FileTooLarge, quoted, UnreadableFile } from './remarks.js';
import { type Batch, RowReader } from './row-reader.js';
import type { Source, Table, TableRow } from './table.js';
import { openWorkbook } from './workbook.source.js';

export interface ReadOptions {
  encoding?: string;
  sheet?: string;
  column?: string[];
  dateOrder?: DateOrder;
  decimal?: DecimalMark;
}

export interface FileLimits {
  maxBytes: number;
  maxRows: number;
  maxQuantity: number;
  maxCodeLength: number;
  maxNameLength: number;
}

export interface StockFile {
  format: Table['format'];
  sheet: string | null;
  layout: Layout;
  batches(): AsyncIterable<Batch>;
  close(): void;
}

const ZIP = '504b0304';
const OLD_OFFICE = 'd0cf11e0';
/** Counts read between two turns of the event loop: a few milliseconds of work. */
const SLICE = 1_000;

/**
 * Finds the headings and surveys the file once, so that whatever refuses it as a whole does so before any
 * row is handed out. Memory does not grow with the number of rows.
 */
export async function openStockFile(
  path: string,
  options: ReadOptions,
  limits: FileLimits,
): Promise<StockFile> {
  const mapping = parseColumnMapping(options.column ?? []);
  const source = await openSource(path, options, limits);
  try {
    if (source.tables.length === 0 && options.sheet) {
      throw new UnreadableFile(`The workbook has no sheet named ${quoted(options.sheet)}.`);
    }
    const [table, layout] = await findHeader(source.tables, mapping);
    const shown = await survey(dataRows(table, layout), layout, limits.maxRows);
    const reader = new RowReader(layout, {
      ...limits,
      dateOrder: options.dateOrder ?? shown.dateOrder,
      decimal: options.decimal ?? shown.decimal,
      width: table.format === 'csv' ? shown.width : null,
    });
    return {
      format: table.format,
      sheet: table.sheet,
      layout,
      async *batches() {
        for await (const rows of dataRows(table, layout)) yield reader.read(rows);
      },
      close: () => source.close(),
    };
  } catch (error) {
    source.close();
    throw error;
  }
}

async function openSource(path: string, options: ReadOptions, limits: FileLimits): Promise<Source> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  const signature = buffer.toString('hex');
  if (signature === ZIP) return openWorkbook(path, limits.maxBytes, options.sheet);
  if (signature === OLD_OFFICE) {
    throw new UnreadableFile(
      'This is an old .xls workbook, or one with a password. Save it as plain XLSX or CSV.',
    );
  }
  return openDelimited(path, options.encoding ?? 'utf-8');
}

async function* dataRows(table: Table, layout: Layout): AsyncGenerator<TableRow[]> {
  const size = Math.ceil(SLICE / layout.counts.length);
  for await (const batch of table.rows()) {
    const rows = batch.filter(({ number }) => number > layout.headerRow);
    for (let start = 0; start < rows.length; start += size) {
      yield rows.slice(start, start + size);
      await setImmediate();
    }
  }
}

/** One row's 31/03/2031 settles another's 03/04/2031, unless a third contradicts it. Likewise 12,00 and 1.200. */
async function survey(batches: AsyncIterable<TableRow[]>, layout: Layout, maxRows: number) {
  const counts = layout.counts.flat();
  const dates = [layout.single.expires_on, layout.single.as_of].filter((column) => column !== undefined);
  const marks = new Set<DecimalMark | undefined>();
  const orders = new Set<DateOrder | undefined>();
  let entries = 0;
  // Some programs end every row but the headings with a separator.
  let width = Infinity;
  for await (const rows of batches) {
    entries += rows.length * layout.counts.length;
    if (entries > maxRows) {
      const each = layout.counts.length > 1 ? ', counting a row once for each location column' : '';
      throw new FileTooLarge(`The file has more than ${maxRows.toLocaleString('en')} rows${each}. Split it.`);
    }
    for (const { cells } of rows)
      if (cells.length >= layout.columns.length) width = Math.min(width, cells.length);
    for (const text of textsIn(rows, counts)) marks.add(decimalMarkShownBy(text));
    for (const text of textsIn(rows, dates)) orders.add(dateOrderShownBy(text));
  }
  return { decimal: only(marks), dateOrder: only(orders), width };
}

function textsIn(rows: TableRow[], columns: { index: number }[]): Set<string> {
  const texts = new Set<string>();
  for (const { index } of columns) {
    for (const { cells } of rows) {
      const cell = cells[index];
      if (typeof cell === 'string') texts.add(cell.trim());
    }
  }
  return texts;
}

function only<T>(found: Set<T | undefined>): T | undefined {
  found.delete(undefined);
  return found.size === 1 ? [...found][0] : undefined;
}
