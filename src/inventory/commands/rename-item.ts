import { invalidField, quoted, Refusal } from '../../refusal.js';
import type { Command } from '../command.js';
import { refuseLeased } from '../lease.js';
import { isUsableName, UNUSABLE_NAME } from '../look-alike.js';
import { announceItem, itemView, type ItemView, noSuchItem } from './put-item.js';

/** Every other record refers to the item by its id, so this changes one row. */
export function renameItem(sku: string, to: string, leaseToken?: string): Command<ItemView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }, { sku: to }],
    alone: true,
    decide(books) {
      const item = books.findStock(sku)?.item;
      if (!item) return noSuchItem(sku);
      if (!isUsableName(to)) return invalidField('to', UNUSABLE_NAME);
      if (books.findStock(to))
        return new Refusal('invalid_state', `An item already has the SKU ${quoted(to)}.`, { sku: to });
      const leased = refuseLeased(books, item, leaseToken);
      if (leased) return leased;

      const before = itemView(item, books.now);
      books.journal.update(item, { sku: to });
      books.journal.append(books.renames, { sku: null, oldName: sku, newName: to });
      const after = itemView(item, books.now);
      announceItem(books, before, after);
      return after;
    },
  };
}
