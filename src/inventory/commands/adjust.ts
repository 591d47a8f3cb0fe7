import { announceExpiry } from '../announce.js';
import { balanceFor, findBalance, describe, move, placeOf, refuseOverfill } from '../balances.js';
import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { instantOf } from '../../dates.js';
import { namedLot, receivedLot, stockToAdjust } from '../lots.js';
import { gather } from '../reader.js';
import { type Balance, type Cause, MAIN_LOCATION, type Movement, type Reason } from '../records.js';
import { invalidField, Refusal } from '../../refusal.js';
import { readBatches } from '../serial-batches.js';
import { insufficientAt } from '../shortages.js';
import { settleAll } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { refuseMassDisplacement } from '../stranded.js';
import { joinBatch } from './edit-lot.js';

export type Change =
  | { delta: number }
  /** `expected: null` overwrites whatever is there. */
  | { setTo: number; expected: number | null }
  | { setTo: number; asOf: number };

export type AdjustmentLine = Change & {
  sku: string;
  location?: string;
  lot?: string | null;
  batch?: string | null;
  expiresOn?: string | null;
};

export interface AdjustmentRequest {
  reason: Reason;
  reference?: string | null;
  note?: string | null;
  lines: AdjustmentLine[];
}

export interface AdjustedLine extends ReturnType<typeof placeOf> {
  delta: number;
  onHand: number;
  /** Present when a later count had already been recorded. */
  skipped?: true;
}

export interface AdjustmentView {
  id: string;
  lines: AdjustedLine[];
}

export function adjust(request: AdjustmentRequest, leaseToken?: string): Command<AdjustmentView> {
  return {
    lane: 'backoffice',
    lines: request.lines,
    decide(books) {
      const { reason, reference, note } = request;
      const adjustment = new Adjustment(books, { id: books.newId(), reason, reference, note }, leaseToken);
      adjustment.prepare(request.lines);
      for (const [index, line] of request.lines.entries()) {
        const outcome = adjustment.apply(line, index);
        if (outcome instanceof Refusal) return outcome;
      }
      return adjustment.finish();
    },
  };
}

/** It mended the books, and no goods came or went. A sale's `found` units were on the shelf all along. */
export const isCorrection = ({ kind, reservationId }: Movement): boolean =>
  kind === 'counted' || (kind === 'adjusted' && reservationId !== null);

/** Applies lines one by one, then settles the items once. */
export class Adjustment {
  private readonly lines: AdjustedLine[] = [];
  private readonly balances = new Set<Balance>();

  constructor(
    private readonly books: Books,
    private readonly cause: Cause,
    private readonly leaseToken?: string,
    private readonly imported = false,
  ) {}

  /** Asks for all that the lines will need in a few round trips, in place of one or two for each. */
  prepare(lines: readonly AdjustmentLine[]): void {
    const { books } = this;
    gather([() => books.readLots(lines), () => readBatches(books, lines)], (read) => read());
    gather(lines, (line) => {
      const stock = books.stocks.get(line.sku);
      if (!stock || !('asOf' in line)) return;
      const lot = line.lot ? stock.lots.get(line.lot) : null;
      const balance =
        lot === undefined ? undefined : findBalance(books, stock, line.location ?? MAIN_LOCATION, lot);
      if (balance) this.movedSince(balance, line.asOf);
    });
  }

  /** A refused line leaves nothing behind, so a caller may go on without it. */
  apply(line: AdjustmentLine, index: number): AdjustedLine | Refusal {
    const { mark } = this.books.journal;
    const outcome = this.change(line, index);
    if (outcome instanceof Refusal) this.books.journal.rollBackTo(mark);
    else this.lines.push(outcome);
    return outcome;
  }

  finish(): AdjustmentView {
    const { books, cause, lines } = this;
    const changed = lines.filter((line) => line.delta !== 0);
    if (changed.length > 0) books.emit('stock.adjusted', { ...cause, lines: changed });
    for (const balance of this.balances) announceExpiry(books, books.stock(balance.sku), balance);
    settleAll(
      books,
      lines.map((line) => line.sku),
    );
    return { id: cause.id, lines };
  }

  private change(line: AdjustmentLine, index: number): AdjustedLine | Refusal {
    const { books } = this;
    const stock = stockToAdjust(books, line.sku, this.leaseToken);
    if (stock instanceof Refusal) return stock;
    const location = books.namedLocation(line.location ?? MAIN_LOCATION);
    if (location instanceof Refusal) return location;
    const known = 'delta' in line && line.delta < 0 ? namedLot(books, stock, line.lot) : null;
    if (known instanceof Refusal) return known;
    const lot = receivedLot(books, stock, line.lot, line.expiresOn);
    if (lot instanceof Refusal) return lot;
    const otherBatch = joinBatch(books, stock, lot, line.batch);
    if (otherBatch) return otherBatch;
    const balance = balanceFor(books, stock, location, lot);

    if ('asOf' in line && line.asOf < (balance.countedAt ?? -Infinity)) {
      return { ...placeOf(balance), delta: 0, onHand: balance.onHand, skipped: true };
    }
    const delta = this.deltaOf(stock, balance, line, index);
    if (delta instanceof Refusal) return delta;
    const refusal =
      delta > 0 ? refuseOverfill(stock, balance, delta) : refuseMassDisplacement(books, balance, -delta);
    if (refusal) return refusal;

    if ('setTo' in line) books.journal.update(balance, { countedAt: 'asOf' in line ? line.asOf : books.now });
    // A count that agrees leaves proof. An import is its own proof, or each would copy the catalogue to the ledger.
    if (delta !== 0 || ('setTo' in line && !this.imported))
      move(books, balance, 'setTo' in line ? 'counted' : 'adjusted', { onHand: delta }, null, this.cause);
    this.balances.add(balance);
    return { ...placeOf(balance), delta, onHand: balance.onHand };
  }

  private deltaOf(stock: Stock, balance: Balance, change: Change, index: number): number | Refusal {
    const { books } = this;
    const { onHand } = balance;
    if ('delta' in change) {
      if (onHand + change.delta >= 0) return change.delta;
      return insufficientAt(books, stock, {
        location: balance.location.code,
        lot: balance.lot?.code,
        requested: -change.delta,
        available: onHand,
        balances: [balance],
        takesAllocated: true,
      });
    }
    const stale = (why: string) =>
      new Refusal('stale_count', `The count of ${describe(balance)} ${why}; count again.`, {
        ...placeOf(balance),
        onHand,
      });
    if ('expected' in change) {
      const current = change.expected === null || change.expected === onHand;
      return current
        ? change.setTo - onHand
        : stale(`expected ${change.expected ?? ''} on hand, but there are ${onHand}`);
    }
    if (change.asOf > books.now) {
      return invalidField(
        `lines[${index}].asOf`,
        `must not be in the future; it is now ${instantOf(books.now)}`,
      );
    }
    const moved = this.movedSince(balance, change.asOf);
    if (change.setTo + moved >= 0) return change.setTo + moved - onHand;
    return stale(`is ${change.setTo}, but ${-moved} have left since it was taken`);
  }

  /** Goods that came or went after an instant. What other counts or orders corrected is not among them. */
  private movedSince(balance: Balance, asOf: number): number {
    const { books } = this;
    if ((balance.movedAt ?? -Infinity) <= asOf) return 0;
    const { sku, location } = placeOf(balance);
    let moved =
      balance.row === null
        ? 0
        : books.reader.get('movedSince', { sku, location, lot: balance.lot?.number ?? 0, asOf });
    if (balance.movedAt === books.now) {
      for (const it of books.movements)
        if (it.balance === balance && !isCorrection(it) && (it.occurredAt ?? Infinity) > asOf)
          moved += it.onHand;
    }
    return moved;
  }
}
