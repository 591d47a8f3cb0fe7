import { quoted, Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { lookAlikeKey } from './look-alike.js';
import { refuseLotCode } from './lots.js';
import { gather } from './reader.js';
import type { Lot, LotStatus, SerialBatch } from './records.js';
import type { Stock } from './stock.js';

export const ownStatusOf = (lot: Lot): LotStatus => lot.ownStatus ?? lot.status;

export function findBatch({ reader }: Books, stock: Stock, code: string): SerialBatch | undefined {
  if (stock.item.row !== null)
    reader.get('serialBatches', { sku: stock.sku, lookAlikeKey: lookAlikeKey(code) });
  return stock.batches.get(code);
}

/** Asks for all the batches that a request names at once. */
export function readBatches(books: Books, lines: readonly { sku: string; batch?: string | null }[]): void {
  gather(lines, ({ sku, batch }) => {
    const stock = batch && books.stocks.get(sku);
    if (stock) findBatch(books, stock, batch);
  });
}

/** The batch, which is made if it is new. A twin would be on sale while the batch that was meant is recalled. */
export function batchFor(
  books: Books,
  stock: Stock,
  code: string,
  isDistinct = false,
): SerialBatch | Refusal {
  const { sku } = stock;
  if (stock.item.tracking !== 'serial')
    return new Refusal('lot_mismatch', `${quoted(sku)} has no serial numbers, so it has no batches.`, {
      sku,
    });
  const known = findBatch(books, stock, code);
  if (known) return known;
  const key = lookAlikeKey(code);
  const twin = isDistinct ? undefined : stock.batches.values().find((it) => lookAlikeKey(it.code) === key);
  if (twin) {
    const which = `${twin.status === 'active' ? '' : `${twin.status} `}batch ${quoted(twin.code)}`;
    const detail = `Batch ${quoted(code)} of ${quoted(sku)} is new, but looks like its ${which}. Use that code, or if it is another batch, make it first.`;
    return new Refusal('lot_mismatch', detail, { sku, batch: code, knownBatch: twin.code });
  }
  const refusal = refuseLotCode(sku, code);
  if (refusal) return refusal;
  const batch: SerialBatch = {
    kind: 'serialBatch',
    row: null,
    sku,
    code,
    status: 'active',
    note: null,
    storedStatus: 'active',
  };
  books.journal.put(stock.batches, code, batch);
  books.journal.touch(batch);
  return batch;
}
