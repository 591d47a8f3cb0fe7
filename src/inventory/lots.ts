import type { Books } from './books.js';
import { dateOf, dayOf } from '../dates.js';
import { refuseLeased } from './lease.js';
import { isUsableName, lookAlikeKey, UNUSABLE_NAME } from './look-alike.js';
import type { Lot } from './records.js';
import { quoted, Refusal } from '../refusal.js';
import type { Stock } from './stock.js';

/** An item that has stock of its own. */
export function stockedItem(books: Books, sku: string): Stock | Refusal {
  const stock = books.namedStock(sku);
  if (stock instanceof Refusal) return stock;
  if (stock.item.components) {
    return new Refusal(
      'invalid_state',
      `${quoted(sku)} is a kit and has no stock of its own; name its components.`,
    );
  }
  return stock;
}

/** One whose stock the sender may change now. */
export function stockToAdjust(books: Books, sku: string, leaseToken: string | undefined): Stock | Refusal {
  const stock = stockedItem(books, sku);
  return stock instanceof Refusal ? stock : (refuseLeased(books, stock.item, leaseToken) ?? stock);
}

export const lotRequired = ({ sku, item }: Stock): Refusal =>
  new Refusal(
    'lot_required',
    `${quoted(sku)} is tracked by ${item.tracking === 'serial' ? 'serial number' : 'lot'}; name it in "lot".`,
    { sku },
  );

export const notTracked = ({ sku }: Stock): Refusal =>
  new Refusal('lot_mismatch', `${quoted(sku)} is not tracked by lot, so it takes no lot or expiry date.`, {
    sku,
  });

/** The lot that a line names: one that exists for a tracked item, and none for any other. */
export function namedLot(books: Books, stock: Stock, code: string | null | undefined): Lot | null | Refusal {
  if (!stock.tracked) return code ? notTracked(stock) : null;
  if (!code) return lotRequired(stock);
  return (
    books.findLot(stock, code) ??
    new Refusal('unknown_lot', `${quoted(stock.sku)} has no lot ${quoted(code)}.`, {
      sku: stock.sku,
      lot: code,
    })
  );
}

/** As `namedLot`, but a new lot is made, and a known one must agree with the date given. */
export function receivedLot(
  books: Books,
  stock: Stock,
  code: string | null | undefined,
  date: string | null | undefined,
): Lot | null | Refusal {
  const { sku } = stock;
  if (!stock.tracked) return code || date ? notTracked(stock) : null;
  if (!code) return lotRequired(stock);
  const expiresOn = typeof date === 'string' ? dayOf(date) : date;
  const known = books.findLot(stock, code);
  if (known) return (expiresOn === undefined ? null : refuseOtherDate(known, expiresOn)) ?? known;
  const alike = refuseLookAlike(books, stock, code);
  if (alike) return alike;
  if (expiresOn === undefined) {
    const detail = `Lot ${quoted(code)} of ${quoted(sku)} is new and needs "expiresOn": a date, or null if it has none.`;
    return new Refusal('lot_required', detail, { sku, lot: code });
  }
  return addLot(books, stock, code, expiresOn);
}

/** A twin would be on sale while the lot that was meant is recalled. */
function refuseLookAlike(books: Books, stock: Stock, code: string): Refusal | null {
  const known =
    books.storedLotsLike(stock, code).toSorted((a, b) => a.number - b.number)[0] ??
    stock.newLots.get(lookAlikeKey(code));
  if (!known) return null;
  const { sku } = stock;
  const which = `${known.status === 'active' ? '' : `${known.status} `}lot ${quoted(known.code)}`;
  const detail = `Lot ${quoted(code)} of ${quoted(sku)} is new, but looks like its ${which}. Use that code, or if it is another lot, make it first.`;
  return new Refusal('lot_mismatch', detail, { sku, lot: code, knownLot: known.code });
}

export function refuseOtherDate({ sku, code, expiresOn }: Lot, given: number | null): Refusal | null {
  if (given === expiresOn) return null;
  const recorded = dateOf(expiresOn);
  const detail = `Lot ${quoted(code)} of ${quoted(sku)} is recorded with expiry ${recorded ?? 'none'}, not ${dateOf(given) ?? 'none'}.`;
  return new Refusal('lot_mismatch', detail, { sku, lot: code, expiresOn: recorded });
}

export function refuseLotCode(sku: string, code: string): Refusal | null {
  if (isUsableName(code)) return null;
  return new Refusal('lot_mismatch', `${quoted(code)} cannot be a lot: it ${UNUSABLE_NAME}.`, {
    sku,
    lot: code,
  });
}

/** The code must be free. */
export function addLot(books: Books, stock: Stock, code: string, expiresOn: number | null): Lot | Refusal {
  const { sku, item } = stock;
  const refusal = refuseLotCode(sku, code);
  if (refusal) return refusal;
  books.journal.update(item, { lotCount: item.lotCount + 1 });
  const lot: Lot = {
    kind: 'lot',
    row: null,
    sku,
    code,
    number: item.lotCount,
    merged: false,
    batch: null,
    expiresOn,
    status: 'active',
    ownStatus: null,
    note: null,
    notice: null,
    stored: { status: 'active', expiresOn },
    balances: [],
  };
  books.journal.put(stock.lots, code, lot);
  const key = lookAlikeKey(code);
  if (!stock.newLots.has(key)) books.journal.put(stock.newLots, key, lot);
  books.journal.touch(lot);
  return lot;
}
