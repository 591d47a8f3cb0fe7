import type { EntityManager } from 'typeorm';
import { isListed, isOverdueHold } from './predicates.js';

const STEP_HOLDS = 500;
const STEP_LINES = 2_500;

/** As many of the reservations `r` as one transaction should end. */
async function firstStep(database: EntityManager, which: string, values: unknown[]): Promise<string[]> {
  const holds = await database.query<{ id: string }[]>(
    `SELECT id FROM (
       SELECT id, sum(lines) OVER (ROWS UNBOUNDED PRECEDING) - lines AS before FROM (
         SELECT id, cardinality(item_ids) AS lines FROM stockhold.reservations r
         WHERE ${which} LIMIT ${STEP_HOLDS}) due) counted
     WHERE before < ${STEP_LINES}`,
    values,
  );
  return holds.map((hold) => hold.id);
}

/** The first due first. */
export const findOverdueHolds = (database: EntityManager, except: string[]): Promise<string[]> =>
  firstStep(database, `${isOverdueHold()} AND id <> ALL ($1::uuid[]) ORDER BY expires_at`, [except]);

const OF_CLIENT = isListed('(SELECT id FROM stockhold.clients WHERE name = $1)', `'held'`);

/** Newest first, so it comes to an end even while the client makes more. */
export async function* holdsOfClient(
  database: EntityManager,
  client: string,
): AsyncGenerator<string[], void> {
  for (let before = 'ffffffff-ffff-ffff-ffff-ffffffffffff'; ;) {
    const ids = await firstStep(database, `${OF_CLIENT} AND id < $2 ORDER BY id DESC`, [client, before]);
    if (ids.length === 0) return;
    yield ids;
    before = ids.at(-1)!;
  }
}
