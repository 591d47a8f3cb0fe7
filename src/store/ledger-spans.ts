// The ledger has no index by time, kind or client, which checkout would have to write. It is only added to, so a
// sweep notes what each span of its ids holds, and a search reads only the spans that can match.

import type { EntityManager } from 'typeorm';
import { allOf } from './lists.js';

export const SPAN = 10_000;
/** A tenth of a second's work. */
const STEP = 20;

const NOTED = '(SELECT coalesce(max(last_id), 0) FROM stockhold.ledger_spans)';

/** In epoch milliseconds: from `from`, up to but not including `to`. */
export interface Period {
  from?: number | undefined;
  to?: number | undefined;
}

export const timeAt = (ms: number): string => `(timestamptz 'epoch' + interval '${ms} ms')`;

export const isWithin = ({ from, to }: Period, first = 'm.at', last = first): string =>
  allOf(from !== undefined && `${last} >= ${timeAt(from)}`, to !== undefined && `${first} < ${timeAt(to)}`);

/** The ranges of ids that can hold a match, newest first. `kind` and `client` are SQL. */
export const spansWith = (period: Period, kind?: string, client?: number | null): string => `
  SELECT ${NOTED} + 1 AS first_id, ${Number.MAX_SAFE_INTEGER} AS last_id
  UNION ALL SELECT last_id - ${SPAN - 1}, last_id FROM stockhold.ledger_spans WHERE ${allOf(
    'first_at IS NOT NULL',
    isWithin(period, 'first_at', 'last_at'),
    kind && `${kind} = ANY (kinds)`,
    client && `${client} = ANY (client_ids)`,
  )}
  ORDER BY last_id DESC`;

/** A condition for the movements `m` from an instant on. Its bounds are constants, from which the planner sees how many they are. */
export async function since(database: EntityManager, from: number): Promise<string> {
  const [{ id, places }] = await database.query<[{ id: number; places: number[] }]>(
    `SELECT min(first_id) AS id, ARRAY(SELECT id FROM stockhold.locations) AS places FROM (${spansWith({ from })}) spans`,
  );
  return `m.location_id IN (${places.join()}) AND m.id >= ${id} AND ${isWithin({ from })}`;
}

/** Notes some of the whole spans up to the id `through`, before which nothing may still commit. Says whether any are left. */
export async function noteSpans(database: EntityManager, through: number): Promise<boolean> {
  const noted = await database.transaction(async (transaction) => {
    await transaction.query('SET LOCAL jit = off; SET LOCAL enable_seqscan = off');
    return transaction.query<unknown[]>(
      `INSERT INTO stockhold.ledger_spans (last_id, first_at, last_at, kinds, client_ids)
       SELECT last_id, found.* FROM generate_series(${NOTED} + ${SPAN}, least(${NOTED} + ${STEP * SPAN}, $1), ${SPAN}) last_id,
         LATERAL (SELECT min(first_at), max(last_at), array_agg(DISTINCT kind), array_agg(DISTINCT client_id) FROM (
           SELECT kind, client_id, min(at) AS first_at, max(at) AS last_at FROM stockhold.movements
           WHERE location_id = ANY (ARRAY(SELECT id FROM stockhold.locations)) AND id > last_id - ${SPAN} AND id <= last_id
           GROUP BY kind, client_id) sorts) found
       ON CONFLICT DO NOTHING RETURNING 1`,
      [through],
    );
  });
  return noted.length === STEP;
}
