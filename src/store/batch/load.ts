import type { Pool } from 'pg';
import { Books } from '../../inventory/books.js';
import { idsOf } from '../../inventory/reader.js';
import type { Item } from '../../inventory/records.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { REGISTER_CLIENTS, type Remembered } from '../idempotency.js';
import { unpack } from '../packed-json.js';
import { arrayOf } from './arrays.js';
import { Directory } from './directory.js';
import { Hydrator, Outdated } from './hydrator.js';
import { Ids } from './ids.js';
import { LOCK_ITEMS, READ_ITEMS } from './items.js';
import { type TooManyRows, type Unweighed, weighing } from './sizes.js';
import { READ_SNAPSHOT, type Snapshot } from './snapshot.js';

export interface Names {
  skus: Set<string>;
  reservationIds: Set<string>;
}

/** What a batch's commands name. */
export interface Needs extends Names {
  clients: Set<string>;
  references: [client: string, reference: string][];
  keys: [client: string, key: string][];
}

export interface Loaded {
  books: Books;
  directory: Directory;
  hydrator: Hydrator;
  ids: Ids;
  remembered: Remembered[];
  /** Whether the batch had to queue for an item. */
  queued: boolean;
}

/** As the first two parameters of a statement. PostgreSQL would sort the SKUs for each index that it searches. */
export const valuesOf = ({ skus, reservationIds }: Names): [string, string] => [
  arrayOf([...skus].sort()),
  arrayOf([...reservationIds]),
];

/** Several times what locking takes when nobody is in the way. */
const usualLockingMs = (items: number): number => 1 + items / 100;

const directories = new WeakMap<Pool, Directory>();

/** Locks the items, unless it only reads, and reads what most commands need, in one round trip. */
export async function load(
  pool: Pool,
  transaction: Transaction,
  needs: Needs,
  readOnly: boolean,
  unweighed: Unweighed | null,
): Promise<Loaded> {
  const known = directories.get(pool) ?? Directory.NONE;
  const names = valuesOf(needs);
  const pairs = (list: [string, string][]) => [
    arrayOf(list.map(([client]) => known.clientIds.get(client) ?? 0)),
    arrayOf(list.map(([, name]) => name)),
  ];
  const results = await transaction.send<Item & Snapshot & TooManyRows>(
    ...(unweighed ? [weighing(unweighed)] : []),
    [readOnly ? READ_ITEMS : LOCK_ITEMS, names],
    [
      READ_SNAPSHOT[needs.reservationIds.size > 0 ? 'reservations' : 'items'][
        known.near ? 'near' : 'everywhere'
      ],
      [
        known.version,
        names[1],
        ...pairs(needs.references),
        ...pairs(needs.keys),
        known.near && idsOf(known.near),
      ],
    ],
  );
  const tooMany: TooManyRows | undefined = unweighed ? results.shift()!.rows[0] : undefined;
  if (tooMany) throw tooMany;
  const [items, read] = results;
  const snapshot: Snapshot = read!.rows[0]!;
  const directory = snapshot.directory ? new Directory(snapshot.directory) : known;
  directories.set(pool, directory);

  const strangers = readOnly ? [] : [...needs.clients].filter((name) => !directory.clientIds.has(name));
  if (strangers.length > 0) await transaction.commit([[REGISTER_CLIENTS, [arrayOf(strangers)]]]);
  const misread = ([client]: [string, string]) =>
    known.clientIds.get(client) !== directory.clientIds.get(client);
  const isMisled = () => known.near !== null || [...needs.references, ...needs.keys].some(misread);
  if (strangers.length > 0 || (directory !== known && isMisled())) throw new Outdated();

  const ids = new Ids(snapshot.micros);
  const books = new Books(
    Math.floor(snapshot.micros / 1000),
    directory.locations,
    ids.next,
    readOnly,
    directory.clients,
  );
  for (const sku of needs.skus) books.stocks.set(sku, null);
  for (const id of needs.reservationIds) books.reservations.set(id, null);
  const hydrator = new Hydrator(books, directory, items!.rows);
  for (const row of snapshot.balances) hydrator.balance(row);
  for (const id of snapshot.overdue) hydrator.stock(id).hasOverdue = true;
  for (const row of snapshot.reservations) hydrator.reservation(row);

  const nameOf = (id: number) => directory.clientNames.get(id)!;
  for (const [client, reference] of needs.references)
    books.reader.reply('referenceOwner', { client, reference }, null);
  for (const [client, reference, id, overdue] of snapshot.owners)
    books.reader.reply('referenceOwner', { client: nameOf(client), reference }, { id, overdue });
  const remembered = snapshot.remembered.map(([client, key, fingerprint, created, body]) => ({
    client: nameOf(client),
    key,
    fingerprint,
    created,
    body: unpack(body),
  }));
  const queued = !readOnly && snapshot.lockingMs > usualLockingMs(items!.rows.length);
  return { books, directory, hydrator, ids, remembered, queued };
}
