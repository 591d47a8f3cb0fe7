import { LIMITS } from '../../limits.js';
import { quoted, Refusal } from '../../refusal.js';
import { announceOrder } from '../announce.js';
import { balanceFor, byLocation, move, refuseOverfill } from '../balances.js';
import type { Books } from '../books.js';
import { allocate, allocationOf, deallocate, sum } from '../claims.js';
import type { Command } from '../command.js';
import { renameIncomingLot } from '../incoming.js';
import { refuseLeased } from '../lease.js';
import { addLot, refuseLotCode, refuseOtherDate } from '../lots.js';
import { lapse } from '../overdue.js';
import { reviewPresaleOf } from '../presale.js';
import { holders } from '../queues.js';
import { EVERYTHING, gather } from '../reader.js';
import { type Balance, type Claim, type Lot, stricter } from '../records.js';
import { ownStatusOf } from '../serial-batches.js';
import type { Stock } from '../stock.js';
import { claimsOn } from '../stranded.js';
import { changeLot, joinBatch, lotView, type LotView, noSuchLot } from './edit-lot.js';
import { settle } from '../shortfall.js';

export interface LotRename {
  to: string;
  merge?: boolean;
}

export function renameLot(
  sku: string,
  code: string,
  { to, merge }: LotRename,
  leaseToken?: string,
): Command<LotView> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    alone: true,
    decide(books) {
      books.readLots([
        { sku, lot: code },
        { sku, lot: to },
      ]);
      const stock = books.findStock(sku);
      const lot = stock && books.findLot(stock, code);
      if (!stock || !lot) return noSuchLot(sku, code);
      const target = books.findLot(stock, to);
      const refusal =
        refuseLeased(books, stock.item, leaseToken) ??
        (target ? refuseMerge(stock, lot, target, merge) : refuseLotCode(sku, to));
      if (refusal) return refusal;

      const [{ status, note, expiresOn }, own] = [lot, ownStatusOf(lot)];
      const unmerged =
        target && (joinBatch(books, stock, target, lot.batch) ?? mergeInto(books, stock, lot, target));
      if (unmerged) return unmerged;
      // Lots that were merged into it earlier go by its code too.
      for (const it of books.storedLotsLike(stock, code))
        if (it.code === code) books.journal.update(it, { code: to });
      renameIncomingLot(books, stock, code, to);
      books.journal.append(books.renames, { sku, oldName: code, newName: to });
      if (target && stricter(own, ownStatusOf(target)) !== ownStatusOf(target))
        changeLot(books, stock, target, { status: own, note: note ?? undefined });
      settle(books, stock);
      if (target) reviewPresaleOf(books, stock, target);

      // Goods that come later under the old code must not go on sale.
      const leftBehind = status === 'active' ? null : addLot(books, stock, code, expiresOn);
      if (leftBehind && !(leftBehind instanceof Refusal)) books.journal.update(leftBehind, { status, note });
      const view = lotView(target ?? lot);
      books.emit('lot.changed', { ...view, renamedFrom: code });
      return view;
    },
  };
}

function refuseMerge(stock: Stock, lot: Lot, target: Lot, merge?: boolean): Refusal | null {
  const mismatch = (why: string) =>
    new Refusal('lot_mismatch', `Lot ${quoted(target.code)} of ${quoted(stock.sku)} ${why}.`, {
      sku: stock.sku,
      lot: target.code,
    });
  if (target === lot) return mismatch('already has that code');
  if (!merge) return mismatch('exists; to make the two one, ask for a merge');
  const inStock = (it: Lot) => sum(it.balances, (balance) => balance.onHand) > 0;
  if (stock.item.tracking === 'serial' && inStock(lot) && inStock(target))
    return mismatch(`is on hand, and so is ${quoted(lot.code)}: they are two units`);
  return refuseOtherDate(target, lot.expiresOn);
}

/** Moves the units, and the orders on them, where they stand. */
function mergeInto(books: Books, stock: Stock, lot: Lot, target: Lot): Refusal | null {
  const orders = claimsOn(books, lot.balances, LIMITS.ordersDisplaced + 1);
  if (orders > LIMITS.ordersDisplaced) {
    const detail = `Lot ${quoted(lot.code)} of ${quoted(stock.sku)} has more than ${LIMITS.ordersDisplaced} open orders. Merge it once fewer are left.`;
    return new Refusal('quantity_exceeded', detail, { sku: stock.sku, lot: lot.code });
  }
  lapse(books, stock, 'all');
  const claims = new Map<Balance, Claim[]>();
  gather(lot.balances, (it) =>
    claims.set(it, it.held + it.committed > 0 ? [...holders(books, it, EVERYTHING)] : []),
  );

  const cause = { id: books.newId(), note: `lot ${lot.code} merged into ${target.code}` };
  for (const from of byLocation(lot.balances)) {
    const { onHand } = from;
    if (onHand === 0) continue;
    const into = balanceFor(books, stock, from.location, target);
    const overfill = refuseOverfill(stock, into, onHand);
    if (overfill) return overfill;
    move(books, into, 'merged', { onHand }, null, cause);
    for (const claim of claims.get(from)!) {
      const allocation = allocationOf(claim, from)!;
      const { quantity } = allocation;
      deallocate(books, allocation, quantity, 'merged');
      allocate(books, claim, into, quantity, 'merged');
      announceOrder(books, 'reservation.reallocated', claim.order, [{ sku: stock.sku, quantity }]);
    }
    move(books, from, 'merged', { onHand: -onHand }, null, cause);
  }
  books.journal.update(lot, { merged: true });
  return null;
}
