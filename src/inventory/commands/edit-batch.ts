import { LIMITS } from '../../limits.js';
import { quoted, Refusal } from '../../refusal.js';
import { move } from '../balances.js';
import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { refuseLeased } from '../lease.js';
import { reviewPresaleOf } from '../presale.js';
import type { SerialCounts } from '../reader.js';
import { type Lot, type LotStatus, type SerialBatch, stricter } from '../records.js';
import { batchFor, findBatch, ownStatusOf } from '../serial-batches.js';
import { settle } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { type Editor, refuseUndoingRecall } from './edit-lot.js';
import { noSuchItem } from './put-item.js';

export interface BatchEdit {
  status: LotStatus;
  note?: string;
  distinct?: boolean;
}

export interface BatchView extends Pick<SerialBatch, 'sku' | 'status' | 'note'> {
  batch: string;
  serials: number;
  onHand: number;
  serialsWithoutBatch: number;
  remaining?: number | undefined;
}

/** A batch with more serial numbers on hand is not loaded: the store changes them, and steps move their orders. */
export const LOADED_SERIALS = LIMITS.lines;

const viewOf = (
  { sku, code, status, note }: SerialBatch,
  { serials, onHand, withoutBatch }: SerialCounts,
): BatchView => ({
  sku,
  batch: code,
  status,
  note,
  serials,
  onHand,
  serialsWithoutBatch: withoutBatch,
});

export const noSuchBatch = (sku: string, code: string): Refusal =>
  new Refusal('not_found', `There is no batch ${quoted(code)} of ${quoted(sku)}.`);

export function readBatch(sku: string, code: string): Command<BatchView> {
  return {
    lane: 'read',
    lines: [{ sku }],
    isolated: true,
    weight: LOADED_SERIALS,
    decide(books) {
      const stock = books.findStock(sku);
      const batch = stock && findBatch(books, stock, code);
      return batch
        ? viewOf(batch, books.reader.get('serials', { sku, batch: code, limit: 0 }))
        : noSuchBatch(sku, code);
    },
  };
}

/** An unknown batch is made, so that a recall notice can come before the goods. */
export function editBatch(sku: string, code: string, edit: BatchEdit, editor: Editor): Command<BatchView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    alone: true,
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock) return noSuchItem(sku);
      const batch = batchFor(books, stock, code, edit.distinct);
      if (batch instanceof Refusal) return batch;
      const [before, { status }] = [batch.status, edit];
      const refusal =
        refuseUndoingRecall(before, status, edit.note, editor) ??
        (status === 'active' ? refuseLeased(books, stock.item, editor.leaseToken) : null);
      if (refusal) return refusal;

      const counts = books.reader.get('serials', { sku, batch: code, limit: LOADED_SERIALS });
      const { onHand, allocated } = counts;
      const reason = edit.note?.trim() ? edit.note : null;
      books.journal.update(batch, { status, note: reason ?? batch.note });
      const view = viewOf(batch, counts);
      if (status === before) return view;

      books.emit(status === 'active' ? 'batch.changed' : `batch.${status}`, view);
      const changed = restamp(
        books,
        stock,
        batch,
        `batch ${code}, ${before} to ${status}${reason ? `: ${reason}` : ''}`,
      );
      if (onHand > LOADED_SERIALS) books.journal.update(stock.item, { unsettled: true });
      settle(books, stock);
      reviewPresaleOf(books, stock, ...changed);
      const isLeftToSteps = status !== 'active' && allocated > LIMITS.ordersSettled;
      return { ...view, remaining: isLeftToSteps ? allocated : undefined };
    },
  };
}

/** Gives the serial numbers that are loaded the batch's status. The store does so for the rest. */
function restamp(books: Books, stock: Stock, batch: SerialBatch, note: string): Lot[] {
  const cause = { id: books.newId(), note };
  const statusOf = (lot: Lot) => stricter(ownStatusOf(lot), batch.status);
  const changed = [...stock.lots.values()].filter(
    (lot) => lot.batch === batch.code && lot.status !== statusOf(lot),
  );
  for (const lot of changed) {
    books.journal.update(lot, { status: statusOf(lot) });
    for (const balance of lot.balances)
      if (balance.onHand > 0) move(books, balance, 'lot_changed', {}, null, cause);
  }
  return changed;
}
