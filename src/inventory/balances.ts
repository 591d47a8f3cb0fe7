import { LIMITS } from '../limits.js';
import type { Books } from './books.js';
import type { Balance, Cause, Counters, Location, Lot, MovementKind } from './records.js';
import { quoted, Refusal } from '../refusal.js';
import { readUntrackedAt } from './shelves.js';
import type { Stock } from './stock.js';

const EMPTY = { onHand: 0, held: 0, committed: 0, countedAt: null, movedAt: null };

export const lotCodeOf = (balance: Balance): string | null => balance.lot?.code ?? null;

export const placeOf = (balance: Balance) => ({
  sku: balance.sku,
  location: balance.location.code,
  lot: lotCodeOf(balance),
});

/** Balances are loaded in no particular order, which must never show in an answer. */
export const byLocation = (balances: readonly Balance[]): Balance[] =>
  balances.toSorted((a, b) => a.location.rank - b.location.rank);

export function describe(balance: Balance): string {
  const lot = balance.lot ? `lot ${quoted(balance.lot.code)} of ` : '';
  return `${lot}${quoted(balance.sku)} at ${quoted(balance.location.code)}`;
}

/** A lot must come from `findLot`, so that all its balances are known. */
export function findBalance(books: Books, stock: Stock, code: string, lot: Lot | null): Balance | undefined {
  const location = books.locations.get(code);
  if (location && !lot && !stock.tracked) readUntrackedAt(books, stock, location);
  return stock.balanceAt(code, lot);
}

/** An empty one if there is none yet. */
export function balanceFor(books: Books, stock: Stock, location: Location, lot: Lot | null): Balance {
  const known = findBalance(books, stock, location.code, lot);
  if (known) return known;
  const balance: Balance = {
    kind: 'balance',
    row: null,
    sku: stock.sku,
    location,
    lot,
    ...EMPTY,
    stored: EMPTY,
    allocations: [],
  };
  books.journal.append(stock.balances, balance);
  if (lot) books.journal.append(lot.balances, balance);
  stock.sorted = false;
  return balance;
}

/** The only way that a balance's counters change, so the ledger always adds up to them. */
export function move(
  books: Books,
  balance: Balance,
  kind: MovementKind,
  { onHand = 0, held = 0, committed = 0 }: Partial<Counters>,
  reservationId: string | null,
  cause: Cause | null = null,
  occurredAt?: number,
): void {
  books.journal.update(balance, {
    onHand: balance.onHand + onHand,
    held: balance.held + held,
    committed: balance.committed + committed,
    movedAt: onHand !== 0 && kind !== 'counted' ? books.now : balance.movedAt,
  });
  const { client } = books;
  books.journal.append(books.movements, {
    kind,
    balance,
    onHand,
    held,
    committed,
    client,
    reservationId,
    cause,
    occurredAt,
  });
}

export function refuseOverfill(stock: Stock, balance: Balance, added: number): Refusal | null {
  if (balance.onHand + added > LIMITS.onHand) {
    return new Refusal('quantity_exceeded', `${describe(balance)} would pass ${LIMITS.onHand} units.`);
  }
  if (stock.item.tracking !== 'serial' || !balance.lot) return null;
  if (balance.lot.balances.reduce((sum, it) => sum + it.onHand, added) <= 1) return null;
  return new Refusal(
    'quantity_exceeded',
    `Serial number ${quoted(balance.lot.code)} of ${quoted(stock.sku)} is one unit; this would put more in stock.`,
    placeOf(balance),
  );
}
