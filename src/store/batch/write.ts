import type { Item, Reservation, SerialBatch, StoredRecord } from '../../inventory/records.js';
import type { Remembered } from '../idempotency.js';
import { totalChangesOf } from '../lot-totals.js';
import { compactTableOf, compactValuesOf } from './arrays.js';
import type { Transaction } from '../../platform/database/transaction.js';
import type { Loaded } from './load.js';
import type { Part } from './part.js';
import * as parts from './parts.js';
import { RowContext } from './row-context.js';
import { rowOf } from './row-locks.js';
import { restampings } from './serial-batches.js';
import {
  IMPATIENT_LOCKS,
  isLockTimeout,
  LOCK_TIMEOUT,
  PATIENT_LOCKS,
} from '../../platform/database/begin.js';
import { IGNORE, type Query, type Statement, statement } from '../../platform/database/statement.js';

type Share = [part: Part<never>, records: readonly unknown[]];
type Changes = { [R in StoredRecord as R['kind']]: { fresh: R[]; stored: R[] } };

/** A write gave up waiting for a lock, which may be on one of these rows. */
export class WriteBlocked extends Error {
  readonly code = LOCK_TIMEOUT;
  readonly rows: string[];

  constructor(changed: Set<StoredRecord>) {
    super('a write gave up waiting for a lock');
    this.rows = [...changed].filter((record) => record.row !== null).map(rowOf);
  }
}

const share = <T>(part: Part<T>, records: readonly T[]): Share => [part, records];

/** Two batches that insert the same unique values in opposite orders would deadlock. */
function sortedBy<T>(records: T[], keyOf: (record: T) => string): T[] {
  return records.sort((a, b) => (keyOf(a) < keyOf(b) ? -1 : Number(keyOf(a) > keyOf(b))));
}

const hasEnded = ({ status }: Reservation): boolean => status === 'released' || status === 'expired';

/** In the order in which they run: a reference is freed before it is taken, and the event counter is locked last. */
function sharesOf({ books, causeIds }: RowContext, remembered: Remembered[]): Share[] {
  const none = () => ({ fresh: [], stored: [] });
  const changes: Changes = {
    item: none(),
    lot: none(),
    serialBatch: none(),
    balance: none(),
    reservation: none(),
    claim: none(),
    allocation: none(),
    incoming: none(),
    line: none(),
  };
  for (const record of books.journal.changed()) {
    (changes[record.kind][record.row === null ? 'fresh' : 'stored'] as StoredRecord[]).push(record);
  }
  const { item, lot, serialBatch, balance, reservation, claim, allocation, incoming, line } = changes;
  return [
    share(parts.ITEMS, item.stored),
    share(
      parts.NEW_ITEMS,
      sortedBy(item.fresh, (it) => it.sku),
    ),
    share(parts.LOTS, lot.stored),
    share(parts.NEW_LOTS, lot.fresh),
    share(parts.SERIAL_BATCHES, serialBatch.stored),
    share(parts.NEW_SERIAL_BATCHES, serialBatch.fresh),
    share(parts.BALANCES, balance.stored),
    share(parts.NEW_BALANCES, balance.fresh),
    share(parts.LOT_TOTALS, totalChangesOf([...balance.stored, ...balance.fresh])),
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
    share(parts.INCOMING, incoming.stored),
    share(parts.NEW_INCOMING, incoming.fresh),
    share(parts.INCOMING_LINES, line.stored),
    share(parts.NEW_INCOMING_LINES, line.fresh),
    share(parts.CAUSES, [...causeIds.keys()]),
    share(parts.MOVEMENTS, books.movements),
    share(parts.RENAMES, books.renames),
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
    const size = `$${position++}::integer`;
    if (part.prelude) steps.push(part.prelude(size));
    const columns = part.columns.map(([name, type]): [string, typeof type] => [name, type]);
    steps.push(`step${index} AS (${part.sql(compactTableOf(columns, position, size))} RETURNING 1)`);
    const check = `CASE WHEN (SELECT count(*) FROM step${index}) = ${size} THEN 0 ELSE stockhold.lost_row() END`;
    checks.push(...(part.updates ? [IMPATIENT_LOCKS, check, PATIENT_LOCKS] : [check]));
    position += 2 * columns.length;
  }
  // Gives $1 its type even when no part uses it.
  return statement(
    `WITH clock AS (SELECT $1::float8), ${steps.join(',\n')}\nSELECT ${checks.join(', ')}`,
    IGNORE,
  );
}

/** One for each combination of parts, so that a checkout pays for no table that it does not write. */
const statements = new Map<number, Statement>();

function queryOf(context: RowContext, shares: Share[], shape: number): Query {
  const values: Query[1] = [String(context.books.now)];
  for (const [{ columns }, records] of shares) {
    const table = compactValuesOf(
      columns.map(([, type, of]) => [
        type,
        records.map((record, index) => of(record as never, context, index)),
      ]),
    );
    values.push(String(records.length), ...table);
  }
  if (!statements.has(shape)) statements.set(shape, compose(shares));
  return [statements.get(shape)!, values];
}

/** Enough for PostgreSQL to be getting on with while the next statement is encoded. */
const STATEMENT_ROWS = 200;

const NEW_ITEM_IDS = statement(`SELECT nextval('stockhold.item_ids') FROM generate_series(1, $1::integer)`);

async function numberItems(transaction: Transaction, items: readonly Item[]): Promise<void> {
  const [result] = await transaction.send<number>([NEW_ITEM_IDS, [String(items.length)]]);
  for (const [index, item] of items.entries()) item.id = result!.rows[index]!;
}

/**
 * Writes everything that a batch decided, and commits. A small batch is one statement. `onSent` is told
 * when PostgreSQL has it all.
 */
export async function commit(
  transaction: Transaction,
  { books, directory }: Loaded,
  remembered: Remembered[],
  onSent: () => void,
): Promise<void> {
  const context = new RowContext(books, directory);
  const writes: (() => Query)[] = [];
  const groups: { shares: Share[]; shape: number; rows: number }[] = [];
  for (const [index, [part, records]] of sharesOf(context, remembered).entries()) {
    if (records.length === 0) continue;
    if (part === parts.NEW_ITEMS) await numberItems(transaction, records as Item[]);
    // First, since it may take long and the event counter must not be held meanwhile.
    if (part === parts.SERIAL_BATCHES) writes.push(...restampings(books, records as SerialBatch[]));
    if ((groups.at(-1)?.rows ?? Infinity) >= STATEMENT_ROWS) groups.push({ shares: [], shape: 0, rows: 0 });
    const group = groups.at(-1)!;
    group.shares.push([part, records]);
    group.shape |= 1 << index;
    group.rows += records.length;
  }
  for (const group of groups) writes.push(() => queryOf(context, group.shares, group.shape));
  const committing = writes.length > 0 ? transaction.commit(writes) : null;
  onSent();
  await committing?.catch((error: unknown) => {
    throw isLockTimeout(error) ? new WriteBlocked(books.journal.changed()) : error;
  });
}
