import { placeOf } from './balances.js';
import type { Books } from './books.js';
import { totalsOf } from './totals.js';
import { dateOf, instantOf } from '../dates.js';
import { requireNoOverdue } from './overdue.js';
import type { Balance, EventType, Level, Line, Order } from './records.js';
import { ANY_TERMS, availableUpTo } from './sellable.js';
import type { Stock } from './stock.js';

/** How long before a lot stops being sellable `lot.expiring` is sent. */
export const EXPIRY_NOTICE_DAYS = 30;

export function announceOrder(
  books: Books,
  type: EventType,
  order: Order,
  lines: readonly Line[],
  more?: object,
): void {
  const { id, reference, status, version, expiresAt } = order;
  const data = {
    id,
    reference,
    status,
    version,
    expiresAt: expiresAt === null ? null : instantOf(expiresAt),
    lines,
  };
  books.emit(type, more ? Object.assign(data, more) : data);
}

/** Compares with the level last announced, so each crossing is told once, whatever caused it. */
export function announceLevel(books: Books, stock: Stock): void {
  const { item, sku } = stock;
  if (item.components || books.readOnly) return;
  const { lowStockThreshold, level: before } = item;
  const available = stock.onSale ? availableUpTo(books, stock, ANY_TERMS, (lowStockThreshold ?? 0) + 1) : 0;
  let level: Level = available > (lowStockThreshold ?? 0) ? 'ok' : 'low';
  if (available === 0) level = 'out';
  if (level === before || (before === 'new' && level === 'out')) return;
  // Overdue holds that are still to be freed must not make stock seem to fall.
  if (before === 'ok' || level === 'out') requireNoOverdue(books, stock);

  books.journal.update(item, { level });
  // An item's first stock crosses nothing.
  if (before === 'new') return;
  // What is taken off sale needs no reorder.
  if (before === 'ok' && lowStockThreshold !== null && stock.onSale) {
    books.emit('stock.low', { sku, available, lowStockThreshold });
  }
  if (level === 'out') books.emit('stock.out', { sku, available });
  if (before === 'out')
    books.emit('stock.back', { sku, available: totalsOf(books, stock, ANY_TERMS).available });
}

export function announceExpiry(books: Books, stock: Stock, balance: Balance): void {
  const { lot, location } = balance;
  if (lot?.expiresOn == null || balance.onHand === 0 || lot.notice === 'expired') return;
  const daysLeft = lot.expiresOn - location.today;
  if (daysLeft > EXPIRY_NOTICE_DAYS + stock.item.minShelfLifeDays) return;
  const notice = daysLeft < 0 ? 'expired' : 'expiring';
  if (notice === lot.notice) return;
  books.journal.update(lot, { notice });
  books.emit(`lot.${notice}`, {
    ...placeOf(balance),
    expiresOn: dateOf(lot.expiresOn),
    onHand: balance.onHand,
  });
}
