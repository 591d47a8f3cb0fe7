import { PLACEHOLDER } from '../../../platform/spreadsheet-text.js';
import { type CellLimits, dateText, freeText, readCode } from './cells.js';
import { type CountField, headingKey, meaningsOf } from './column-names.js';
import { type DateOrder, readExpiry, readInstant } from './dates.js';
import { hintsOf } from './heading-hints.js';
import type { Column, Layout } from './layout.js';
import { mappingKey } from './mappings.js';
import { type DecimalMark, readQuantity } from './numbers.js';
import { CODE_AND_NAME } from './platforms.js';
import { BadValue, choicesOf, quoted, type Remark, spelled, WHOLE_ROW } from './remarks.js';
import { remembering } from './remembering.js';
import { Row, SHIFTED_ROW, unknownStatus } from './row.js';
import { ROW_STATUSES, type RowStatus, statusReader } from './statuses.js';
import { type Cell, type TableRow, textOf } from './table.js';
import { Totals } from './totals.js';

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
  /** The cell of the layout's `second` column, until the item's tracking is known. */
  batch: string;
  expiresOn: string | null;
  /** The file or the caller says that a lot with no date has none. */
  undated: boolean;
  status: RowStatus | null;
  asOf: string | null;
  /** Null where the row gives none. The balance is still named, so it is not missing from the file. */
  quantity: number | null;
  basis: CountField;
  /** Units of the quantity that the other system's orders have taken. */
  committed: number;
  /** The row reads like a total, so it makes no item. */
  maybeTotal: boolean;
  /** A digest of the cells that are not read. */
  rest: number;
  invalid: boolean;
}

export interface Batch {
  /** With what was understood of a blank cell filled in, so that each row can stand alone. */
  rows: TableRow[];
  entries: Entry[];
  problems: Remark[];
  notes: Remark[];
}

export interface RowRules extends CellLimits {
  counting: boolean;
  statuses: Map<string, RowStatus>;
  dateOrder: DateOrder | undefined;
  dateCells: 'keep' | 'swap' | undefined;
  halfConverted: Set<Column>;
  decimal: DecimalMark | undefined;
  /** Cells in a sound row of delimited text. Null for a workbook, where no stray separator can shift them. */
  width: number | null;
  fillDown: boolean;
  emptiesMissing: boolean;
  blankIsUndated: boolean;
  restOf: (row: TableRow) => number;
}

/** Shopify writes "not stocked", and WooCommerce "parent" where a variation shares its parent's stock. */
const NO_COUNT = /^(|not stocked|not tracked|parent|n\/?a|null|none|[-–—]+)$/i;
const NO_DATE = /^(n\/?a|null|none|never|no expiry|[-–—]+|0000-00-00)$/i;
const FILL_DOWN = choicesOf('fillDown', 'true');

/** Checks each row by itself and against the one above. What takes the whole file, or the stock, comes later. */
export class RowReader {
  private readonly expiryOf: (text: string) => string | BadValue;
  private readonly instantOf: (text: string) => string | BadValue;
  private readonly statusOf: (text: string) => RowStatus | BadValue;
  private readonly skuHoldsName: boolean;
  private readonly totals: Totals;
  /** The last row that had a SKU. */
  private above: Row | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly rules: RowRules,
  ) {
    const { sku, name, lot, location, status } = layout.single;
    this.expiryOf = remembering((text) => readExpiry(text, rules.dateOrder));
    this.instantOf = remembering((text) => readInstant(text, rules.dateOrder));
    const heading = status?.heading ?? '';
    const known = statusReader(heading, layout.platform.statusIsFlag ?? hintsOf(heading).sellable);
    this.statusOf = remembering(
      (text) => rules.statuses.get(mappingKey(text)) ?? known(text) ?? unknownStatus(text, ROW_STATUSES),
    );
    this.skuHoldsName = headingKey(sku!.heading) === 'product';
    this.totals = new Totals(
      sku!.index,
      [name, lot, location].flatMap((column) => column?.index ?? []),
    );
  }

  read(rows: TableRow[]): Batch {
    const batch: Batch = { rows, entries: [], problems: [], notes: [] };
    for (const row of rows) this.readRow(new Row(row), batch);
    return batch;
  }

  private readRow(row: Row, { entries, problems, notes }: Batch): void {
    const { single, counts } = this.layout;
    const sources = counts.map((group) => group.find((column) => row.text(column) !== '') ?? group[0]!);
    if (
      sources.every((column) => repeats(column, row.text(column))) &&
      meaningsOf(row.text(single.sku)).length > 0
    ) {
      notes.push(row.remark('heading_row', single.sku, 'Skipped: the row repeats the headings.'));
      return;
    }
    const shifted = this.isShifted(row, sources);
    const figures = sources.map((source) => (shifted ? null : this.figureIn(row, source)));
    const verdict = this.totals.judge(row.source, typeof figures[0] === 'number' ? figures[0] : null);
    if (verdict === 'total') {
      notes.push(row.remark('total_row', single.sku, 'Skipped: the row is a total.'));
      return;
    }

    if (this.rules.fillDown) this.fillDown(row);
    const hasFigure = shifted || figures.some((figure) => figure !== null);
    let guessedSku = '';
    if (row.text(single.sku) !== '') this.above = row;
    else {
      const doubt = hasFigure && this.doubtOfNoSku(row);
      if (!doubt) {
        notes.push(
          row.remark(
            'no_sku',
            single.sku,
            'Skipped: the row has no SKU.',
            hasFigure ? { rejects: WHOLE_ROW } : {},
          ),
        );
        return;
      }
      row.refuse(single.sku, doubt);
      if (doubt.choices.length > 0) guessedSku = this.skuIn(new Row(this.above!.source)).sku;
    }

    const goods = this.goodsIn(row, figures);
    if (shifted) {
      row.faults.length = 0;
      row.refuse(undefined, SHIFTED_ROW);
    }
    const withdraws = goods.lot !== '' && (goods.status === 'quarantined' || goods.status === 'recalled');
    const unavailable = this.unitsIn(row, single.unavailable);
    const committed = this.unitsIn(row, single.committed);
    const rowIsInvalid = row.faults.length > 0;

    sources.forEach((source, index) => {
      const figure = figures[index] ?? null;
      if (figure instanceof BadValue) row.refuse(source, figure, source.index);
      let quantity = typeof figure === 'number' ? figure : null;
      if (quantity !== null && quantity < 0 && this.rules.counting) {
        notes.push(
          row.remark(
            'negative_count',
            source,
            `The negative count ${quantity} of ${quoted(goods.sku)} was read as 0.`,
          ),
        );
        quantity = 0;
      }
      if (quantity !== null && quantity > 0 && unavailable + committed > 0) {
        notes.push(this.netNote(row, goods.sku, unavailable, committed));
        quantity = Math.max(0, quantity - unavailable);
      }
      entries.push({
        row: row.source.number,
        column: source.index,
        sku: goods.sku || guessedSku,
        name: goods.name,
        location: source.location ?? goods.location,
        bin: goods.bin,
        lot: goods.lot,
        batch: goods.batch,
        expiresOn: goods.expiresOn,
        undated: goods.undated,
        status: goods.status,
        asOf: goods.asOf,
        quantity,
        basis: source.field as CountField,
        committed,
        maybeTotal: verdict === 'doubtful',
        rest: this.rules.restOf(row.source),
        invalid: shifted || figure instanceof BadValue || (rowIsInvalid && (figure !== null || withdraws)),
      });
    });
    // A row that changes nothing may be as wrong as it likes.
    if (hasFigure || withdraws) problems.push(...row.faults);
    else
      notes.push(
        row.remark('no_count', sources[0], `Skipped: ${quoted(row.text(single.sku))} has no count.`),
      );
  }

  private skuIn(row: Row): { sku: string; name: string } {
    const column = this.layout.single.sku;
    const [, code, name = ''] = (this.skuHoldsName ? CODE_AND_NAME.exec(row.text(column)) : null) ?? [];
    return { sku: row.read(column, '', (cell) => readCode(code ?? cell, this.rules.maxCodeLength)), name };
  }

  /** All that the row says but how many. */
  private goodsIn(row: Row, figures: unknown[]) {
    const { single, second, bins } = this.layout;
    const { maxCodeLength, maxNameLength, halfConverted, dateCells } = this.rules;
    const code = (cell: Cell) => readCode(cell, maxCodeLength);
    const date = (column: Column | undefined, read: typeof this.expiryOf) =>
      row.read<string | null>(column, null, (cell) => {
        const text = dateText(cell, halfConverted.has(column!), dateCells);
        return text instanceof BadValue ? text : text === '' || NO_DATE.test(text) ? null : read(text);
      });
    const { sku, name } = this.skuIn(row);
    const lotIn = (column?: Column) => (PLACEHOLDER.test(row.text(column)) ? '' : row.read(column, '', code));
    const lot = lotIn(single.lot);
    const hasStatus = row.text(single.status) !== '' && (lot !== '' || figures.some(Boolean));
    return {
      sku,
      lot,
      batch: second ? lotIn(second.column) : '',
      name: freeText(row.text(single.name) || name, maxNameLength),
      location: row.read(single.location, '', code),
      bin: bins.map((column) => freeText(row.text(column), maxCodeLength)).join('\t'),
      undated: this.rules.blankIsUndated || NO_DATE.test(row.text(single.expires_on)),
      expiresOn: date(single.expires_on, this.expiryOf),
      status: hasStatus
        ? row.read<RowStatus | null>(single.status, null, (cell) => this.statusOf(textOf(cell)))
        : null,
      asOf: date(single.as_of, this.instantOf),
    };
  }

  private quantityIn(row: Row, column: Column | undefined): number | null | BadValue {
    if (!column || NO_COUNT.test(row.text(column))) return null;
    return readQuantity(row.source.cells[column.index]!, this.rules.decimal, this.rules.maxQuantity);
  }

  private figureIn(row: Row, source: Column): number | null | BadValue {
    const { single } = this.layout;
    const { cells, merged } = row.source;
    if (merged?.includes(source.index)) {
      cells[source.index] = '';
      const hasOwn = (column?: Column) => column && row.text(column) !== '' && !merged.includes(column.index);
      if (![single.sku, single.lot, single.location].some(hasOwn)) return null;
      return new BadValue(
        'shared_count',
        'The count is merged with that of the row above. Give each row its own.',
      );
    }
    const figure = this.quantityIn(row, source);
    // Odoo writes 0 where nobody has counted, and then no difference from the books.
    if (figure !== 0 || this.quantityIn(row, single.difference) !== 0) return figure;
    const books = this.layout.columns.find(({ kind }) => kind === 'book');
    return !this.layout.platform.zeroMayBeUncounted && this.quantityIn(row, books) === 0 ? 0 : null;
  }

  private unitsIn(row: Row, column: Column | undefined): number {
    return row.read(column, 0, () => {
      const units = this.quantityIn(row, column);
      return units instanceof BadValue ? units : Math.max(0, units ?? 0);
    });
  }

  private netNote(row: Row, sku: string, unavailable: number, committed: number): Remark {
    const parts = [
      unavailable > 0 && `${unavailable} unavailable units are left out`,
      committed > 0 && `${committed} committed units are counted only as far as paid orders here have them`,
    ];
    const column = this.layout.single[unavailable > 0 ? 'unavailable' : 'committed'];
    return row.remark('not_for_sale', column, `Of ${quoted(sku)}, ${parts.filter(Boolean).join(', and ')}.`);
  }

  /** A report, or a sheet with merged cells saved as CSV, names an item only in its first row. */
  private mayContinue(row: Row): boolean {
    const name = row.text(this.layout.single.name);
    return this.above !== undefined && (name === '' || name === this.above.text(this.layout.single.name));
  }

  private fillDown(row: Row): void {
    const { sku, location } = this.layout.single;
    for (const column of [this.mayContinue(row) ? sku : undefined, location]) {
      if (column && row.text(column) === '')
        row.source.cells[column.index] = this.above?.source.cells[column.index];
    }
  }

  /** False where the row can be skipped with a note. */
  private doubtOfNoSku(row: Row): BadValue | false {
    const { single, bins, platform } = this.layout;
    if (platform.catalogue) return false;
    const hasDetail = [single.lot, single.location, single.expires_on, ...bins].some(
      (it) => row.text(it) !== '',
    );
    if (this.mayContinue(row) && (hasDetail || this.rules.emptiesMissing)) {
      const message =
        `The row has a count but no SKU. Fill it in, or have it taken from the row above ` +
        `(${quoted(this.above!.text(single.sku))}) with the option ${spelled(FILL_DOWN)}.`;
      return new BadValue('no_sku', message, FILL_DOWN);
    }
    const message =
      'The row has a count but no SKU, so the stock that it counts could be emptied. Fill it in.';
    return this.rules.emptiesMissing && new BadValue('no_sku', message);
  }

  private isShifted(row: Row, counts: Column[]): boolean {
    const { cells } = row.source;
    const [{ columns }, { width }] = [this.layout, this.rules];
    if (width === null) return false;
    if (row.spillsOver(columns.length)) return true;
    // An unquoted 1,200 may push only an empty cell over the edge, or land under an empty heading.
    return counts.some(
      (count) =>
        (cells.length > width || columns[count.index + 1]?.named === false) &&
        /^\d{1,3},\d{3}$/.test(`${textOf(cells[count.index])},${textOf(cells[count.index + 1])}`),
    );
  }
}

/** ERPNext follows its headings with a row of field names; joined files repeat theirs. */
function repeats(column: Column, text: string): boolean {
  return !/^[\d-]/.test(text) && (text === column.heading || meaningsOf(text).length > 0);
}
