import type { Books } from './books.js';
import { drop, isOverdue } from './claims.js';
import { EVERYTHING } from './reader.js';
import type { Stock } from './stock.js';

/** Overdue claims freed on the way by an ordinary command. It bounds a checkout's wait in a mass expiry. */
const FIRST_OVERDUE = 10;

/**
 * Frees the units of overdue holds under the item's lock alone. The reservation itself is marked
 * and announced by `expire`; until then every read judges it by its deadline.
 */
export function lapse(books: Books, stock: Stock, extent: 'some' | 'all'): void {
  if (!stock.hasOverdue) return;
  if (books.readOnly) {
    forget(books, stock);
    return;
  }
  const ask = { sku: stock.sku, limit: extent === 'all' ? EVERYTHING : FIRST_OVERDUE };
  if (books.reader.get('overdue', ask).more && extent === 'all') books.reader.deepen('overdue', ask);
  for (const claim of stock.claims) if (isOverdue(claim.order, books.now)) drop(books, claim, 'expired');
}

/** Called before refusing for want of stock, which overdue holds must never cause. */
export function requireNoOverdue(books: Books, stock: Stock): void {
  if (!stock.hasOverdue) return;
  const ask = { sku: stock.sku, limit: FIRST_OVERDUE };
  if (books.reader.get('overdue', ask).more) books.reader.deepen('overdue', ask);
}

/** A read writes nothing, so it subtracts totals and never pays for each hold. */
function forget(books: Books, stock: Stock): void {
  const { item } = stock;
  for (const total of books.reader.get('overdueTotals', { sku: stock.sku })) {
    if (total.balance) books.journal.update(total.balance, { held: total.balance.held - total.quantity });
    books.journal.update(item, {
      shortfall: item.shortfall - total.shortfall,
      backordered: item.backordered - total.backordered,
    });
  }
  stock.hasOverdue = false;
  books.journal.onUndo(() => (stock.hasOverdue = true));
}
