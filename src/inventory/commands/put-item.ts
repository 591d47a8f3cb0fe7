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
    lease: lease && { owner: lease.owner, expiresAt: instantOf(lease.expiresAt) },
  };
}

export const noSuchItem = (sku: string): Refusal =>
  new Refusal('not_found', `No item has the SKU ${quoted(sku)}.`);

/** Scanners give a GTIN as 14 digits however it was typed. */
export const gtin14 = (gtin: string): string => gtin.padStart(14, '0');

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
    decide(books) {
      const known = books.findStock(sku);
      const view =
        (known && refuseLeased(books, known.item, leaseToken)) ??
        apply(books, known ?? addItem(books, sku), edit);
      return known || view instanceof Refusal ? view : new Created(view);
    },
  };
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
  const refusal =
    refuseRestocking(books, stock, edit) ?? refuseKit(books, stock, edit) ?? refuseGtin(books, item, edit);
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
  if (totalsOf(books, stock, ANY_TERMS).onHand + item.shortfall + item.backordered === 0) return null;
  requireNoOverdue(books, stock);
  const change = retracked ? 'change its tracking' : 'become a kit';
  return new Refusal(
    'invalid_state',
    `${quoted(item.sku)} cannot ${change} while it has stock or open orders.`,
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
  const stored = books.reader.get('kitsUsing', { sku }).find((other) => !books.stocks.get(other));
  const user = [...books.stocks.values()].find(uses)?.sku ?? stored;
  return user === undefined
    ? null
    : invalidField('components', `must be empty: this item is part of kit ${quoted(user)}`);
}

function refuseGtin(books: Books, item: Item, { gtin }: ItemEdit): Refusal | null {
  if (!gtin) return null;
  const code = gtin14(gtin);
  const has = (other: Stock | null) => other && other.item !== item && gtin14(other.item.gtin ?? '') === code;
  // An owner that this batch has loaded is judged as it is now, not as it was stored.
  const stored = books.reader.get('gtinOwner', { gtin: code });
  const owner =
    [...books.stocks.values()].find(has)?.sku ??
    (stored !== null && !books.stocks.get(stored) ? stored : null);
  return owner === null
    ? null
    : new Refusal('invalid_state', `GTIN ${gtin} already belongs to ${quoted(owner)}.`, { sku: owner });
}
