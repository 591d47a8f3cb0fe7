import { announceExpiry } from '../announce.js';
import { byLocation, move } from '../balances.js';
import type { Books } from '../books.js';
import { sum } from '../claims.js';
import { type Command, Created } from '../command.js';
import { dateOf, dayOf } from '../../dates.js';
import { refuseLeased } from '../lease.js';
import { addLot, notTracked, refuseOtherDate } from '../lots.js';
import { reviewPresaleOf } from '../presale.js';
import { type Lot, type LotStatus, stricter } from '../records.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import { batchFor, findBatch, ownStatusOf } from '../serial-batches.js';
import { settle } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { remainingOn } from '../stranded.js';
import { noSuchItem } from './put-item.js';

export interface LotEdit {
  status?: LotStatus;
  expiresOn?: string | null;
  note?: string | null;
  batch?: string | null;
}

export interface Editor {
  scope: string;
  leaseToken?: string | undefined;
}

export type LotView = ReturnType<typeof lotView> & { remaining?: number | undefined };

export const lotView = ({ sku, code, batch, expiresOn, status, note, balances }: Lot) => ({
  sku,
  lot: code,
  ...(batch !== null && { batch }),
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

/** Also by way of quarantine, which a warehouse key may end. */
export function refuseUndoingRecall(
  from: LotStatus,
  to: LotStatus,
  note: LotEdit['note'],
  { scope }: Editor,
) {
  if (from !== 'recalled' || to === 'recalled') return null;
  if (scope !== 'admin') return new Refusal('forbidden', 'Only an admin key can undo a recall.');
  return note?.trim() ? null : invalidField('note', 'must say why the recall is undone');
}

/** A batch that the edit names has been made by now. */
function statusesAfter(books: Books, stock: Stock, lot: Lot, edit: LotEdit) {
  const { status: own = ownStatusOf(lot), batch = lot.batch } = edit;
  if (batch === null) return { batch, status: own, ownStatus: null };
  return { batch, status: stricter(own, findBatch(books, stock, batch)!.status), ownStatus: own };
}

function refuseEdit(books: Books, stock: Stock, lot: Lot, edit: LotEdit, editor: Editor): Refusal | null {
  const { status = ownStatusOf(lot), expiresOn, note } = edit;
  const batch = edit.batch ? batchFor(books, stock, edit.batch) : null;
  if (batch instanceof Refusal) return batch;
  const undoing =
    refuseUndoingRecall(ownStatusOf(lot), status, note, editor) ??
    refuseUndoingRecall(lot.status, statusesAfter(books, stock, lot, edit).status, note, editor);
  if (undoing) return undoing;
  // Taking a lot off sale never waits for someone's count.
  const sameDate = expiresOn === undefined || dayIn(expiresOn) === lot.expiresOn;
  const isWithdrawal = edit.status !== undefined && status !== 'active' && sameDate;
  return isWithdrawal ? null : refuseLeased(books, stock.item, editor.leaseToken);
}

export function changeLot(books: Books, stock: Stock, lot: Lot, edit: LotEdit): LotView {
  const { status, ownStatus, batch } = statusesAfter(books, stock, lot, edit);
  const expiresOn = edit.expiresOn === undefined ? lot.expiresOn : dayIn(edit.expiresOn);
  const [newStatus, newDate] = [status !== lot.status, expiresOn !== lot.expiresOn];
  const changes = [
    ...(newStatus ? [`${lot.status} to ${status}`] : []),
    ...(newDate ? [`expiry ${dateOf(lot.expiresOn) ?? 'none'} to ${dateOf(expiresOn) ?? 'none'}`] : []),
    ...(lot.batch !== null && batch !== lot.batch ? [`batch ${lot.batch} to ${batch ?? 'none'}`] : []),
  ];
  // A change that gives no reason keeps the last one. Only a null on its own erases it.
  const reason = edit.note?.trim() ? edit.note : null;
  const erases = edit.note === null && edit.status === undefined && edit.expiresOn === undefined;
  const note = erases ? null : (reason ?? lot.note);
  books.journal.onUndo(() => (stock.sorted = false));
  books.journal.update(lot, {
    status,
    ownStatus,
    batch,
    note,
    expiresOn,
    notice: newDate ? null : lot.notice,
  });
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

/** For a line that gives a serial number's batch. The first one given is recorded, and later ones must agree. */
export function joinBatch(
  books: Books,
  stock: Stock,
  lot: Lot | null,
  code: string | null | undefined,
): Refusal | null {
  if (!code || lot?.batch === code) return null;
  const batch = batchFor(books, stock, code);
  if (batch instanceof Refusal) return batch;
  if (!lot) return null;
  const { sku } = stock;
  if (lot.batch !== null) {
    const detail = `Serial number ${quoted(lot.code)} of ${quoted(sku)} is recorded in batch ${quoted(lot.batch)}, not ${quoted(code)}.`;
    return new Refusal('lot_mismatch', detail, { sku, lot: lot.code, batch: lot.batch });
  }
  const after = statusesAfter(books, stock, lot, { batch: code });
  // A receipt of thousands into a withdrawn batch is not told of one by one.
  if (after.status !== lot.status && lot.balances.some((it) => it.onHand > 0))
    changeLot(books, stock, lot, { batch: code });
  else books.journal.update(lot, after);
  return null;
}

const withRemaining = (books: Books, lot: Lot): LotView => ({
  ...lotView(lot),
  remaining: remainingOn(books, lot.balances),
});
