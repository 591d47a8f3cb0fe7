import type { Pool } from 'pg';
import type { Query } from '../../platform/database/statement.js';
import { Transaction } from '../../platform/database/transaction.js';
import { arrayOf } from './arrays.js';
import { AWAIT_ITEM, FIND_DEPENDENTS, FIND_LOCKED } from './items.js';
import { type Names, valuesOf } from './load.js';
import { FIND_LOCKED_ROWS } from './row-locks.js';

const PATIENCE_MS = 5_000;

async function ask<Row>(pool: Pool, query: Query): Promise<Row[]> {
  const [result] = await Transaction.run(pool, 'write', PATIENCE_MS, (transaction) =>
    transaction.send<Row>(query),
  );
  return result!.rows;
}

/** The SKUs that a batch with these names would need, and that someone has locked. */
export const findLocked = (pool: Pool, names: Names): Promise<string[]> =>
  ask(pool, [FIND_LOCKED, valuesOf(names)]);

/** Which of these rows, as `rowOf` names them, someone has locked. */
export const findLockedRows = (pool: Pool, rows: string[]): Promise<string[]> =>
  ask(pool, [FIND_LOCKED_ROWS, [arrayOf(rows)]]);

/** For each kit or reservation named that needs one of `skus`, which one. */
export async function findDependents(pool: Pool, names: Names, skus: string[]): Promise<Map<string, string>> {
  return new Map(await ask<[string, string]>(pool, [FIND_DEPENDENTS, [...valuesOf(names), arrayOf(skus)]]));
}

/** Queues briefly for the item, and says whether it came free. */
export const awaitItem = (pool: Pool, sku: string): Promise<boolean> =>
  ask(pool, [AWAIT_ITEM, [sku]]).then(
    () => true,
    () => false,
  );
