import { isDeepStrictEqual } from 'node:util';
import { gtinsOf, takeBarcodes } from '../barcodes.js';
import type { Books } from '../books.js';
import { merged } from '../cart.js';
import { totalsOf } from '../totals.js';
import { type Command, Created } from '../command.js';
import { instantOf } from '../../dates.js';
import { liveLease, refuseLeased } from '../lease.js';
import { requireNoOverdue } from '../overdue.js';
import { DEFAULT_SETTINGS, type Item, type ItemSettings, NEW_ITEM } from '../records.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import { ANY_TERMS } from '../sellable.js';
import { settle } from '../shortfall.js';
import { Stock } from '../stock.js';

export type ItemEdit = Partial<ItemSettings>;
export type ItemView = ReturnType<typeof itemView>;

const SETTINGS = Object.keys(DEFAULT_SETTINGS) as (keyof ItemSettings)[];

export function itemView(item: Item, now: number) {
  const lease = liveLease(item, now);
  return {
    sku: item.sku,
    ...(Object.fromEntries(SETTINGS.map((name) => [name, item[name]])) as ItemSettings),
    barcodes: item.barcodes ?? [],
    lease: lease && { owner: lease.owner, expiresAt: instantOf(lease.expiresAt) },
  };
}

export const noSuchItem = (sku: string): Refusal =>
  new Refusal('not_found', `No item has the SKU ${quoted(sku)}.`);

/** Adds an item with default settings. The SKU must be free. */
export function addItem(
  books: Books,
  sku: string,
  settings: ItemEdit = {},
  generated: number | null = null,
): Stock {
  const stock = new Stock({ ...NEW_ITEM, sku, generated, ...settings });
  books.journal.put(books.stocks, sku, stock);
  books.journal.touch(stock.item);
  return stock;
}

export function putItem(sku: string, edit: ItemEdit, leaseToken?: string): Command<ItemView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }, ...(edit.components ?? [])],
    decide: (books) => setItem(books, sku, edit, leaseToken),
  };
}

/** Makes or changes the item. After a refusal, the caller undoes what it has changed. */
export function setItem(
  books: Books,
  sku: string,
  edit: ItemEdit,
  leaseToken?: string,
): ItemView | Created<ItemView> | Refusal {
  const known = books.findStock(sku);
  if (!known) {
    const made = apply(books, addItem(books, sku), edit);
    return made instanceof Refusal ? made : new Created(made);
  }
  const before = itemView(known.item, books.now);
  const after = refuseLeased(books, known.item, leaseToken) ?? apply(books, known, edit);
  if (!(after instanceof Refusal)) announceItem(books, before, after);
  return after;
}

export function announceItem(books: Books, before: ItemView, after: ItemView): void {
  if (isDeepStrictEqual(before, after)) return;
  books.emit('item.changed', { sku: after.sku, client: books.client, before, after });
}

export function createItem(edit: ItemEdit): Command<ItemView> {
  return {
    lane: 'backoffice',
    lines: edit.components ?? [],
    decide(books) {
      const ask = { limit: 8 };
      const code = books.reader.get('freeCodes', ask).find(({ sku }) => !books.stocks.get(sku));
      if (!code) return books.reader.deepen('freeCodes', ask);
      return apply(books, addItem(books, code.sku, {}, code.generated), edit);
    },
  };
}

function apply(books: Books, stock: Stock, request: ItemEdit): ItemView | Refusal {
  const { item } = stock;
  const edit = { ...request };
  if (edit.components) {
    const parts = [...merged(edit.components)].map(([sku, quantity]) => ({ sku, quantity }));
    edit.components = parts.length > 0 ? parts : null;
  }
  if (edit.barcodes?.length === 0) edit.barcodes = null;
  const { gtin = item.gtin, barcodes = item.barcodes } = edit;
  const refusal =
    refuseRestocking(books, stock, edit) ??
    refuseKit(books, stock, edit) ??
    takeBarcodes(books, item, gtinsOf({ gtin, barcodes }));
  if (refusal) return refusal;
  books.journal.update(item, edit);
  settle(books, stock);
  return itemView(item, books.now);
}

/** Units on hand have no lot to be given, and lots cannot be merged away. */
function refuseRestocking(books: Books, stock: Stock, edit: ItemEdit): Refusal | null {
  const { item } = stock;
  const retracked = edit.tracking !== undefined && edit.tracking !== item.tracking;
  if (!retracked && !(edit.components && !item.components)) return null;
  if (totalsOf(books, stock, ANY_TERMS).onHand + item.shortfall + item.backordered + item.incoming === 0)
    return null;
  requireNoOverdue(books, stock);
  const change = retracked ? 'change its tracking' : 'become a kit';
  return new Refusal(
    'invalid_state',
    `${quoted(item.sku)} cannot ${change} while it has stock, open orders or units due.`,
  );
}

function refuseKit(books: Books, { item, sku }: Stock, edit: ItemEdit): Refusal | null {
  const kit = { ...item, ...edit };
  if (!kit.components) return null;
  if (kit.tracking !== 'none')
    return invalidField('tracking', 'must be "none" for a kit: its components are tracked');
  for (const setting of ['minShelfLifeDays', 'safetyStock', 'backorderLimit', 'lowStockThreshold'] as const) {
    if (kit[setting]) return invalidField(setting, 'has no effect on a kit; set it on the components');
  }
  for (const part of edit.components ?? []) {
    const component = books.namedStock(part.sku);
    if (component instanceof Refusal) return component;
    if (part.sku === sku || component.item.components) {
      return invalidField('components', `must not hold a kit, and ${quoted(part.sku)} is one`);
    }
  }
  if (item.components) return null;
  const uses = (other: Stock | null) => other?.item.components?.some((part) => part.sku === sku);
  const stored = (item.row === null ? [] : books.reader.get('kitsUsing', { sku })).find(
    (other) => !books.stocks.get(other),
  );
  const user = [...books.stocks.values()].find(uses)?.sku ?? stored;
  return user === undefined
    ? null
    : invalidField('components', `must be empty: this item is part of kit ${quoted(user)}`);
}
