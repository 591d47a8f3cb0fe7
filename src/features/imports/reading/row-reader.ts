import { CODE_AND_NAME, headingKey, meaningsOf } from './column-names.js';
import { type DateOrder, readDate, readInstant } from './dates.js';
import type { Column, Layout } from './layout.js';
import { type DecimalMark, readQuantity } from './numbers.js';
import { BadValue, quoted, type Remark } from './remarks.js';
import {
  FORMULA_ERROR,
  PLACEHOLDER,
  ROUNDED_NUMBER,
  unguardText,
} from '../../../platform/spreadsheet-text.js';
import { type Cell, type TableRow, textOf } from './table.js';

/** What one row says about one balance. Absent text is ''. */
export interface Entry {
  row: number;
  /** Index of the column that holds the count. */
  column: number;
  sku: string;
  name: string;
  /** As the file spells it. */
  location: string;
  bin: string;
  lot: string;
  expiresOn: string | null;
  asOf: string | null;
  /** Null where the row gives none. The balance is still named, so it is not missing from the file. */
  quantity: number | null;
  /** The quantity leaves out what is held and committed. */
  available: boolean;
  invalid: boolean;
}

export interface Batch {
  rows: number;
  entries: Entry[];
  problems: Remark[];
  notes: Remark[];
}

export interface RowRules {
  dateOrder: DateOrder | undefined;
  decimal: DecimalMark | undefined;
  /** Cells in a sound row of delimited text. Null for a workbook, where no stray separator can shift them. */
  width: number | null;
  maxQuantity: number;
  maxCodeLength: number;
  maxNameLength: number;
}

/** Shopify writes "not stocked", and WooCommerce "parent" where a variation shares its parent's stock. */
const NO_COUNT = /^(|not stocked|not tracked|parent|n\/?a|null|none|[-–—]+)$/i;
const NO_DATE = /^(|n\/?a|null|none|never|no expiry|[-–—]+|0000-00-00)$/i;
const TOTAL = /^(grand |sub-?)?totals?:?$/i;
const REMEMBERED_DATES = 10_000;

/** Checks each row by itself. What takes other rows, or the catalogue, is checked in the database. */
export class RowReader {
  private readonly expiryOf: (text: string) => string | BadValue;
  private readonly instantOf: (text: string) => string | BadValue;
  private readonly skuHoldsName: boolean;

  constructor(
    private readonly layout: Layout,
    private readonly rules: RowRules,
  ) {
    this.expiryOf = remembering((text) => readDate(text, rules.dateOrder));
    this.instantOf = remembering((text) => readInstant(text, rules.dateOrder));
    this.skuHoldsName = headingKey(layout.single.sku?.heading ?? '') === 'product';
  }

  read(rows: TableRow[]): Batch {
    const batch: Batch = { rows: rows.length, entries: [], problems: [], notes: [] };
    for (const row of rows) this.readRow(row, batch);
    return batch;
  }

  private readRow({ number: row, cells }: TableRow, batch: Batch): void {
    const { single, counts } = this.layout;
    const text = (column?: Column) => (column ? textOf(cells[column.index]) : '');
    const note = (column: Column | undefined, message: string) =>
      batch.notes.push({ row, column: column?.heading ?? null, message });

    const skuText = text(single.sku);
    if (skuText === '') {
      note(single.sku, 'Skipped: the row has no SKU.');
      return;
    }
    const sources = counts.map((group) => group.find((column) => text(column) !== '') ?? group[0]);
    if (sources.every((column) => repeats(column, text(column))) && meaningsOf(skuText).length > 0) {
      note(single.sku, 'Skipped: the row repeats the headings.');
      return;
    }
    if (TOTAL.test(skuText) && !text(single.name) && !text(single.location) && !text(single.lot)) {
      note(single.sku, 'Skipped: the row is a total.');
      return;
    }

    const faults: Remark[] = [];
    const checked = <T>(column: Column | undefined, fallback: T, read: (cell: Cell) => T | BadValue): T => {
      const cell = column && cells[column.index];
      if (!column || !cell) return fallback;
      const value = read(cell);
      if (!(value instanceof BadValue)) return value;
      faults.push({ row, column: column.heading, message: value.message });
      return fallback;
    };
    const code = (cell: Cell) => readCode(cell, this.rules.maxCodeLength);
    const [, skuPart, namePart = ''] = (this.skuHoldsName ? CODE_AND_NAME.exec(skuText) : null) ?? [];
    const sku = checked(single.sku, '', (cell) => code(skuPart ?? cell));
    const lot = PLACEHOLDER.test(text(single.lot)) ? '' : checked(single.lot, '', code);
    const location = checked(single.location, '', code);
    const bin = freeText(text(single.bin), this.rules.maxCodeLength);
    const name = freeText(text(single.name) || namePart, this.rules.maxNameLength);
    const date = (read: typeof this.expiryOf) => (cell: Cell) =>
      NO_DATE.test(textOf(cell)) ? null : read(textOf(cell));
    const expiresOn = checked(single.expires_on, null, date(this.expiryOf));
    const asOf = checked(single.as_of, null, date(this.instantOf));

    const shifted = this.isShifted(cells, sources);
    if (shifted) {
      const message =
        'The row has more cells than there are headings. ' +
        'Put quotation marks around any cell that holds the separator, such as "1,200".';
      faults.splice(0, faults.length, { row, column: null, message });
    }
    const rowIsInvalid = faults.length > 0;

    let counted = shifted;
    for (const source of sources) {
      if (!source) continue;
      const blank = shifted || NO_COUNT.test(text(source));
      let quantity = blank
        ? null
        : checked<number | null>(source, null, (cell) =>
            readQuantity(cell, this.rules.decimal, this.rules.maxQuantity),
          );
      if (quantity !== null && quantity <= 0) {
        if (quantity < 0) note(source, `The negative count ${quantity} of ${quoted(sku)} was read as 0.`);
        quantity = 0;
      }
      counted ||= !blank;
      batch.entries.push({
        row,
        column: source.index,
        sku,
        name,
        location: source.location ?? location,
        bin,
        lot,
        expiresOn,
        asOf,
        quantity,
        available: source.field === 'available',
        invalid: shifted || (!blank && (rowIsInvalid || quantity === null)),
      });
    }
    // A row without a count changes nothing, so what else is wrong with it does not matter.
    if (counted) batch.problems.push(...faults);
    else note(sources[0], `Skipped: ${quoted(skuText)} has no count.`);
  }

  private isShifted(cells: TableRow['cells'], counts: (Column | undefined)[]): boolean {
    const [{ columns }, { width }] = [this.layout, this.rules];
    if (width === null) return false;
    if (cells.slice(columns.length).some((cell) => textOf(cell) !== '')) return true;
    // An unquoted 1,200 may push only an empty cell over the edge, or land under an empty heading.
    return counts.some(
      (count) =>
        count &&
        (cells.length > width || columns[count.index + 1]?.heading === '') &&
        /^\d{1,3},\d{3}$/.test(`${textOf(cells[count.index])},${textOf(cells[count.index + 1])}`),
    );
  }
}

/** ERPNext follows its headings with a row of field names; joined files repeat theirs. */
function repeats(column: Column | undefined, text: string): boolean {
  return !/^[\d-]/.test(text) && (text === column?.heading || meaningsOf(text).length > 0);
}

function readCode(cell: Cell, longest: number): string | BadValue {
  const raw = textOf(cell);
  const kind = typeof cell === 'object' ? cell.kind : 'text';
  const retype = 'Format the column as text and enter it again.';
  if (kind === 'error' || FORMULA_ERROR.test(raw)) {
    return new BadValue(`The cell holds the spreadsheet error ${quoted(raw)}. Mend its formula.`);
  }
  if (kind === 'date')
    return new BadValue(`The spreadsheet has turned this code into the date ${raw}. ${retype}`);
  if (
    ROUNDED_NUMBER.test(raw) ||
    (typeof cell === 'object' && cell.kind === 'number' && cell.value >= 1e15)
  ) {
    return new BadValue(`The spreadsheet has rounded this code to ${raw}, and digits are lost. ${retype}`);
  }
  const code = unguardText(raw).trim().normalize('NFC');
  if (/[\p{Cc}\p{Cs}]/u.test(code)) {
    return new BadValue(`${quoted(code)} holds a line break or another control character. Remove it.`);
  }
  if (code.length > longest && Array.from(code).length > longest) {
    return new BadValue(`${quoted(code)} is longer than ${longest} characters. Shorten it.`);
  }
  return code;
}

function freeText(text: string, longest: number): string {
  return unguardText(text)
    .slice(0, longest)
    .replace(/[\p{Cc}\p{Cs}]+/gu, ' ')
    .trim();
}

/** A file has few distinct dates, and reading one takes a dozen patterns. */
function remembering<T>(read: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => {
    if (known.size === REMEMBERED_DATES) known.clear();
    // The copy keeps a key from pinning the slice of the file that it was cut from.
    if (!known.has(text)) known.set(structuredClone(text), read(text));
    return known.get(text) as T;
  };
}
