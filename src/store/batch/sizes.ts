import { type Query, statement } from '../../platform/database/statement.js';
import { allocationsOf } from '../predicates.js';
import { arrayOf } from './arrays.js';

/** Reservations whose size is not known yet, and how many rows a batch has room for. */
export interface Unweighed {
  ids: string[];
  inAll: number;
  each: number;
}

/** The batch's reservations have too many rows, so none was locked or read. */
export class TooManyRows extends Error {
  constructor(readonly rowsOf: Map<string, number>) {
    super();
  }
}

/** For the statements that follow the weighing in its round trip. */
export const RESERVATIONS_FIT = `current_setting('stockhold.fit', true) IS DISTINCT FROM 'false'`;

/** Only a kit or many units, as of serial numbers, can give a line many rows. */
const MAY_SPREAD = `r.lines::jsonb @? 'strict $[*] ? (@[1] >= 10 || @.size() > 4)'`;

/** Of the reservation `r`. Counting stops past `most`. */
export const rowsOfReservation = (most: string): string => `
  CASE WHEN cardinality(r.item_ids) <= ${most}::integer AND ${MAY_SPREAD} THEN greatest(cardinality(r.item_ids), (
    SELECT count(*) FROM (SELECT FROM unnest(r.item_ids) item, ${allocationsOf('item')} LIMIT ${most} + 1) counted))
  ELSE cardinality(r.item_ids) END`;

export const WEIGH_RESERVATIONS = statement(
  `WITH weighed AS MATERIALIZED (SELECT r.id, ${rowsOfReservation('$2')} AS size FROM stockhold.reservations r WHERE r.id = ANY ($1::uuid[]))
   SELECT (SELECT json_object_agg(id, size) FROM weighed), set_config('stockhold.fit', 'false', true)
   WHERE (SELECT sum(size) > $2 OR max(size) > $3::integer FROM weighed)`,
  ([sizes]) => new TooManyRows(new Map(Object.entries(JSON.parse(sizes!) as Record<string, number>))),
);

/** Gives a row only when the reservations do not fit. */
export const weighing = ({ ids, inAll, each }: Unweighed): Query => [
  WEIGH_RESERVATIONS,
  [arrayOf(ids), String(inAll), String(each)],
];
