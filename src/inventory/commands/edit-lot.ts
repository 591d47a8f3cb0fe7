import { announceExpiry } from '../announce.js';
import { byLocation, move } from '../balances.js';
import type { Books } from '../books.js';
import { sum } from '../claims.js';
import { type Command, Created } from '../command.js';
import { dateOf, dayOf } from '../../dates.js';
import { refuseLeased } from '../lease.js';
import { addLot, notTracked, refuseOtherDate } from '../lots.js';
import { reviewPresaleOf } from '../presale.js';
import type { Lot, LotStatus } from '../records.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import { settle } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { remainingOn } from '../stranded.js';
import { noSuchItem } from './put-item.js';

export interface LotEdit {
  status?: LotStatus;
  expiresOn?: string | null;
  note?: string | null;
}

export interface Editor {
  scope: string;
  leaseToken?: string | undefined;
}

export type LotView = ReturnType<typeof lotView> & { remaining?: number | undefined };

export const lotView = ({ sku, code, expiresOn, status, note, balances }: Lot) => ({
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

const dayIn = (date: string | null): number | null => (date === null ? null : dayOf(date));

export function editLot(sku: string, code: string, edit: LotEdit, editor: Editor): Command<LotView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    decide(books) {
      const stock = books.findStock(sku);
      const lot = stock && books.findLot(stock, code);
      if (!stock || !lot) return noSuchLot(sku, code);
      return refuseEdit(books, stock, lot, edit, editor) ?? changeLot(books, stock, lot, edit);
    },
  };
}

/** Makes a lot before any of it arrives, even one that looks like a known lot. */
export function putLot(
  sku: string,
  code: string,
  edit: LotEdit & { expiresOn: string | null },
  editor: Editor,
): Command<LotView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock) return noSuchItem(sku);
      if (!stock.tracked) return notTracked(stock);
      const known = books.findLot(stock, code);
      const lot = known ?? addLot(books, stock, code, dayIn(edit.expiresOn));
      if (lot instanceof Refusal) return lot;
      const refusal =
        refuseOtherDate(lot, dayIn(edit.expiresOn)) ?? refuseEdit(books, stock, lot, edit, editor);
      if (refusal) return refusal;
      const view = changeLot(books, stock, lot, edit);
      return known ? view : new Created(view);
    },
  };
}

function refuseEdit(books: Books, stock: Stock, lot: Lot, edit: LotEdit, editor: Editor): Refusal | null {
  const { status = lot.status, expiresOn } = edit;
  // Also by way of quarantine, which a warehouse key may end.
  if (lot.status === 'recalled' && status !== 'recalled') {
    if (editor.scope !== 'admin') return new Refusal('forbidden', 'Only an admin key can undo a recall.');
    if (!edit.note?.trim()) return invalidField('note', 'must say why the recall is undone');
  }
  // Taking a lot off sale never waits for someone's count.
  const sameDate = expiresOn === undefined || dayIn(expiresOn) === lot.expiresOn;
  const isWithdrawal = edit.status !== undefined && status !== 'active' && sameDate;
  return isWithdrawal ? null : refuseLeased(books, stock.item, editor.leaseToken);
}

export function changeLot(books: Books, stock: Stock, lot: Lot, edit: LotEdit): LotView {
  const { status = lot.status } = edit;
  const expiresOn = edit.expiresOn === undefined ? lot.expiresOn : dayIn(edit.expiresOn);
  const [newStatus, newDate] = [status !== lot.status, expiresOn !== lot.expiresOn];
  const changes = [
    ...(newStatus ? [`${lot.status} to ${status}`] : []),
    ...(newDate ? [`expiry ${dateOf(lot.expiresOn) ?? 'none'} to ${dateOf(expiresOn) ?? 'none'}`] : []),
  ];
  // A change that gives no reason keeps the last one. Only a null on its own erases it.
  const reason = edit.note?.trim() ? edit.note : null;
  const erases = edit.note === null && edit.status === undefined && edit.expiresOn === undefined;
  const note = erases ? null : (reason ?? lot.note);
  books.journal.onUndo(() => (stock.sorted = false));
  books.journal.update(lot, { status, note, expiresOn, notice: newDate ? null : lot.notice });
  stock.sorted = false;
  if (changes.length === 0) return withRemaining(books, lot);

  books.emit(newStatus && status !== 'active' ? `lot.${status}` : 'lot.changed', lotView(lot));
  const cause = { id: books.newId(), note: changes.join(', ') + (reason ? `: ${reason}` : '') };
  for (const balance of byLocation(lot.balances)) {
    // Also rewrites the balance's copies of the lot's date and status.
    move(books, balance, 'lot_changed', {}, null, cause);
    announceExpiry(books, stock, balance);
  }
  settle(books, stock);
  reviewPresaleOf(books, stock, lot);
  return withRemaining(books, lot);
}

const withRemaining = (books: Books, lot: Lot): LotView => ({
  ...lotView(lot),
  remaining: remainingOn(books, lot.balances),
});
