import type { Books } from '../../inventory/books.js';
import type { Reservation, StoredRecord } from '../../inventory/records.js';
import type { Remembered } from '../idempotency.js';
import { compactTableOf, compactValuesOf } from './arrays.js';
import * as parts from './parts.js';
import { type Query, type Statement, statement } from '../../platform/database/statement.js';

type Share = [part: parts.Part<never>, records: readonly unknown[]];
type Changes = { [R in StoredRecord as R['kind']]: { fresh: R[]; stored: R[] } };

const share = <T>(part: parts.Part<T>, records: readonly T[]): Share => [part, records];

/** Two batches that insert the same unique values in opposite orders would deadlock. */
function sortedBy<T>(records: T[], keyOf: (record: T) => string): T[] {
  return records.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b))));
}

const hasEnded = ({ status }: Reservation): boolean => status === 'released' || status === 'expired';

/** In the order in which they run: a reference is freed before it is taken, and the event counter is locked last. */
function sharesOf(books: Books, remembered: Remembered[]): Share[] {
  const none = () => ({ fresh: [], stored: [] });
  const changes: Changes = {
    item: none(),
    lot: none(),
    balance: none(),
    reservation: none(),
    claim: none(),
    allocation: none(),
  };
  for (const record of books.journal.changed()) {
    (changes[record.kind][record.row === null ? 'fresh' : 'stored'] as StoredRecord[]).push(record);
  }
  const { item, lot, balance, reservation, claim, allocation } = changes;
  return [
    share(parts.ITEMS, item.stored),
    share(
      parts.NEW_ITEMS,
      sortedBy(item.fresh, (it) => it.sku),
    ),
    share(parts.LOTS, lot.stored),
    share(parts.NEW_LOTS, lot.fresh),
    share(parts.BALANCES, balance.stored),
    share(parts.NEW_BALANCES, balance.fresh),
    share(
      parts.RESERVATIONS,
      reservation.stored.sort((a, b) => Number(hasEnded(b)) - Number(hasEnded(a))),
    ),
    share(
      parts.NEW_RESERVATIONS,
      sortedBy(reservation.fresh, (it) => it.reference ?? ''),
    ),
    share(parts.ALLOCATIONS, allocation.stored),
    share(parts.NEW_ALLOCATIONS, allocation.fresh),
    share(parts.CLAIMS, claim.stored),
    share(parts.NEW_CLAIMS, claim.fresh),
    share(parts.MOVEMENTS, books.movements),
    share(
      parts.IDEMPOTENCY,
      sortedBy(remembered, (it) => it.key),
    ),
    share(parts.EVENTS, books.events),
  ];
}

/**
 * Counting each part's rows in turn fixes the order in which they run, and fails the whole statement
 * if an update did not find a row where it was read. $1 is the clock; each part's first parameter is its size.
 */
function compose(shares: Share[]): Statement {
  const [steps, checks]: [string[], string[]] = [[], []];
  let position = 2;
  for (const [index, [part]] of shares.entries()) {
    const size = `$${position++}::bigint`;
    if (part === parts.EVENTS) {
      steps.push(`counter AS (UPDATE stockhold.event_counter SET last_id = last_id + ${size}
        WHERE singleton RETURNING last_id - ${size} AS base)`);
    }
    const columns = part.columns.map(([name, type]): [string, typeof type] => [name, type]);
    steps.push(`step${index} AS (${part.sql(compactTableOf(columns, position))} RETURNING 1)`);
    checks.push(
      `CASE WHEN (SELECT count(*) FROM step${index}) = ${size} THEN 0 ELSE stockhold.lost_row() END`,
    );
    position += 2 * columns.length;
  }
  // Gives $1 its type even when no part uses it.
  return statement(`WITH clock AS (SELECT $1::float8), ${steps.join(',\n')}\nSELECT ${checks.join(' + ')}`);
}

/** One for each combination of parts, so that a checkout pays for no table that it does not write. */
const statements = new Map<number, Statement>();

function queryOf(now: number, shares: Share[], shape: number): Query {
  const values: Query[1] = [String(now)];
  for (const [{ columns }, records] of shares) {
    const table = compactValuesOf(columns.map(([, type, of]) => [type, (records as never[]).map(of)]));
    values.push(String(records.length), ...table);
  }
  if (!statements.has(shape)) statements.set(shape, compose(shares));
  return [statements.get(shape)!, values];
}

/** Enough for PostgreSQL to be getting on with while the next statement is encoded. */
const STATEMENT_ROWS = 200;

/** Everything that a batch decided, as statements to be made when they are sent: one for a small batch. */
export function writesOf(books: Books, remembered: Remembered[]): (() => Query)[] {
  const groups: { shares: Share[]; shape: number; rows: number }[] = [];
  for (const [index, [part, records]] of sharesOf(books, remembered).entries()) {
    if (records.length === 0) continue;
    if ((groups.at(-1)?.rows ?? Infinity) >= STATEMENT_ROWS) groups.push({ shares: [], shape: 0, rows: 0 });
    const group = groups.at(-1)!;
    group.shares.push([part, records]);
    group.shape |= 1 << index;
    group.rows += records.length;
  }
  return groups.map((group) => () => queryOf(books.now, group.shares, group.shape));
}
