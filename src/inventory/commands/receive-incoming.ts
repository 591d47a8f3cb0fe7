import { quoted, Refusal } from '../../refusal.js';
import type { Books } from '../books.js';
import { dueOf } from '../due.js';
import { addReceived, causeOf, finishReceipt, refuseUnlessOpen, stillDue } from '../incoming.js';
import { namedLot, receivedLot, stockedItem } from '../lots.js';
import { reviewPresale } from '../presale.js';
import { gather } from '../reader.js';
import type { Incoming, IncomingLine, Location } from '../records.js';
import { whyUnsellable } from '../sellable.js';
import { Adjustment, type AdjustmentLine } from './adjust.js';
import { joinBatch } from './edit-lot.js';
import { onIncoming } from './on-incoming.js';
import { type Move, moveStock } from './transfer.js';

export type ReceiptLine = Extract<AdjustmentLine, { delta: number }>;

const keyOf = ({ sku, lot }: { sku: string; lot?: string | null }): string => `${sku}\n${lot ?? ''}`;

/** Without `request`, all that is due has come. */
export function receiveIncoming(id: string, request?: ReceiptLine[], leaseToken?: string) {
  return onIncoming(id, request ?? [], (books, incoming) => {
    const closed = refuseUnlessOpen(incoming, 'received');
    if (closed) return closed;
    const { from, to } = incoming;
    if (!books.mayName(to)) return books.notTheirs(to.code);
    const given: ReceiptLine[] =
      request ?? stillDue(incoming).map(({ quantity, ...line }) => ({ ...line, delta: quantity }));
    const lines = given.map((line) => ({ ...line, location: line.location ?? to.code }));
    books.readLots(lines);

    const moves = from && movesOf(books, lines);
    if (moves instanceof Refusal) return moves;
    const refusal =
      tickOff(books, incoming, lines) ??
      (moves
        ? moveStock(books, moves, causeOf(incoming), { leaseToken })
        : bookIn(books, incoming, lines, leaseToken));
    if (refusal) return refusal;
    const arrived = lines.map(({ sku, lot = null, delta }) => ({ sku, lot, quantity: delta }));
    finishReceipt(books, incoming, arrived);
    if (incoming.presell) reviewPresales(books, incoming, lines);
    return null;
  });
}

function movesOf(books: Books, lines: (ReceiptLine & { location: string })[]): Move[] | Refusal {
  const moves: Move[] = [];
  for (const { sku, lot, batch, expiresOn, location, delta } of lines) {
    const stock = stockedItem(books, sku);
    if (stock instanceof Refusal) return stock;
    const to = books.namedLocation(location);
    if (to instanceof Refusal) return to;
    const known = namedLot(books, stock, lot);
    const checked = known instanceof Refusal ? known : receivedLot(books, stock, lot, expiresOn);
    if (checked instanceof Refusal) return checked;
    const otherBatch = joinBatch(books, stock, checked, batch);
    if (otherBatch) return otherBatch;
    moves.push({ sku, lot, quantity: delta, from: books.transit, to });
  }
  return moves;
}

function bookIn(books: Books, incoming: Incoming, lines: ReceiptLine[], leaseToken?: string): Refusal | null {
  const adjustment = new Adjustment(books, { ...causeOf(incoming), reason: 'received' }, leaseToken);
  for (const [index, line] of lines.entries()) {
    const outcome = adjustment.apply(line, index);
    if (outcome instanceof Refusal) return outcome;
  }
  adjustment.finish();
  return null;
}

/** Counts `units` against the last of the lines that still has any due. Returns how many were not due. */
function fill(books: Books, lines: IncomingLine[] | undefined, units: number): number {
  let left = units;
  while (left > 0 && lines?.length) {
    const line = lines.at(-1)!;
    const quantity = Math.min(left, dueOf(line));
    if (quantity > 0) addReceived(books, line, quantity);
    left -= quantity;
    if (dueOf(line) === 0) lines.pop();
  }
  return left;
}

/** Units count against the line of their own lot. A supplier may send another lot, and more than was ordered. */
function tickOff(books: Books, incoming: Incoming, receipt: ReceiptLine[]): Refusal | null {
  const lines = incoming.lines.toReversed();
  const exact = new Map(lines.map((line) => [keyOf(line), line]));
  const first = new Map(lines.map((line) => [line.sku, line]));
  const byLot = Map.groupBy(lines, keyOf);
  const bySku = Map.groupBy(
    lines.toSorted((a, b) => Number(a.lot === null) - Number(b.lot === null)),
    (line) => line.sku,
  );
  const others = receipt.map((line) => fill(books, byLot.get(keyOf(line)), line.delta));
  for (const [index, line] of receipt.entries()) {
    const { sku, lot, delta } = line;
    const other = others[index]!;
    if (other === 0) continue;
    const stock = stockedItem(books, sku);
    if (stock instanceof Refusal) return stock;
    if (incoming.from) {
      const what = `${lot ? `lot ${quoted(lot)} of ` : ''}${quoted(sku)}`;
      const detail = `The transfer has ${delta - other} of ${what} still in transit, not ${delta}.`;
      return new Refusal('quantity_exceeded', detail, { sku, lot, requested: delta, due: delta - other });
    }
    if (!first.has(sku)) {
      const detail = `${quoted(sku)} is not on this delivery; if it has come too, receive it by an adjustment.`;
      return new Refusal('quantity_exceeded', detail, { sku, requested: delta, due: 0 });
    }
    const extra = fill(books, bySku.get(sku), other);
    if (extra > 0) addReceived(books, exact.get(keyOf(line)) ?? first.get(sku)!, extra);
  }
  return null;
}

/** Not after each box, since a review reads all who wait: once an item is complete, or its units cannot be sold. */
function reviewPresales(books: Books, incoming: Incoming, lines: (ReceiptLine & { location: string })[]) {
  const awaited = new Set(stillDue(incoming).map((line) => line.sku));
  const isLost = (sku: string, code: string | null | undefined, location: Location | undefined) => {
    const stock = books.stock(sku);
    const lot = code ? books.findLot(stock, code) : null;
    return location !== incoming.to || whyUnsellable({ location, lot }, stock.item.minShelfLifeDays) !== null;
  };
  const doubtful = lines.filter(
    ({ sku, lot, location }) => !awaited.has(sku) || isLost(sku, lot, books.locations.get(location)),
  );
  gather(new Set(doubtful.map((line) => line.sku)), (sku) => {
    reviewPresale(books, books.stock(sku));
  });
}
