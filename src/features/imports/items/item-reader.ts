import type { ItemEdit } from '../../../inventory/commands/put-item.js';
import { ITEM_STATUSES, type ItemStatus, type Tracking, TRACKINGS } from '../../../inventory/records.js';
import { LIMITS } from '../../../limits.js';
import { readCounted } from '../../../platform/counted-list.js';
import { FORMULA_ERROR, unguardText } from '../../../platform/spreadsheet-text.js';
import { validatorOf } from '../../../platform/validation/validator.js';
import { ItemEditDto } from '../../catalogue/items.dto.js';
import { readCode } from '../reading/cells.js';
import { headingKey, type ItemField } from '../reading/column-names.js';
import type { Column, Layout } from '../reading/layout.js';
import { mappingKey } from '../reading/mappings.js';
import { type DecimalMark, readQuantity } from '../reading/numbers.js';
import { BadValue, quoted, type Remark } from '../reading/remarks.js';
import { Row, SHIFTED_ROW, unknownStatus } from '../reading/row.js';
import { type Cell, type TableRow, textOf } from '../reading/table.js';
import { Totals } from '../reading/totals.js';

/** What one row says of one item. */
export interface ItemEntry {
  row: number;
  sku: string;
  edit: ItemEdit;
  /** The row reads like a total, so it makes no item. */
  maybeTotal: boolean;
  invalid: boolean;
}

export interface ItemRules {
  decimal: DecimalMark | undefined;
  statuses: Map<string, ItemStatus>;
  /** In delimited text, where a stray separator can shift cells. */
  shifts: boolean;
}

const wordsFor = <T extends string>(words: Record<T, string>) =>
  new Map(
    Object.entries<string>(words).flatMap(([to, list]) =>
      list.split(',').map((it) => [headingKey(it), to as T]),
    ),
  );

export const STATUS_WORDS = wordsFor<ItemStatus>({
  active: 'active, enabled, published, live',
  paused: 'paused, inactive, disabled, draft',
  retired: 'retired, archived, discontinued, obsolete',
});
export const TRACKING_WORDS = wordsFor<Tracking>({
  none: 'none, no tracking, untracked, by quantity',
  lot: 'lot, lots, batch, by lots',
  serial: 'serial, serial number, by unique serial number',
});

const CLEARS = /^none$/i;
const validate = validatorOf(ItemEditDto);

type Reading = (cell: Cell, rules: ItemRules) => unknown;

const whole: Reading = (cell, { decimal }) => readQuantity(cell, decimal, LIMITS.quantity);
const orNone =
  (read: Reading, none: 0 | null = null): Reading =>
  (cell, rules) =>
    CLEARS.test(textOf(cell)) ? none : read(cell, rules);

const listOf =
  (key: 'gtin' | 'sku'): Reading =>
  (cell) => {
    const entries = [];
    // By itself, a code may be a number that the spreadsheet has damaged.
    for (const [name, quantity] of typeof cell === 'string'
      ? readCounted(unguardText(cell.trim()))
      : [[cell, 1] as const]) {
      const code = key === 'sku' && typeof name === 'string' ? name : readCode(name, LIMITS.nameLength);
      if (code instanceof BadValue) return code;
      entries.push({ [key]: code, quantity });
    }
    return entries;
  };

/** The setting that each column gives, but for the two of `maxPerCustomer`. */
const SETTINGS: [field: ItemField, setting: keyof ItemEdit, read: Reading][] = [
  [
    'name',
    'name',
    (cell) =>
      FORMULA_ERROR.test(textOf(cell))
        ? new BadValue(
            'bad_setting',
            `The cell holds the spreadsheet error ${quoted(textOf(cell))}. Mend its formula.`,
          )
        : unguardText(textOf(cell)),
  ],
  [
    'status',
    'status',
    (cell, { statuses }) =>
      statuses.get(mappingKey(textOf(cell))) ??
      STATUS_WORDS.get(headingKey(textOf(cell))) ??
      unknownStatus(textOf(cell), ITEM_STATUSES),
  ],
  [
    'tracking',
    'tracking',
    (cell) =>
      TRACKING_WORDS.get(headingKey(textOf(cell))) ??
      new BadValue(
        'bad_setting',
        `${quoted(textOf(cell))} is no kind of tracking. Write one of ${TRACKINGS.join(', ')}.`,
      ),
  ],
  ['gtin', 'gtin', orNone((cell) => readCode(cell, LIMITS.nameLength))],
  ['barcodes', 'barcodes', orNone(listOf('gtin'))],
  ['min_shelf_life_days', 'minShelfLifeDays', orNone(whole, 0)],
  ['safety_stock', 'safetyStock', orNone(whole, 0)],
  ['low_stock_threshold', 'lowStockThreshold', orNone(whole)],
  ['backorder_limit', 'backorderLimit', orNone(whole, 0)],
  ['max_per_reservation', 'maxPerReservation', orNone(whole)],
  ['components', 'components', orNone(listOf('sku'))],
];

/** Checks each row by itself. A blank cell says nothing, so its setting stays as it is. */
export class ItemReader {
  private readonly totals: Totals;
  private readonly handle: Column | undefined;
  /** The first row of the product that is being read. */
  private product: Row | undefined;

  constructor(
    private readonly layout: Layout,
    private readonly rules: ItemRules,
  ) {
    const { sku, ...others } = layout.single;
    const details = [others.name, others.status, others.tracking, others.gtin];
    this.totals = new Totals(
      sku!.index,
      details.flatMap((column) => column?.index ?? []),
    );
    if (layout.platform.catalogue)
      this.handle = layout.columns.find(({ heading }) => /^(url)?handle$/.test(headingKey(heading)));
  }

  read(rows: TableRow[]): { entries: ItemEntry[]; problems: Remark[]; notes: Remark[] } {
    const { single, columns, platform } = this.layout;
    const [entries, problems, notes]: [ItemEntry[], Remark[], Remark[]] = [[], [], []];
    for (const source of rows) {
      const row = new Row(source);
      if (this.handle) this.inheritFromProduct(row);
      if (columns.every((column) => column.field === null || row.text(column) === column.heading)) {
        notes.push(row.remark('heading_row', single.sku, 'Skipped: the row repeats the headings.'));
        continue;
      }
      const edit = this.editIn(row);
      if (row.text(single.sku) === '') {
        if (platform.catalogue || Object.keys(edit).length + row.faults.length === 0) {
          notes.push(row.remark('no_sku', single.sku, 'Skipped: the row has no SKU.'));
          continue;
        }
        row.refuse(single.sku, new BadValue('no_sku', 'The row has settings but no SKU. Fill it in.'));
      }
      const sku = row.read(single.sku, '', (cell) => readCode(cell, LIMITS.nameLength));
      if (this.rules.shifts && row.spillsOver(columns.length)) {
        row.faults.length = 0;
        row.refuse(undefined, SHIFTED_ROW);
      }
      problems.push(...row.faults);
      const maybeTotal = this.totals.judge(source, null) !== 'stock';
      entries.push({ row: source.number, sku, edit, maybeTotal, invalid: row.faults.length > 0 });
    }
    return { entries, problems, notes };
  }

  /** Shopify gives a product's title and status only in the row of its first variant. */
  private inheritFromProduct(row: Row): void {
    if (this.product?.text(this.handle) !== row.text(this.handle) || row.text(this.handle) === '')
      this.product = row;
    for (const column of [this.layout.single.name, this.layout.single.status]) {
      if (column && row.text(column) === '') row.source.cells[column.index] = this.product.text(column);
    }
  }

  private editIn(row: Row): ItemEdit {
    const { single } = this.layout;
    const edit = {};
    const valueIn = (column: Column | undefined, read: Reading) =>
      row.text(column) === '' ? undefined : row.read(column, undefined, (cell) => read(cell, this.rules));
    const set = (column: Column | undefined, setting: keyof ItemEdit, value: unknown) => {
      if (value === undefined) return;
      const one = { [setting]: value };
      const refusal = validate(one);
      if (refusal)
        row.refuse(
          column,
          new BadValue('bad_setting', `${quoted(row.text(column))} cannot be used: ${refusal.detail}.`),
        );
      else Object.assign(edit, one);
    };
    for (const [field, setting, read] of SETTINGS) set(single[field], setting, valueIn(single[field], read));

    const faults = row.faults.length;
    const quantity = valueIn(single.max_per_customer, orNone(whole));
    const days = valueIn(single.max_per_customer_days, orNone(whole));
    if (quantity === null) set(single.max_per_customer, 'maxPerCustomer', null);
    else if (quantity !== undefined && days != null)
      set(single.max_per_customer, 'maxPerCustomer', { quantity, days });
    else if ((quantity ?? days) != null && row.faults.length === faults) {
      const message = 'A limit for each customer needs both max_per_customer and max_per_customer_days.';
      row.refuse(
        single.max_per_customer ?? single.max_per_customer_days,
        new BadValue('bad_setting', message),
      );
    }
    return edit;
  }
}
