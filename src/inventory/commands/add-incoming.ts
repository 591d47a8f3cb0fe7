import { dayOf } from '../../dates.js';
import { LIMITS } from '../../limits.js';
import { invalidField, quoted, Refusal } from '../../refusal.js';
import type { Books } from '../books.js';
import type { Command } from '../command.js';
import {
  addDue,
  announceIncoming,
  causeOf,
  incomingView,
  type IncomingView,
  type LotLine,
} from '../incoming.js';
import { notTracked, refuseLotCode, stockedItem } from '../lots.js';
import { type Incoming, type IncomingLine, type Line, MAIN_LOCATION } from '../records.js';
import { moveStock } from './transfer.js';

export interface IncomingRequest {
  to?: string;
  from?: string | null;
  expectedOn: string;
  reference?: string | null;
  presell?: boolean;
  lines: (Line & { lot?: string | null })[];
}

/** One line for each SKU and lot, in order of first appearance. */
function mergedByLot(request: IncomingRequest['lines']): LotLine[] {
  const lines = new Map<string, LotLine>();
  for (const { sku, lot = null, quantity } of request)
    lines.getOrInsert(`${sku}\n${lot ?? ''}`, { sku, lot, quantity: 0 }).quantity += quantity;
  return [...lines.values()];
}

function refuseLine(books: Books, { sku, lot, quantity }: LotLine): Refusal | null {
  const stock = stockedItem(books, sku);
  if (stock instanceof Refusal) return stock;
  const tooMany = (detail: string) => new Refusal('quantity_exceeded', detail, { sku });
  if (quantity > LIMITS.quantity)
    return tooMany(`The lines of ${quoted(sku)} add up to more than ${LIMITS.quantity}.`);
  if (stock.item.incoming + quantity > LIMITS.onHand)
    return tooMany(`${quoted(sku)} would have more than ${LIMITS.onHand} units due.`);
  if (lot === null) return null;
  if (!stock.tracked) return notTracked(stock);
  if (stock.item.tracking === 'serial' && quantity > 1)
    return tooMany(`Serial number ${quoted(lot)} of ${quoted(sku)} is one unit, not ${quantity}.`);
  return refuseLotCode(sku, lot);
}

function addLine(books: Books, incoming: Incoming, { sku, lot, quantity }: LotLine): void {
  const stock = books.stock(sku);
  const line: IncomingLine = {
    kind: 'line',
    row: null,
    incoming,
    position: incoming.lines.length,
    sku,
    lot,
    storedLot: lot === null ? null : books.findLot(stock, lot),
    quantity,
    received: 0,
  };
  books.journal.append(incoming.lines, line);
  books.journal.append(stock.incomingLines, line);
  books.journal.touch(line);
  addDue(books, sku, quantity);
}

/** A supplier's delivery or, with `from`, a transfer whose units leave now. */
export function addIncoming(request: IncomingRequest, leaseToken?: string): Command<IncomingView> {
  const lines = mergedByLot(request.lines);
  return {
    lane: 'backoffice',
    lines: lines.map(({ sku }) => ({ sku })),
    decide(books) {
      const to = books.namedLocation(request.to ?? MAIN_LOCATION);
      if (to instanceof Refusal) return to;
      const from = request.from ? books.namedLocation(request.from) : null;
      if (from instanceof Refusal) return from;
      if (from === to) return invalidField('to', 'must differ from "from"');
      books.readLots(lines);

      const incoming: Incoming = {
        kind: 'incoming',
        row: null,
        id: books.newId(),
        client: books.client,
        createdAt: books.now,
        status: 'open',
        from,
        to,
        expectedOn: dayOf(request.expectedOn),
        reference: request.reference ?? null,
        presell: request.presell ?? false,
        lost: false,
        lines: [],
      };
      books.journal.put(books.incoming, incoming.id, incoming);
      books.journal.touch(incoming);
      for (const line of lines) {
        const refusal = refuseLine(books, line);
        if (refusal) return refusal;
        addLine(books, incoming, line);
      }
      announceIncoming(books, 'incoming.created', incoming, lines);
      const moves = from && lines.map((line) => ({ ...line, from, to: books.transit }));
      return (moves && moveStock(books, moves, causeOf(incoming), { leaseToken })) ?? incomingView(incoming);
    },
  };
}
