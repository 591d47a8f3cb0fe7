import type { Pool } from 'pg';
import type { Books } from '../inventory/books.js';
import { Created, decide } from '../inventory/command.js';
import { MISSING } from '../inventory/reader.js';
import type { StoredRecord } from '../inventory/records.js';
import { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../refusal.js';
import { Outdated } from '../store/batch/hydrator.js';
import { load, type Loaded } from '../store/batch/load.js';
import { loadWanted } from '../store/batch/reads.js';
import { rowOf } from '../store/batch/row-locks.js';
import { TooManyRows } from '../store/batch/sizes.js';
import { commit } from '../store/batch/write.js';
import type { Remembered } from '../store/idempotency.js';
import { Answer, type Outcome } from './answer.js';
import { type Blocker, NeedLockedRows } from './blocked.js';
import { replay, shortened } from './idempotency.js';
import { needsOf, type Task } from './task.js';
import { noteSizes, Overweight, requireFit, type Scales, unweighedOf } from './weight.js';

export interface BatchResult {
  /** One for each task. */
  outcomes: Outcome<unknown>[];
  books: Books;
  /** From asking for the locks to having them and the first read. */
  lockWaitMs: number;
  queued: Loaded['queued'];
}

export interface BatchOptions {
  readOnly: boolean;
  patienceMs: number;
  scales: Scales;
  /** A heavier command does not belong in this lane. */
  heaviest: number;
  lockedRows: ReadonlySet<string>;
}

const keyOf = (client: string, key: string): string => `${client}\n${key}`;

interface Decisions {
  outcomes: Outcome<unknown>[];
  toRemember: Remembered[];
}

/** One transaction: lock, read, decide, write, commit. `onBusy` is told when its longest statement has been sent. */
export function runBatch(
  pool: Pool,
  tasks: readonly Task[],
  options: BatchOptions,
  onBusy: () => void,
): Promise<BatchResult> {
  const { readOnly, patienceMs, scales, heaviest, lockedRows } = options;
  return Transaction.run(pool, readOnly ? 'read' : 'write', patienceMs, async (transaction) => {
    const started = performance.now();
    const loading = load(pool, transaction, needsOf(tasks), readOnly, unweighedOf(tasks, heaviest));
    if (readOnly) onBusy();
    const loaded = await loading.catch((error: unknown) => {
      if (!(error instanceof TooManyRows)) throw error;
      noteSizes(tasks, error.rowsOf);
      throw new Overweight();
    });
    const lockWaitMs = performance.now() - started;
    for (const task of tasks) scales.weigh(loaded.books, task);
    requireFit(tasks, heaviest);
    addDemand(loaded.books, tasks);

    let decisions = decideAll(loaded, tasks, lockedRows);
    while (!decisions) {
      await loadWanted(transaction, loaded.hydrator);
      decisions = decideAll(loaded, tasks, lockedRows);
    }
    // Only the rules can tell how many lots a line draws on, or how many orders a change moves.
    requireFit(tasks, heaviest);

    if (readOnly) onBusy();
    else await commit(transaction, loaded, decisions.toRemember, onBusy);
    return { outcomes: decisions.outcomes, books: loaded.books, lockWaitMs, queued: loaded.queued };
  });
}

function addDemand({ stocks }: Books, tasks: readonly Task[]): void {
  for (const { command } of tasks) {
    if (command.lane !== 'checkout') continue;
    for (const { sku, quantity = 0 } of command.lines) {
      const stock = stocks.get(sku);
      if (!stock) continue;
      stock.demand += quantity;
      for (const part of stock.item.components ?? [])
        stocks.get(part.sku)!.demand += quantity * part.quantity;
    }
  }
}

/**
 * Decides the tasks in order of arrival. If any lacks data, the rest still run to learn what they lack
 * too, and then all is undone, so that the order never depends on what happened to be loaded.
 */
function decideAll(
  { books, ids, remembered }: Loaded,
  tasks: readonly Task[],
  lockedRows: ReadonlySet<string>,
): Decisions | null {
  const outcomes: Outcome<unknown>[] = [];
  const answered = new Map(remembered.map((it) => [keyOf(it.client, it.key), it]));
  const toRemember: Remembered[] = [];
  const blockers = new Map<Task, Blocker>();
  let [complete, locked] = [true, true];
  ids.rewind();
  for (const task of tasks) {
    const { client, idempotency } = task.sender;
    const key = idempotency ? keyOf(client, idempotency.key) : '';
    const first = answered.get(key);
    if (first && idempotency) {
      outcomes.push(replay(first, idempotency));
      continue;
    }
    try {
      const { mark } = books.journal;
      const moved = books.movements.length;
      const outcome = outcomeOf(decide(books, task.command, client, task.sender.scope));
      outcomes.push(outcome);
      task.weight = Math.max(task.weight, books.movements.length - moved);
      const blocker = lockedRows.size > 0 && blockerAmong(books.journal.changed(mark), lockedRows);
      if (blocker) blockers.set(task, blocker);
      if (idempotency && outcome instanceof Answer) {
        const record = {
          client,
          key: idempotency.key,
          fingerprint: shortened(idempotency.fingerprint),
          created: outcome.created,
          body: outcome.json,
        };
        answered.set(key, record);
        toRemember.push(record);
      }
    } catch (error) {
      if (error !== MISSING) throw error;
      complete = false;
      if (noteLocks(books, task)) locked = false;
    }
  }
  // A task has turned out to need a row that was not locked, and now names it.
  if (!locked) throw new Outdated();
  if (complete && blockers.size > 0) throw new NeedLockedRows(blockers);
  if (complete) return { outcomes, toRemember };
  books.journal.rollBackTo(0);
  return null;
}

function blockerAmong(records: Iterable<StoredRecord>, lockedRows: ReadonlySet<string>): Blocker | undefined {
  for (const record of records) {
    const key = rowOf(record);
    if (lockedRows.has(key)) return { among: 'rows', key, name: `The ${record.kind} that this would change` };
  }
  return undefined;
}

function outcomeOf(decided: unknown): Outcome<unknown> {
  if (decided instanceof Refusal) return decided;
  if (decided instanceof Created) return new Answer(JSON.stringify(decided.result), true);
  return new Answer(JSON.stringify(decided));
}

function noteLocks({ reader }: Books, task: Task): boolean {
  const { skus, reservationIds } = reader.wantedLocks;
  if (skus.size + reservationIds.size === 0) return false;
  task.extra = {
    skus: [...(task.extra?.skus ?? []), ...skus],
    reservationIds: [...(task.extra?.reservationIds ?? []), ...reservationIds],
  };
  skus.clear();
  reservationIds.clear();
  return true;
}
