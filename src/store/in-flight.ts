import { setTimeout as sleep } from 'node:timers/promises';
import type { EntityManager } from 'typeorm';
import { ENGINE_APPLICATION } from '../platform/database/begin.js';
import { timeAt } from './ledger-spans.js';

// Ids and instants are given out before a commit, so a reader can see a later one while an earlier one is
// still to come. A transaction keeps its locks until it has ended, which tells who may still have one.
const holding = (relations: string[], mode: string): string => `
  SELECT DISTINCT virtualtransaction AS id FROM pg_locks
  WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND mode = '${mode}'
    AND relation IN (${relations.map((name) => `'stockhold.${name}'::regclass`).join()})`;

/** Those that have drawn the id of a movement or a revision. */
export const NUMBERING = holding(['movement_ids', 'revision_ids'], 'RowExclusiveLock');

/** The batches that may have read the clock before an instant. Each takes its items' locks first. */
export const stampingBefore = (ms: number): string => `${holding(['items'], 'RowShareLock')} AND pid IN (
  SELECT pid FROM pg_stat_activity WHERE application_name = '${ENGINE_APPLICATION}'
    AND coalesce(stockhold.clock() - (clock_timestamp() - xact_start) <= ${timeAt(ms)}, true))`;

/** Waits for those of `transactions` that are under way now, and says whether they ended in time. */
export async function outwait(
  primary: EntityManager,
  transactions: string,
  patienceMs: number,
): Promise<boolean> {
  const deadline = performance.now() + patienceMs;
  const list = async () => new Set((await primary.query<{ id: string }[]>(transactions)).map(({ id }) => id));
  let left = await list();
  for (let pause = 2; left.size > 0; pause = Math.min(2 * pause, 100)) {
    if (performance.now() > deadline) return false;
    await sleep(pause);
    left = left.intersection(await list());
  }
  return true;
}
