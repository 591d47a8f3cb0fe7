import type { Pool } from 'pg';
import type { Books } from '../inventory/books.js';
import { Created, decide } from '../inventory/command.js';
import { MISSING } from '../inventory/reader.js';
import { Transaction } from '../platform/database/transaction.js';
import { Refusal } from '../refusal.js';
import { Outdated } from '../store/batch/hydrator.js';
import { load, type Loaded } from '../store/batch/load.js';
import { loadWanted } from '../store/batch/reads.js';
import { commit } from '../store/batch/write.js';
import type { Remembered } from '../store/idempotency.js';
import { Answer, type Outcome } from './answer.js';
import { replay, shortened } from './idempotency.js';
import { needsOf, type Task } from './task.js';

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
  const { readOnly, patienceMs } = options;
  return Transaction.run(pool, readOnly ? 'read' : 'write', patienceMs, async (transaction) => {
    const started = performance.now();
    const loading = load(pool, transaction, needsOf(tasks), readOnly);
    if (readOnly) onBusy();
    const loaded = await loading;
    const lockWaitMs = performance.now() - started;
    addDemand(loaded.books, tasks);

    let decisions = decideAll(loaded, tasks);
    while (!decisions) {
      await loadWanted(transaction, loaded.hydrator);
      decisions = decideAll(loaded, tasks);
    }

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
function decideAll({ books, ids, remembered }: Loaded, tasks: readonly Task[]): Decisions | null {
  const outcomes: Outcome<unknown>[] = [];
  const answered = new Map(remembered.map((it) => [keyOf(it.client, it.key), it]));
  const toRemember: Remembered[] = [];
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
      const outcome = outcomeOf(decide(books, task.command, client));
      outcomes.push(outcome);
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
  if (complete) return { outcomes, toRemember };
  books.journal.rollBackTo(0);
  return null;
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
