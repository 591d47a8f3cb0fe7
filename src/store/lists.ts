import type { EntityManager } from 'typeorm';

export interface Named {
  sku?: string | undefined;
  location?: string | undefined;
  client?: string | undefined;
}

/** For each name that was given. */
export type Numbers = Record<'item' | 'location' | 'client', number | null>;

/**
 * The ids behind a list's filters, or null if one names nothing. They go into the list's query as
 * constants, so that the planner knows a busy item from a quiet one.
 */
export async function numbersOf(
  database: EntityManager,
  { sku, location, client }: Named,
): Promise<Numbers | null> {
  const names = [sku, location, client];
  if (names.every((name) => name === undefined)) return { item: null, location: null, client: null };
  const [numbers] = await database.query<[Numbers]>(
    `SELECT (SELECT id FROM stockhold.items WHERE sku = $1) AS item,
            (SELECT id FROM stockhold.locations WHERE code = $2) AS location,
            (SELECT id FROM stockhold.clients WHERE name = $3) AS client`,
    names,
  );
  return Object.values(numbers).some((id, at) => id === null && names[at] !== undefined) ? null : numbers;
}

/** Joins the conditions that apply. */
export const allOf = (...conditions: unknown[]): string =>
  conditions.filter((it) => typeof it === 'string' && it !== '' && it !== 'true').join(' AND ') || 'true';

/** Collects a query's parameters as its text is put together. */
export class Parameters {
  readonly values: unknown[] = [];

  add(value: unknown, type: string): string {
    return `$${this.values.push(value)}::${type}`;
  }
}

const FOLLOW_INDEXES = ['seqscan', 'bitmapscan', 'hashagg', 'hashjoin', 'mergejoin']
  .map((way) => `enable_${way} = off`)
  .concat('jit = off', 'max_parallel_workers_per_gather = 0')
  .map((setting) => `SET LOCAL ${setting}`)
  .join('; ');

/**
 * Runs a query that is written to follow indexes and stop at a page's end. The planner cannot tell how soon
 * that is, and would often rather read everything, or spend longer compiling than running.
 */
export const readPage = <Row>(database: EntityManager, sql: string, values: unknown[] = []): Promise<Row[]> =>
  database.transaction(async (transaction) => {
    await transaction.query(FOLLOW_INDEXES);
    return transaction.query<Row[]>(sql, values);
  });
