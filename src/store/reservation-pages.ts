import type { EntityManager } from 'typeorm';
import { LIMITS } from '../limits.js';
import { rowsOfReservation } from './batch/sizes.js';
import { readPage } from './lists.js';
import { findReservationIds, type ReservationFilters } from './reservations.js';

/** No index finds part of a text, so a search reads this many orders at a time. */
export const STRETCH = 50_000;
/** About what a line with its allocation takes in an answer. */
const LINE_BYTES = 200;

export interface ReservationPage {
  ids: string[];
  /** The id that the next page starts after, if there is one. */
  next: string | undefined;
}

// One at a time, so that no order beyond the page's end is weighed.
const FITTING = `
  WITH RECURSIVE page (count, size) AS (
    SELECT 0, 0::bigint UNION ALL
    SELECT count + 1, size + (SELECT ${rowsOfReservation('$2')} + coalesce(octet_length(r.metadata::text), 0) / ${LINE_BYTES}
                              FROM stockhold.reservations r WHERE r.id = ($1::uuid[])[count + 1])
    FROM page WHERE size <= $2 AND count < cardinality($1))
  SELECT greatest(1, max(count)) AS count FROM page WHERE size <= $2`;

async function endOfStretch(
  database: EntityManager,
  { cursor, oldestFirst }: ReservationFilters,
): Promise<string | undefined> {
  const [last] = await readPage<{ id: string }>(
    database,
    `SELECT id FROM stockhold.reservations WHERE $1::uuid IS NULL OR id ${oldestFirst ? '>' : '<'} $1
     ORDER BY id ${oldestFirst ? 'ASC' : 'DESC'} OFFSET ${STRETCH - 1} LIMIT 1`,
    [cursor],
  );
  return last?.id;
}

/** Up to `count` reservations, and fewer if they are large. A search may end its stretch with none. */
export async function findReservationPage(
  database: EntityManager,
  filters: ReservationFilters,
): Promise<ReservationPage> {
  const { q, reference, customer, short, count } = filters;
  const through = q && !(reference || customer || short) ? await endOfStretch(database, filters) : undefined;
  const found = await findReservationIds(database, { ...filters, through, count: count + 1 });
  if (found.length === 0) return { ids: [], next: through };
  const [fitting] = await readPage<{ count: number }>(database, FITTING, [
    found.slice(0, count),
    Math.floor(LIMITS.pageBytes / LINE_BYTES),
  ]);
  const ids = found.slice(0, fitting!.count);
  return { ids, next: found.length > ids.length ? ids.at(-1) : through };
}
