import type { EntityManager } from 'typeorm';
import type { ReservationStatus } from '../inventory/records.js';
import { allOf, type Named, type Numbers, numbersOf, Parameters, readPage } from './lists.js';
import {
  allocationsOf,
  CLOSED,
  HAS_ENDED,
  IS_OPEN,
  IS_WAITING,
  isListed,
  isLive,
  isLiveHold,
  isOverdueHold,
  KEEPS_REFERENCE,
  PAID,
} from './predicates.js';

export interface ReservationFilters extends Named {
  id?: string[] | undefined;
  reference?: string | undefined;
  customer?: string | undefined;
  /** Whether it is missing units. */
  short?: boolean | undefined;
  /** Part of its reference or id, in any letter case. */
  q?: string | undefined;
  status?: ReservationStatus | undefined;
  oldestFirst: boolean;
  /** The id that the page starts after. */
  cursor?: string | undefined;
  /** The last id that is looked at. */
  through?: string | undefined;
  count: number;
}

/** Two conditions, each of which an index answers. */
export const withReference = (reference: string): string[] =>
  [KEEPS_REFERENCE, `NOT ${KEEPS_REFERENCE}`].map((state) => `r.reference = ${reference} AND ${state}`);

const IS_MISSING = `${IS_WAITING} AND ${isLive()}`;
const IS_SHORT = `EXISTS (SELECT FROM unnest(r.item_ids) item, ${allocationsOf('item')} WHERE ${IS_MISSING})`;

/** The database folds only ASCII for certain, so it is told the other letters of the text. */
function holds(q: string, parameters: Parameters): string {
  const text = [...q].map((letter) => [...letter.toLowerCase()][0]!);
  const pairs = [...q, ...text].flatMap((letter) => {
    const [lower, upper] = [[...letter.toLowerCase()][0]!, letter.toUpperCase()];
    return upper > '\x7f' && [...upper].length === 1 ? [[upper, lower]] : [];
  });
  const [upper, lower] = [0, 1].map((side) => pairs.map((pair) => pair[side]).join(''));
  const folded = upper
    ? `translate(lower(r.reference), ${parameters.add(upper, 'text')}, ${parameters.add(lower, 'text')})`
    : 'lower(r.reference)';
  const part = parameters.add(text.join(''), 'text');
  return `(strpos(${folded}, ${part}) > 0${/^[\da-f-]+$/i.test(q) ? ` OR strpos(r.id::text, ${part}) > 0` : ''})`;
}

/** An overdue hold is expired, whatever its row still says. */
function hasStatus(status: ReservationStatus): string {
  if (status === 'held') return isLiveHold();
  return status === 'expired' ? `(r.status = 'expired' OR ${isOverdueHold()})` : `r.status = '${status}'`;
}

/** An emptied allocation counts only for a reservation that has ended: a live one has moved on from it. */
const INVOLVED = `(${IS_OPEN} OR a.fulfilled > 0 OR ${HAS_ENDED} OR ${isOverdueHold()})`;

function involves({ item, location }: Numbers): string | null {
  const counts = allOf(INVOLVED, location && `a.location_id = ${location}`);
  if (!item)
    return location
      ? `EXISTS (SELECT FROM unnest(r.item_ids) item, ${allocationsOf('item')} WHERE ${counts})`
      : null;
  return `(EXISTS (SELECT FROM ${allocationsOf(String(item))} WHERE ${counts})
    OR EXISTS (SELECT FROM stockhold.allocations a WHERE a.kit_id = ${item} AND a.reservation_id = r.id AND ${counts} OFFSET 0))`;
}

/** Spares a search all the history before the oldest reservation with this status. */
const sinceOldest = (status: string): string => `a.reservation_id >= (
  SELECT first.id FROM stockhold.clients c, LATERAL (
    SELECT id FROM stockhold.reservations r WHERE ${isListed('c.id', `'${status}'`)} ORDER BY id LIMIT 1) first
  ORDER BY first.id LIMIT 1)`;

/** Conditions on allocations, each of which an index answers. Between them they find every order that might match. */
function allocationRanges({ item, location }: Numbers, status?: ReservationStatus): string[] {
  if (!item) return [`a.listed AND a.location_id = ${location!}`];
  const states = [
    ...(status === 'held'
      ? []
      : [allOf(`a.open_until = ${CLOSED}`, status && status !== 'expired' && sinceOldest(status))]),
    ...(!status || status === 'confirmed' ? [`a.open_until = ${PAID}`] : []),
    ...(!status || status === 'held' || status === 'expired'
      ? [`${IS_OPEN} AND a.open_until < ${PAID}`]
      : []),
  ];
  return [...states.map((state) => `a.item_id = ${item} AND ${state}`), `a.kit_id = ${item}`].map((range) =>
    allOf(range, location && `a.location_id = ${location}`),
  );
}

/**
 * The ids of the first reservations that match. Each way of finding them is a query of its own, which an
 * index can answer in order; joined by OR they would have to be read whole and sorted.
 */
export async function findReservationIds(
  database: EntityManager,
  filters: ReservationFilters,
): Promise<string[]> {
  const numbers = await numbersOf(database, filters);
  if (!numbers) return [];
  const { status, short, q, count } = filters;
  const parameters = new Parameters();
  const cursor = filters.cursor && parameters.add(filters.cursor, 'uuid');
  const reference = filters.reference && parameters.add(filters.reference, 'text');
  const customer = filters.customer && `r.customer = ${parameters.add(filters.customer, 'text')}`;
  const named = filters.id && `r.id = ANY (${parameters.add(`{${filters.id.join()}}`, 'uuid[]')})`;
  const through = filters.through && parameters.add(filters.through, 'uuid');
  const [past, direction] = filters.oldestFirst ? ['>', 'ASC'] : ['<', 'DESC'];
  const pastCursor = (id: string) =>
    allOf(
      cursor && `${id} ${past} ${cursor}`,
      through && `${id} ${filters.oldestFirst ? '<=' : '>='} ${through}`,
    );
  const matches = allOf(
    named,
    status && hasStatus(status),
    numbers.client && `r.client_id = ${numbers.client}`,
    customer,
    q && holds(q, parameters),
    short !== undefined && `${short ? '' : 'NOT '}${IS_SHORT}`,
    involves(numbers),
  );
  const first = (where?: string) =>
    `SELECT r.id FROM stockhold.reservations r WHERE ${allOf(where, pastCursor('r.id'), matches)} ORDER BY r.id ${direction} LIMIT ${count}`;
  const firstOf = (ids: string) => `SELECT found.id FROM (
      SELECT DISTINCT id FROM (${ids}) ids (id) WHERE ${pastCursor('id')} ORDER BY 1 ${direction}) found,
      LATERAL (SELECT FROM stockhold.reservations r WHERE r.id = found.id AND ${matches} OFFSET 0) matching
    ORDER BY found.id ${direction} LIMIT ${count}`;

  let ways: string[];
  if (reference) {
    ways = withReference(reference).map(first);
  } else if (named) {
    ways = [first()];
  } else if (customer) {
    ways = [
      firstOf(
        `SELECT r.id FROM stockhold.reservations r WHERE ${customer} AND r.bought_at IS NOT NULL OFFSET 0`,
      ),
    ];
  } else if (short) {
    ways = [firstOf(`SELECT reservation_id FROM stockhold.allocations a WHERE ${IS_WAITING} OFFSET 0`)];
  } else if (numbers.item || (numbers.location && !status)) {
    ways = allocationRanges(numbers, status).map((range) =>
      firstOf(`SELECT reservation_id FROM stockhold.allocations a WHERE ${range}`),
    );
  } else if (status || numbers.client) {
    const stored = status
      ? `'{${status}${status === 'expired' ? ',held' : ''}}'::stockhold.reservation_status[]`
      : 'enum_range(NULL::stockhold.reservation_status)';
    ways = [
      `SELECT found.id FROM stockhold.clients c, unnest(${stored}) stored, LATERAL (${first(isListed('c.id', 'stored'))}) found
      WHERE ${allOf(numbers.client && `c.id = ${numbers.client}`)}`,
    ];
  } else {
    ways = [first()];
  }
  const found = await readPage<{ id: string }>(
    database,
    `SELECT DISTINCT id FROM (${ways.map((way) => `(${way})`).join(' UNION ALL ')}) found ORDER BY id ${direction} LIMIT ${count}`,
    parameters.values,
  );
  return found.map((row) => row.id);
}

/** Overdue holds, the first due first, until they have `lines` between them. */
export async function findOverdueHolds(
  database: EntityManager,
  count: number,
  lines: number,
  except: string[],
): Promise<string[]> {
  const due = await database.query<{ id: string }[]>(
    `SELECT id FROM (
       SELECT id, sum(lines) OVER (ROWS UNBOUNDED PRECEDING) - lines AS before FROM (
         SELECT id, cardinality(item_ids) AS lines FROM stockhold.reservations r
         WHERE ${isOverdueHold()} AND id <> ALL ($1::uuid[]) ORDER BY expires_at LIMIT $2) due) counted
     WHERE before < $3`,
    [except, count, lines],
  );
  return due.map((hold) => hold.id);
}

/** How many holds no worker has marked expired, up to `most`, and for how many seconds the first has been overdue. */
export async function measureOverdueHolds(
  database: EntityManager,
  most: number,
): Promise<{ count: number; age: number }> {
  const [overdue] = await database.query<[{ count: number; age: number }]>(
    `SELECT count(*), coalesce(extract(epoch FROM stockhold.clock() - min(expires_at)), 0) AS age
     FROM (SELECT expires_at FROM stockhold.reservations r WHERE ${isOverdueHold()} ORDER BY expires_at LIMIT $1) due`,
    [most],
  );
  return overdue;
}
