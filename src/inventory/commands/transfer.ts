import { insufficientAt } from '../shortages.js';
import { announceExpiry } from '../announce.js';
import { balanceFor, move, placeOf, refuseOverfill } from '../balances.js';
import type { Books } from '../books.js';
import type { Command } from '../command.js';
import { namedLot, stockToAdjust } from '../lots.js';
import { requireNoOverdue } from '../overdue.js';
import type { Balance, Cause, Line, Location } from '../records.js';
import { invalidField, Refusal } from '../../refusal.js';
import { relocate } from '../relocation.js';
import { canKeep, freeOf, mayUse } from '../sellable.js';
import { settleAll } from '../shortfall.js';
import type { Stock } from '../stock.js';
import { refuseMassDisplacement } from '../stranded.js';
import type { AdjustedLine } from './adjust.js';

export interface TransferRequest {
  from: string;
  to: string;
  reference?: string | null;
  note?: string | null;
  moveOrders?: boolean;
  lines: (Line & { lot?: string | null })[];
}

export interface TransferView {
  id: string;
  from: string;
  to: string;
  lines: (Line & { lot: string | null })[];
}

export function transfer(request: TransferRequest, leaseToken?: string): Command<TransferView> {
  return {
    lane: 'backoffice',
    lines: request.lines,
    decide(books) {
      const [from, to] = [books.namedLocation(request.from), books.namedLocation(request.to)];
      if (from instanceof Refusal) return from;
      if (to instanceof Refusal) return to;
      if (from === to) return invalidField('to', 'must differ from "from"');
      books.readLots(request.lines);

      const cause = { id: books.newId(), reference: request.reference, note: request.note };
      const lines = request.lines.map(({ sku, lot = null, quantity }) => ({ sku, lot, quantity }));
      const moves = lines.map((line) => ({ ...line, from, to }));
      const options = { leaseToken, moveOrders: request.moveOrders ?? false };
      return moveStock(books, moves, cause, options) ?? { id: cause.id, from: from.code, to: to.code, lines };
    },
  };
}

export interface Move extends Line {
  lot?: string | null;
  from: Location;
  to: Location;
}

interface MoveOptions {
  leaseToken: string | undefined;
  /** Left out where the request has no such field. */
  moveOrders?: boolean;
}

export function moveStock(
  books: Books,
  moves: Move[],
  cause: Cause,
  { leaseToken, moveOrders }: MoveOptions,
): Refusal | null {
  const changes: AdjustedLine[] = [];
  for (const { sku, lot: code, quantity, from, to } of moves) {
    const stock = stockToAdjust(books, sku, leaseToken);
    if (stock instanceof Refusal) return stock;
    const lot = namedLot(books, stock, code);
    if (lot instanceof Refusal) return lot;
    const [source, target] = [balanceFor(books, stock, from, lot), balanceFor(books, stock, to, lot)];
    const refusal =
      refuseShort(books, stock, source, quantity, moveOrders) ??
      refuseMassDisplacement(books, source, quantity);
    if (refusal) return refusal;
    for (const [balance, delta] of [[source, -quantity] as const, [target, quantity] as const]) {
      const overfill = refuseOverfill(stock, balance, delta);
      if (overfill) return overfill;
      move(books, balance, 'transferred', { onHand: delta }, null, cause);
      changes.push({ ...placeOf(balance), delta, onHand: balance.onHand });
    }
    takeOrdersAlong(books, source, target);
    announceExpiry(books, stock, target);
  }
  books.emit('stock.adjusted', { ...cause, reason: 'transferred', lines: changes });
  settleAll(
    books,
    moves.map((it) => it.sku),
  );
  return null;
}

function refuseShort(
  books: Books,
  stock: Stock,
  source: Balance,
  requested: number,
  moveOrders: boolean | undefined,
): Refusal | null {
  const available = moveOrders ? source.onHand : freeOf(source);
  if (available >= requested) return null;
  requireNoOverdue(books, stock);
  const { code, detail, facts } = insufficientAt(books, stock, {
    location: source.location.code,
    lot: source.lot?.code,
    requested,
    available,
    balances: [source],
    ...(moveOrders && { takesAllocated: true }),
  });
  const remedy =
    moveOrders === false && source.onHand >= requested
      ? ' To move units that orders hold, send "moveOrders": true.'
      : '';
  return new Refusal(code, detail + remedy, facts);
}

function takeOrdersAlong(books: Books, source: Balance, target: Balance): void {
  relocate(
    books,
    source,
    ({ order }, units, take) => {
      if (mayUse(order, target.location)) take(target, units);
    },
    () => canKeep(target),
  );
}
