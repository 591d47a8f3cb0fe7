import type { Pool } from 'pg';
import type { Books } from '../inventory/books.js';
import { Created, decide } from '../inventory/command.js';
import { MISSING } from '../inventory/reader.js';
import { Refusal } from '../refusal.js';
import { Answer, type Outcome } from './answer.js';
import { type Remembered, replay } from './idempotency.js';
import type { Job } from './job.js';
import { keyOf, load, type Loaded, loadWanted } from './load.js';
import { Transaction } from '../platform/database/transaction.js';
import { writesOf } from './sql/write.js';

export interface BatchResult {
  /** One for each job. */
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

/** A job turned out to need a row that was not locked, and now names it. */
export class NeedsLocks extends Error {}

interface Decisions {
  outcomes: Outcome<unknown>[];
  toRemember: Remembered[];
}

/** One transaction: lock, read, decide, write, commit. `onBusy` is told when its longest statement has been sent. */
export function runBatch(
  pool: Pool,
  jobs: readonly Job[],
  options: BatchOptions,
  onBusy: () => void,
): Promise<BatchResult> {
  const { readOnly, patienceMs } = options;
  return Transaction.run(pool, readOnly ? 'read' : 'write', patienceMs, async (transaction) => {
    const started = performance.now();
    const loading = load(transaction, jobs, readOnly);
    if (readOnly) onBusy();
    const loaded = await loading;
    const lockWaitMs = performance.now() - started;

    let decisions = decideAll(loaded, jobs);
    while (!decisions) {
      await loadWanted(transaction, loaded);
      decisions = decideAll(loaded, jobs);
    }

    const writes = readOnly ? [] : writesOf(loaded.books, decisions.toRemember);
    const committing = writes.length > 0 ? transaction.commit(writes) : null;
    onBusy();
    await committing;
    return { outcomes: decisions.outcomes, books: loaded.books, lockWaitMs, queued: loaded.queued };
  });
}

/**
 * Decides the jobs in order of arrival. If any lacks data, the rest still run to learn what they lack
 * too, and then all is undone, so that the order never depends on what happened to be loaded.
 */
function decideAll({ books, ids, remembered }: Loaded, jobs: readonly Job[]): Decisions | null {
  const outcomes: Outcome<unknown>[] = [];
  const fresh = new Map<string, Remembered>();
  let [complete, locked] = [true, true];
  ids.rewind();
  for (const job of jobs) {
    const { client, idempotency } = job.sender;
    const key = idempotency ? keyOf(client, idempotency.key) : '';
    const first = remembered.get(key) ?? fresh.get(key);
    if (first && idempotency) {
      outcomes.push(replay(first, idempotency));
      continue;
    }
    try {
      const outcome = outcomeOf(decide(books, job.command, client));
      outcomes.push(outcome);
      if (idempotency && outcome instanceof Answer) {
        const { fingerprint } = idempotency;
        fresh.set(key, {
          client,
          key: idempotency.key,
          fingerprint,
          created: outcome.created,
          body: outcome.json,
        });
      }
    } catch (error) {
      if (error !== MISSING) throw error;
      complete = false;
      if (noteLocks(books, job)) locked = false;
    }
  }
  if (!locked) throw new NeedsLocks();
  if (complete) return { outcomes, toRemember: [...fresh.values()] };
  books.journal.rollBackTo(0);
  return null;
}

function outcomeOf(decided: unknown): Outcome<unknown> {
  if (decided instanceof Refusal) return decided;
  if (decided instanceof Created) return new Answer(JSON.stringify(decided.result), true);
  return new Answer(JSON.stringify(decided));
}

function noteLocks({ reader }: Books, job: Job): boolean {
  const { skus, reservationIds } = reader.wantedLocks;
  if (skus.size + reservationIds.size === 0) return false;
  job.extra = {
    skus: [...(job.extra?.skus ?? []), ...skus],
    reservationIds: [...(job.extra?.reservationIds ?? []), ...reservationIds],
  };
  skus.clear();
  reservationIds.clear();
  return true;
}
