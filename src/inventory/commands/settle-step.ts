import { announceLevel } from '../announce.js';
import { drop, isOverdue } from '../claims.js';
import type { Command } from '../command.js';
import { seniorFirst } from '../queues.js';
import { Settlement } from '../settlement.js';
import { settle } from '../shortfall.js';
import { readStranded } from '../stranded.js';

/** Orders in a step. It takes some tens of milliseconds, for which the item's buyers wait. */
export const STEP_ORDERS = 250;

/**
 * Moves the orders, which are next in turn, off the units that cannot ship. Answers false, and is to be
 * sent again, if it had to spend the step on waiting orders that come before them.
 */
export function settleStep(sku: string, ids: string[]): Command<boolean> {
  return {
    lane: 'backoffice',
    lines: [{ sku }],
    weight: 2 * STEP_ORDERS + 1,
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock?.item.unsettled) return true;
      books.room = STEP_ORDERS;
      books.reader.get('claims', { sku, ids: `{${ids.join()}}`, limit: ids.length });
      const named = new Set(ids);
      const claims = stock.claims.filter((it) => named.has(it.order.id)).sort(seniorFirst);
      const settlement = new Settlement(books, stock);
      const isTheirTurn = claims.length === 0 || settlement.coverInTurn(claims[0]);
      for (const claim of isTheirTurn ? claims : []) {
        if (isOverdue(claim.order, books.now)) drop(books, claim, 'expired');
        else settlement.unstrand(claim);
      }
      settlement.finish(() => {
        settlement.coverOwn();
      });
      announceLevel(books, stock);
      return isTheirTurn;
    },
  };
}

/** Does a step's worth of what is left once no order is known to be stranded. Answers whether that was all. */
export function lastStep(sku: string): Command<boolean> {
  return {
    ...settleStep(sku, []),
    decide(books) {
      const stock = books.findStock(sku);
      if (!stock?.item.unsettled) return true;
      books.room = STEP_ORDERS;
      books.journal.update(stock.item, { unsettled: false });
      readStranded(books, stock);
      settle(books, stock);
      return !books.stock(sku).item.unsettled;
    },
  };
}
