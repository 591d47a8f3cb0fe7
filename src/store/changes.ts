import type { EntityManager } from 'typeorm';
import { timeAt } from './ledger-spans.js';
import { CLOCK, today } from './predicates.js';

/** A point in each of the records that tell of a change: the last ids, and the clock in epoch milliseconds. */
export interface Mark {
  movement: number;
  revision: number;
  event: number;
  instant: number;
}

/** The items that may have changed between two marks. */
export interface Round {
  from: Mark;
  to: Mark;
  /** Every item, whatever the ledger says. */
  all: boolean;
}

export interface ChangedItem {
  id: number;
  sku: string;
}

/** A round is gathered anew for each of its pages, so it takes no more than this of any record. */
const ROUND = 5_000;

const msOf = (time: string): string => `floor(extract(epoch FROM ${time}) * 1000)`;

// Of rows that are committed: after a crash, a sequence may give again what it gave to a transaction that was lost.
const HEAD = `SELECT
  (SELECT coalesce(max((SELECT max(id) FROM stockhold.movements WHERE location_id = place.id)), 0)
   FROM stockhold.locations place) AS movement,
  (SELECT coalesce(max(id), 0) FROM stockhold.revisions) AS revision,
  (SELECT last_id FROM stockhold.event_counter LIMIT 1) AS event,
  ${msOf(CLOCK)} AS instant`;

export const readHead = async (database: EntityManager): Promise<Mark> =>
  (await database.query<[Mark]>(HEAD))[0];

const fallingDue = (from: number, to: number): string => `stockhold.reservations r
  WHERE r.status = 'held' AND r.expires_at > ${timeAt(from)} AND r.expires_at <= ${timeAt(to)}`;

/** For a reader who is further behind than there are items, reading them all is the shorter way. */
export async function planRound(database: EntityManager, from: Mark, head: Mark): Promise<Round> {
  const [{ items, due }] = await database.query<[{ items: number | null; due: number | null }]>(
    `SELECT (SELECT max(id) FROM stockhold.items) AS items,
       (SELECT ${msOf('r.expires_at')} FROM ${fallingDue(from.instant, head.instant)}
        ORDER BY r.expires_at OFFSET ${ROUND} LIMIT 1) AS due`,
  );
  const step = (record: keyof Mark) => Math.min(head[record], from[record] + ROUND);
  const revision = step('revision');
  const all = Math.max(head.movement - from.movement, head.event - from.event) > ROUND + 10 * (items ?? 0);
  if (all) return { from, to: { ...head, revision }, all };
  const to = { movement: step('movement'), revision, event: step('event'), instant: due ?? head.instant };
  return { from, to, all };
}

/** Whether `planRound` could have made it, so that a cursor cannot ask for more work than that. */
export const isRound = ({ from, to, all }: Round): boolean =>
  to.revision - from.revision <= ROUND &&
  (all || Math.max(to.movement - from.movement, to.event - from.event) <= ROUND);

const between = (column: string, { from, to }: Round, record: keyof Mark): string =>
  `${column} > ${from[record]} AND ${column} <= ${to[record]}`;

// A hold that is extended in its last instant may have been read as overdue meanwhile, and writes no movement.
const touched = (round: Round): string => `
  SELECT m.item_id FROM stockhold.locations place, LATERAL (
    SELECT item_id FROM stockhold.movements WHERE location_id = place.id AND ${between('id', round, 'movement')} OFFSET 0) m
  UNION SELECT subject_id FROM revised WHERE subject = 'item'
  UNION SELECT unnest(r.item_ids) FROM ${fallingDue(round.from.instant, round.to.instant)}
  UNION SELECT unnest((SELECT item_ids FROM stockhold.reservations
                       WHERE id = substring(e.body FROM '[0-9a-f]{8}-[0-9a-f-]{27}')::uuid))
        FROM stockhold.events e WHERE ${between('e.id', round, 'event')} AND e.type = 'reservation.extended'`;

/** The locations that were edited, and those where the day has changed. */
const places = ({ from, to }: Round): string => `
  SELECT id, edited, least(was, became) AS first, greatest(was, became) AS last FROM stockhold.locations place,
    LATERAL (SELECT ${today(timeAt(from.instant))} AS was, ${today(timeAt(to.instant))} AS became,
                    id IN (SELECT subject_id FROM revised WHERE subject = 'location') AS edited) local
  WHERE edited OR was <> became`;

/** A lot that has passed its date, or come within its item's minimum shelf life of it. */
const HAS_AGED = `b.expires_on >= p.first AND (b.expires_on < p.last OR b.expires_on < 'infinity' AND (
  SELECT b.expires_on - min_shelf_life_days BETWEEN p.first AND p.last - 1 FROM stockhold.items WHERE id = b.item_id))`;

/** In order of id. A SKU that has been renamed comes with the id of the item that had it. */
export function findChanged(
  database: EntityManager,
  round: Round,
  client: string,
  after: ChangedItem,
  count: number,
): Promise<ChangedItem[]> {
  // Causes that can touch any number of items are read a page at a time. The first id may be one that is done.
  const paged = (id: string, from: string) =>
    `(SELECT DISTINCT ${id} FROM ${from} AND ${id} >= ${after.id} ORDER BY 1 LIMIT ${count + 1})`;
  const stocked = (condition: string, where = 'b.on_hand > 0') =>
    paged(
      'b.item_id',
      `stockhold.balances b WHERE EXISTS (SELECT FROM places p WHERE ${condition}) AND ${where}
         AND b.location_id = ANY (ARRAY(SELECT id FROM places p WHERE ${condition}))`,
    );
  const sources = [
    paged('item_id', 'touched WHERE true'),
    paged('id', 'kits WHERE true'),
    stocked('p.edited'),
    stocked(
      'NOT p.edited',
      `b.lot_state IS NOT NULL AND (SELECT ${HAS_AGED} FROM places p WHERE p.id = b.location_id)`,
    ),
    paged('id', 'stockhold.items WHERE components IS NOT NULL AND EXISTS (SELECT FROM places)'),
    paged(
      'id',
      `stockhold.items WHERE (${round.all} OR EXISTS (SELECT FROM revised WHERE subject = 'client' AND name = $1))`,
    ),
  ];
  return database.transaction(async (transaction) => {
    await transaction.query(
      'SET LOCAL jit = off; SET LOCAL enable_seqscan = off; SET LOCAL max_parallel_workers_per_gather = 0',
    );
    return transaction.query<ChangedItem[]>(
      `WITH revised AS MATERIALIZED (SELECT * FROM stockhold.revisions WHERE ${between('id', round, 'revision')}),
         places AS MATERIALIZED (${places(round)}),
         touched AS MATERIALIZED (SELECT * FROM (${touched(round)}) found WHERE NOT ${round.all}),
         kits AS MATERIALIZED (SELECT kit.id FROM touched, LATERAL (
           SELECT id FROM stockhold.items WHERE components IS NOT NULL
             AND jsonb_path_query_array(components, '$[*][0]') @> jsonb_build_array(item_id) OFFSET 0) kit)
       SELECT * FROM (
         SELECT id, (SELECT sku FROM stockhold.items WHERE id = found.id) FROM (${sources.join(' UNION ')}) found (id)
         UNION SELECT subject_id, name FROM revised WHERE subject = 'item') changed
       WHERE (id, sku) > (${after.id}, $2) ORDER BY id, sku LIMIT ${count}`,
      [client, after.sku],
    );
  });
}
