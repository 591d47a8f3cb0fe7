import { Books } from '../inventory/books.js';
import type { Ask, ReadKind } from '../inventory/reader.js';
import type { Item } from '../inventory/records.js';
import { Stock } from '../inventory/stock.js';
import { Hydrator } from './hydrator.js';
import type { Remembered } from './idempotency.js';
import { Ids } from './ids.js';
import { type Job, Names } from './job.js';
import type { Query, Transaction } from '../platform/database/transaction.js';
import { arrayOf, encode } from './sql/arrays.js';
import { LOCK_ITEMS, READ_ITEMS } from './sql/items.js';
import { READS } from './sql/reads.js';
import { READ_SNAPSHOT, type Snapshot } from './sql/snapshot.js';

export interface Loaded {
  books: Books;
  hydrator: Hydrator;
  ids: Ids;
  remembered: Map<string, Remembered>;
  /** Whether the batch had to queue for an item. */
  queued: boolean;
}

/** Several times what locking takes when nobody is in the way. */
const usualLockingMs = (items: number): number => 1 + items / 100;

export const keyOf = (client: string, key: string): string => `${client}\n${key}`;

/** Locks the jobs' items, unless it only reads, and reads what most commands need, in one round trip. */
export async function load(
  transaction: Transaction,
  jobs: readonly Job[],
  readOnly: boolean,
): Promise<Loaded> {
  const names = new Names(jobs);
  const [references, clients, keys]: [string[], string[], string[]] = [[], [], []];
  for (const { command, sender } of jobs) {
    if (command.reference) references.push(command.reference);
    if (!sender.idempotency) continue;
    clients.push(sender.client);
    keys.push(sender.idempotency.key);
  }
  const { values } = names;
  const [items, read] = await transaction.send<Item & Snapshot>(
    [readOnly ? READ_ITEMS : LOCK_ITEMS, values],
    [
      READ_SNAPSHOT[names.reservationIds.size > 0 ? 'reservations' : 'items'],
      [...values, arrayOf(references), arrayOf(clients), arrayOf(keys)],
    ],
  );
  const snapshot: Snapshot = read!.rows[0]!;

  const ids = new Ids(snapshot.micros);
  const locations = new Map(
    snapshot.locations.map(([code, sellable, today], rank) => [code, { code, rank, sellable, today }]),
  );
  const books = new Books(Math.floor(snapshot.micros / 1000), locations, ids.next, readOnly);
  const hydrator = new Hydrator(books);
  addStocks(hydrator, names, items!.rows, snapshot);
  addDemand(books, jobs);

  for (const id of names.reservationIds) books.reservations.set(id, null);
  for (const row of snapshot.reservations) hydrator.reservation(row);
  for (const reference of references) books.reader.reply('referenceOwner', { reference }, null);
  for (const [reference, id, overdue] of snapshot.owners) {
    books.reader.reply('referenceOwner', { reference }, { id, overdue });
  }
  const remembered = new Map<string, Remembered>();
  for (const [client, key, fingerprint, created, body] of snapshot.remembered) {
    remembered.set(keyOf(client, key), { client, key, fingerprint, created, body });
  }
  const queued = !readOnly && snapshot.lockingMs > usualLockingMs(items!.rows.length);
  return { books, hydrator, ids, remembered, queued };
}

/**
 * A kit or cart may have changed between the two statements, so an item counts only if it was both
 * locked and read.
 */
function addStocks(hydrator: Hydrator, names: Names, items: Item[], snapshot: Snapshot): void {
  const { stocks } = hydrator.books;
  const implied = new Set(snapshot.implied);
  for (const sku of names.skus) stocks.set(sku, null);
  for (const item of items)
    if (stocks.has(item.sku) || implied.has(item.sku)) stocks.set(item.sku, new Stock(item));
  for (const row of snapshot.balances) if (stocks.get(row[1])) hydrator.balance(row);
  for (const sku of snapshot.overdue) {
    const stock = stocks.get(sku);
    if (stock) stock.hasOverdue = true;
  }
}

function addDemand({ stocks }: Books, jobs: readonly Job[]): void {
  for (const { command } of jobs) {
    if (command.lane !== 'checkout') continue;
    for (const { sku, quantity = 0 } of command.lines) {
      const stock = stocks.get(sku);
      if (!stock) continue;
      stock.demand += quantity;
      for (const part of stock.item.components ?? []) {
        const component = stocks.get(part.sku);
        if (component) component.demand += quantity * part.quantity;
      }
    }
  }
}

/** Reads all that the rules found missing, in one round trip. The items' locks already guard it. */
export async function loadWanted(transaction: Transaction, { books, hydrator }: Loaded): Promise<void> {
  const asks = new Map<ReadKind, Record<string, string | number>[]>();
  for (const { kind, ask } of books.reader.wanted.values()) {
    if (!asks.has(kind)) asks.set(kind, []);
    asks.get(kind)!.push(ask as Record<string, string | number>);
  }
  const queries = [...asks].map(([kind, list]): Query => {
    const { statement, columns } = READS[kind];
    const arrays = columns.map(([name, type]) =>
      encode(
        type,
        list.map((ask) => ask[name]!),
      ),
    );
    return [statement, [String(books.now), ...arrays]];
  });
  const results = await transaction.send<never[]>(...queries);
  for (const [index, [kind, list]] of [...asks].entries()) {
    for (const [at, found] of results[index]!.rows.entries()) {
      reply(hydrator, kind, list[at] as Ask<ReadKind>, found);
    }
  }
}

function reply<K extends ReadKind>(hydrator: Hydrator, kind: K, ask: Ask<K>, found: never[]): void {
  hydrator.books.reader.reply(kind, ask, READS[kind].reply(found, ask, hydrator));
}
