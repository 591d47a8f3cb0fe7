import { dateOf, instantOf } from '../dates.js';
import { quoted, Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { dueLines, dueOf } from './due.js';
import { gather } from './reader.js';
import type { Cause, EventType, Incoming, IncomingLine, Line, Lot } from './records.js';
import type { Stock } from './stock.js';

export type LotLine = Line & { lot: string | null };
export type IncomingView = ReturnType<typeof incomingView>;

type Header = Omit<Incoming, 'kind' | 'row' | 'lines' | 'from' | 'to'> & {
  from: { code: string } | null;
  to: { code: string };
};

const headerView = (incoming: Header) => ({
  id: incoming.id,
  status: incoming.status,
  from: incoming.from?.code ?? null,
  to: incoming.to.code,
  expectedOn: dateOf(incoming.expectedOn)!,
  reference: incoming.reference,
  presell: incoming.presell,
  lost: incoming.lost,
  client: incoming.client,
  createdAt: instantOf(incoming.createdAt),
});

export type IncomingFacts = Header & { lines: (LotLine & { received: number })[] };

export const incomingView = (incoming: IncomingFacts) => ({
  ...headerView(incoming),
  lines: incoming.lines.map(({ sku, lot, quantity, received }) => ({
    sku,
    lot: lot ?? undefined,
    quantity,
    received,
  })),
});

export const noSuchIncoming = (id: string): Refusal =>
  new Refusal('not_found', `No delivery or transfer has the id ${id}.`);

/** With all its lines. Holding the locks of all their items is the right to change it. */
export function findIncoming(books: Books, id: string): Incoming | null {
  const made = books.incoming.get(id);
  if (made) return made;
  const { incoming, unlocked } = books.reader.get('incoming', { id });
  gather(unlocked, (sku) => books.reader.lock('skus', sku));
  return incoming;
}

export function refuseUnlessOpen({ status, from }: Incoming, action: string): Refusal | null {
  if (status === 'open') return null;
  const detail = `The ${from ? 'transfer' : 'delivery'} is ${status}; only an open one can be ${action}.`;
  return new Refusal('invalid_state', detail, { incomingStatus: status });
}

export const causeOf = ({ id, reference }: Incoming): Cause => ({ id, reference });

export const stillDue = ({ lines }: Incoming): LotLine[] =>
  lines.filter((it) => dueOf(it) > 0).map((it) => ({ sku: it.sku, lot: it.lot, quantity: dueOf(it) }));

/** `lines` are the units that the event is about. */
export function announceIncoming(books: Books, type: EventType, incoming: Incoming, lines: LotLine[]): void {
  books.emit(type, { ...headerView(incoming), lines });
}

export function addDue(books: Books, sku: string, units: number): void {
  const { item } = books.stock(sku);
  books.journal.update(item, { incoming: item.incoming + units });
}

export function addReceived(books: Books, line: IncomingLine, units: number): void {
  addDue(books, line.sku, -Math.min(units, dueOf(line)));
  books.journal.update(line, { received: line.received + units });
}

export function finishReceipt(books: Books, incoming: Incoming, lines: LotLine[]): void {
  if (incoming.lines.every((line) => dueOf(line) === 0))
    books.journal.update(incoming, { status: 'received' });
  announceIncoming(books, 'incoming.received', incoming, lines);
}

/** A serial number that was booked in transit has turned up in a sale, so its transfer waits for it no longer. */
export function receiveSold(books: Books, stock: Stock, { code: lot }: Lot): void {
  const line = dueLines(books, stock).find((it) => it.lot === lot && it.incoming.from);
  if (!line) throw new Error(`${quoted(lot)} is in transit, but on no transfer; run "stockhold audit"`);
  const incoming = findIncoming(books, line.incoming.id)!;
  addReceived(books, line, 1);
  finishReceipt(books, incoming, [{ sku: stock.sku, lot, quantity: 1 }]);
}

/** Lines name their lot by its code, so they follow it to a new one. */
export function renameIncomingLot(books: Books, stock: Stock, code: string, to: string): void {
  books.reader.get('linesOfLot', { sku: stock.sku, lot: code });
  for (const line of stock.incomingLines) if (line.lot === code) books.journal.update(line, { lot: to });
}
