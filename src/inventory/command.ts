import { LIMITS } from '../limits.js';
import type { Books } from './books.js';
import { refuseChangeElsewhere } from './channels.js';
import { findIncoming } from './incoming.js';
import { lapse } from './overdue.js';
import { gather, MISSING } from './reader.js';
import type { Line } from './records.js';
import { Refusal } from '../refusal.js';
import { readLotsToSettle, settle, settleOrder } from './shortfall.js';
import type { Stock } from './stock.js';

/** One request to the rules. `decide` may be run several times, so it changes nothing but the books. */
export interface Command<Result> {
  /**
   * Commands of different lanes never share a batch, so a long count cannot delay a checkout.
   * In the read lane, what a command changes is discarded once it has answered.
   */
  lane: 'checkout' | 'backoffice' | 'read';
  /** The items named, with the units wanted of each. Kits' components are found from these. */
  lines: readonly (Pick<Line, 'sku'> & Partial<Line>)[];
  reservationIds?: readonly string[];
  /** A delivery or transfer, all of whose items it needs. */
  incomingId?: string;
  reference?: string | null;
  /** Leaves other holds' deadlines alone, so that one that cannot be freed fails only itself. */
  isolated?: true;
  /** Has a batch to itself, since it changes the names by which others would find their records. */
  alone?: true;
  /** The rows that it will touch, where its lines do not show that. */
  weight?: number;
  decide(books: Books): Result | Created<Result> | Refusal;
}

/** The result of a create-or-update that created. */
export class Created<Result> {
  constructor(readonly result: Result) {}
}

/** The real command, with its changes discarded. */
export const dryRun = <Result>(command: Command<Result>): Command<Result> => ({ ...command, lane: 'read' });

/** Every item that the command can read or change. */
export function stocksOf(books: Books, command: Command<unknown>): Stock[] {
  const stocks: Stock[] = [];
  for (const { sku } of command.lines) {
    const stock = books.findStock(sku);
    if (stock) stocks.push(stock);
    for (const part of stock?.item.components ?? []) stocks.push(books.stock(part.sku));
  }
  for (const id of command.reservationIds ?? []) {
    for (const sku of books.findReservation(id)?.skus ?? []) stocks.push(books.stock(sku));
  }
  const incoming = command.incomingId === undefined ? null : findIncoming(books, command.incomingId);
  for (const { sku } of incoming?.lines ?? []) stocks.push(books.stock(sku));
  return stocks;
}

/** Applies what time has done to an item, so that no answer depends on when a sweep last ran. */
function bringUpToDate(books: Books, stock: Stock): void {
  if (stock.current) return;
  readLotsToSettle(books, stock);
  lapse(books, stock, 'some');
  settle(books, stock);
  stock.current = true;
  books.journal.onUndo(() => (stock.current = false));
}

/** Decides one command. It throws `MISSING`, with the books unchanged, when it needs more data. */
export function decide<Result>(books: Books, command: Command<Result>, client: string, scope?: string) {
  let mark = books.journal.mark;
  try {
    const stocks = stocksOf(books, command);
    books.involved = stocks;
    books.room = LIMITS.ordersSettled;
    if (!command.isolated) {
      books.asSystem(() => {
        gather(stocks, (stock) => {
          bringUpToDate(books, stock);
        });
        if (!command.reservationIds || !stocks.some((it) => it.item.unsettled)) return;
        for (const id of command.reservationIds) {
          const reservation = books.findReservation(id);
          if (reservation) settleOrder(books, reservation);
        }
      });
    }
    mark = books.journal.mark;
    books.client = client;
    books.scope = scope;
    const firstMovement = books.movements.length;
    let outcome = command.decide(books);
    if (!(outcome instanceof Refusal)) outcome = refuseChangeElsewhere(books, firstMovement) ?? outcome;
    if (books.readOnly || (outcome instanceof Refusal && !outcome.binding)) books.journal.rollBackTo(mark);
    return outcome;
  } catch (error) {
    if (error === MISSING) books.journal.rollBackTo(mark);
    throw error;
  }
}
