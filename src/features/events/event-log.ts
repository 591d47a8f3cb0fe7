import type { EntityManager } from 'typeorm';
import { unpack } from '../../store/packed-json.js';

/** One read looks at no more events than this, however few of them match. */
const WINDOW = 100_000;
/** As stored, which is compressed. An event of a large cart can take half a megabyte as text. */
const PAGE_BYTES = 2 * 1024 * 1024;

export interface StoredEvent {
  id: number;
  type: string;
  createdAt: Date;
  /** Packed JSON, which is passed on without being parsed. */
  body: string;
}

export interface Stretch {
  events: StoredEvent[];
  /** Every matching event up to this id is in `events`. */
  through: number;
  /** The newest event's id. */
  head: number;
  /** Events up to this id may have been pruned. */
  horizon: number;
}

/** SQL: whether the event `e` passes `filters`, a text array that is null for every type. */
export const passes = (filters: string): string =>
  `(${filters} IS NULL OR e.type = ANY (${filters}) OR split_part(e.type, '.', 1) || '.*' = ANY (${filters}))`;

/** SQL: the rows of `events`, a query of their columns, as `StoredEvent`s that fit in a page. The first always does. */
export const fitting = (events: string): string => `
  SELECT id, type, created_at AS "createdAt", body, found FROM (
    SELECT *, count(*) OVER () AS found,
           sum(pg_column_size(body)) OVER (ORDER BY id) - pg_column_size(body) AS before
    FROM (${events}) chosen) sized
  WHERE before < ${PAGE_BYTES} ORDER BY id`;

// One statement, so that pruning cannot come between the horizon and the events. The limit tells the planner
// that there is one row, or until the tables are analysed it would compile the query at each read.
const READ = `
  SELECT last_id AS head, pruned_through AS horizon, page.*
  FROM (SELECT last_id, pruned_through FROM stockhold.event_counter, stockhold.event_horizon LIMIT 1) bounds
  LEFT JOIN LATERAL (${fitting(`
    SELECT e.* FROM stockhold.events e
    WHERE e.id > coalesce($1, pruned_through) AND e.id <= coalesce($1, pruned_through) + ${WINDOW}
      AND ${passes('$2::text[]')}
    ORDER BY e.id LIMIT $3`)}) page ON true
  ORDER BY page.id`;

/** The events that follow the id `after`, or the oldest kept if it is null. */
export async function readEvents(
  manager: EntityManager,
  after: number | null,
  filters: string[] | null,
  limit: number,
): Promise<Stretch> {
  type Row = StoredEvent & { head: number; horizon: number; found: number | null };
  const rows = await manager.query<[Row, ...Row[]]>(READ, [after, filters, limit]);
  const [{ head, horizon, found }] = rows;
  const cutShort = found !== null && (found === limit || found > rows.length);
  const through = cutShort ? rows.at(-1)!.id : Math.min(head, (after ?? horizon) + WINDOW);
  return { events: found === null ? [] : rows, through, head, horizon };
}

/** The same text in the feed and in a webhook's body. */
export const jsonOf = ({ id, type, createdAt, body }: StoredEvent): string =>
  `{"id":"${id}","type":"${type}","createdAt":"${createdAt.toISOString()}","data":${unpack(body)}}`;
