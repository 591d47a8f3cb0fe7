import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { ImportMode } from '../imports.dto.js';
import type { CellLimits } from './cells.js';
import { ITEM_FIELDS, STOCK_FIELDS } from './column-names.js';
import type { DateOrder } from './dates.js';
import { openDelimited } from './delimited.source.js';
import { findHeader, type Header } from './header-search.js';
import { itemLayoutOf } from './item-layout.js';
import { type Column, type Layout, layoutOf } from './layout.js';
import { parseColumnMapping, parseStatusMapping } from './mappings.js';
import type { DecimalMark } from './numbers.js';
import { mayHoldExpiry, tellingColumns } from './questions.js';
import { UnreadableFile } from './remarks.js';
import { type Batch, RowReader } from './row-reader.js';
import { type Spool, slicesOf } from './spool.js';
import { ROW_STATUSES } from './statuses.js';
import { survey } from './survey.js';
import { type Table, type TableRow, textOf } from './table.js';
import { Evidence, type UnreadColumn } from './unread-column.js';
import { openWorkbook } from './workbook.source.js';

export interface ReadOptions {
  mode: ImportMode;
  missing?: 'keep' | 'zero';
  encoding?: string;
  sheet?: string;
  column?: string[];
  statusMap?: string[];
  dateOrder?: DateOrder;
  dateCells?: 'keep' | 'swap';
  decimal?: DecimalMark;
  undatedLots?: boolean;
  fillDown?: boolean;
}

export interface FileLimits extends CellLimits {
  maxBytes: number;
  maxRows: number;
}

export interface StockRows {
  unread: UnreadColumn[];
  batches(): AsyncIterable<Batch>;
  /** For pairs of rows that are for one balance, the columns that tell them apart. */
  differences(pairs: [number, number][]): Promise<Map<Column, Evidence>>;
}

/** Files that are often given a spreadsheet's name, by how they begin. */
const OTHER_FORMATS: [RegExp, string][] = [
  [/^\xd0\xcf.\xe0/, 'an old .xls workbook, or one with a password'],
  [/^%PDF-/, 'a PDF document'],
  [
    /^(\xef\xbb\xbf)?\s*(MIME-Version:|<(!doctype html|html|head|body|table|meta|style|div)\b)/i,
    'a web page (HTML), whatever its name',
  ],
  [/^(\xef\xbb\xbf)?\s*<\?xml/, 'an XML document, whatever its name'],
];
/** Counts read between two turns of the event loop: a few milliseconds of work. */
const SLICE = 1_000;

export async function openStockFile(file: Spool, options: ReadOptions, limits: FileLimits): Promise<Header> {
  const ofItems = options.mode === 'items';
  const mapping = parseColumnMapping(options.column ?? [], ofItems ? ITEM_FIELDS : STOCK_FIELDS);
  return findHeader(await tablesOf(file, options, limits), {
    layoutOf: (...rows) =>
      ofItems
        ? itemLayoutOf(...rows, mapping)
        : layoutOf(...rows, { mapping, counting: options.mode === 'set' }),
    needsCount: !ofItems,
  });
}

async function tablesOf(file: Spool, options: ReadOptions, limits: FileLimits): Promise<Table[]> {
  const start = Buffer.concat(await Array.fromAsync(slicesOf(file, 0, 1024))).toString('latin1');
  if (start.startsWith('PK\x03\x04')) return openWorkbook(file, limits.maxBytes, options.sheet);
  const [, other] = OTHER_FORMATS.find(([pattern]) => pattern.test(start)) ?? [];
  if (other) throw new UnreadableFile(`This is ${other}. Open it, and save its table as plain XLSX or CSV.`);
  return openDelimited(file, options.encoding ?? 'utf-8');
}

/**
 * Surveys the file once, so that whatever refuses it as a whole does so before any row is handed out.
 * Memory does not grow with the number of rows.
 */
export async function readRows(
  { table, layout }: Header,
  options: ReadOptions,
  limits: FileLimits,
): Promise<StockRows> {
  const statuses = parseStatusMapping(options.statusMap ?? [], ROW_STATUSES);
  const shown = await survey(dataRows(table, layout), layout, limits.maxRows);
  const counting = options.mode === 'set';
  const telling = tellingColumns(shown.unread, layout, counting);
  const dates = layout.single.expires_on ? [] : shown.unread.filter(mayHoldExpiry);
  const reader = new RowReader(layout, {
    ...limits,
    counting,
    statuses,
    dateOrder: options.dateOrder ?? shown.dateOrder,
    dateCells: options.dateCells,
    halfConverted: shown.halfConverted,
    decimal: options.decimal ?? shown.decimal,
    width: table.format === 'csv' ? shown.width : null,
    fillDown: options.fillDown === true,
    emptiesMissing: options.missing === 'zero',
    blankIsUndated:
      options.undatedLots === true ||
      (layout.single.expires_on
        ? layout.platform.blankIsUndated === true
        : dates.length > 0 && dates.every(({ column }) => column.answered)),
    restOf: ({ cells }) =>
      telling.length === 0 ? 0 : crc32(telling.map(({ index }) => textOf(cells[index])).join('\0')),
  });
  return {
    unread: shown.unread,
    async *batches() {
      for await (const rows of dataRows(table, layout)) yield reader.read(rows);
    },
    differences: (pairs) => differences(dataRows(table, layout), telling, pairs),
  };
}

export async function* dataRows(table: Table, layout: Layout): AsyncGenerator<TableRow[]> {
  const size = Math.ceil(SLICE / (layout.counts.length || 1));
  for await (const batch of table.rows()) {
    const rows = batch.filter(({ number }) => number > layout.headerRow);
    for (let start = 0; start < rows.length; start += size) {
      yield rows.slice(start, start + size);
      await setImmediate();
    }
  }
}

async function differences(batches: AsyncIterable<TableRow[]>, columns: Column[], pairs: [number, number][]) {
  const found = new Map<Column, Evidence>();
  if (pairs.length === 0) return found;
  const wanted = new Set(pairs.flat());
  const texts = new Map<number, string[]>();
  for await (const rows of batches) {
    for (const { number, cells } of rows) {
      if (wanted.has(number))
        texts.set(number, structuredClone(columns.map(({ index }) => textOf(cells[index]))));
    }
    if (texts.size === wanted.size) break;
  }
  for (const pair of pairs) {
    columns.forEach((column, at) => {
      const values = pair.map((row) => texts.get(row)![at]!);
      if (values[0] === values[1]) return;
      const evidence = found.getOrInsertComputed(column, () => new Evidence());
      pair.forEach((row, index) => evidence.add(row, values[index]!));
    });
  }
  return found;
}
