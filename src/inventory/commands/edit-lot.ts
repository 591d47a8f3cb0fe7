import { announceExpiry } from '../announce.js';
import { byLocation, move } from '../balances.js';
import { sum } from '../claims.js';
import type { Command } from '../command.js';
import { dateOf, dayOf } from '../../dates.js';
import { refuseLeased } from '../lease.js';
import type { Lot, LotStatus } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { settle } from '../shortfall.js';

export interface LotEdit {
  status?: LotStatus;
  expiresOn?: string | null;
  note?: string | null;
}

export type LotView = ReturnType<typeof lotView>;

const lotView = ({ sku, code, expiresOn, status, note, balances }: Lot) => ({
  sku,
  lot: code,
  expiresOn: dateOf(expiresOn),
  status,
  note,
  onHand: sum(balances, (it) => it.onHand),
  held: sum(balances, (it) => it.held),
  committed: sum(balances, (it) => it.committed),
});

export const noSuchLot = (sku: string, code: string): Refusal =>
  new Refusal('not_found', `There is no lot ${quoted(code)} of ${quoted(sku)}.`);

export function editLot(sku: string, code: string, edit: LotEdit, leaseToken?: string): Command<LotView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    decide(books) {
      const stock = books.findStock(sku);
      const lot = stock && books.findLot(stock, code);
      if (!stock || !lot) return noSuchLot(sku, code);
      const { status = lot.status, note = lot.note } = edit;
      const expiresOn =
        edit.expiresOn === undefined ? lot.expiresOn : edit.expiresOn === null ? null : dayOf(edit.expiresOn);
      const [newStatus, newDate] = [status !== lot.status, expiresOn !== lot.expiresOn];
      // Taking a lot off sale never waits for someone's count.
      const isWithdrawal = edit.status !== undefined && status !== 'active' && !newDate;
      const leased = isWithdrawal ? null : refuseLeased(books, stock.item, leaseToken);
      if (leased) return leased;

      const changes = [
        ...(newStatus ? [`${lot.status} to ${status}`] : []),
        ...(newDate ? [`expiry ${dateOf(lot.expiresOn) ?? 'none'} to ${dateOf(expiresOn) ?? 'none'}`] : []),
      ];
      books.journal.onUndo(() => (stock.sorted = false));
      books.journal.update(lot, { status, note, expiresOn, notice: newDate ? null : lot.notice });
      stock.sorted = false;
      if (changes.length === 0) return lotView(lot);

      books.emit(newStatus && status !== 'active' ? `lot.${status}` : 'lot.changed', lotView(lot));
      const cause = { id: books.newId(), note: changes.join(', ') + (edit.note ? `: ${edit.note}` : '') };
      for (const balance of byLocation(lot.balances)) {
        // Also rewrites the balance's copy of the expiry date.
        move(books, balance, 'lot_changed', {}, null, cause);
        announceExpiry(books, stock, balance);
      }
      settle(books, stock);
      return lotView(lot);
    },
  };
}
