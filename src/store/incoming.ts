import type { EntityManager } from 'typeorm';
import { type IncomingFacts, incomingView, type IncomingView } from '../inventory/incoming.js';
import type { IncomingStatus } from '../inventory/records.js';
import { LIMITS } from '../limits.js';
import { instantIn } from './batch/ids.js';
import { dayOf } from './batch/rows.js';
import { allOf, numbersOf, Parameters, readPage } from './lists.js';
import { skuOf } from './predicates.js';

export interface IncomingFilters {
  id?: string;
  status?: IncomingStatus | undefined;
  sku?: string | undefined;
  /** At either end. */
  location?: string | undefined;
  reference?: string | undefined;
  /** Who asks. One that is confined to some locations sees only what comes to them or leaves them. */
  reader: string;
  /** The id that the page starts after. */
  before?: string | undefined;
  limit: number;
}

const place = (id: string): string =>
  `(SELECT json_build_object('code', code) FROM stockhold.locations WHERE id = ${id})`;
const ITS_LINES = 'stockhold.incoming_lines n WHERE n.incoming_id = h.id';

type Row = Omit<IncomingFacts, 'createdAt'>;

/** Newest first. A page also ends once it has as many lines as one request may. */
export async function listIncoming(
  database: EntityManager,
  filters: IncomingFilters,
): Promise<{ found: IncomingView[]; more: boolean }> {
  const numbers = await numbersOf(database, filters);
  if (!numbers) return { found: [], more: false };
  const { id, status, reference, reader, before, limit } = filters;
  const values = new Parameters();
  const conditions = allOf(
    id && `h.id = ${values.add(id, 'uuid')}`,
    before && `h.id < ${values.add(before, 'uuid')}`,
    status && `h.status = ${values.add(status, 'text')} AND h.status <> ''`,
    reference && `h.reference = ${values.add(reference, 'text')}`,
    numbers.location && `${numbers.location} IN (h.from_id, h.to_id)`,
    numbers.item &&
      `h.id IN (SELECT incoming_id FROM stockhold.incoming_lines WHERE item_id = ${numbers.item})`,
    `((SELECT location_ids FROM stockhold.clients WHERE name = ${values.add(reader, 'text')})
      && ARRAY[h.from_id, h.to_id]) IS NOT FALSE`,
  );
  const rows = await readPage<Row | (Omit<Row, 'lines'> & { lines: null })>(
    database,
    `SELECT h.id, h.status, ${place('h.from_id')} AS "from", ${place('h.to_id')} AS "to", h.reference, h.presell, h.lost,
       ${dayOf('h.expected_on')} AS "expectedOn", (SELECT name FROM stockhold.clients WHERE id = h.client_id) AS client,
       CASE WHEN rank <= ${limit} AND earlier < ${LIMITS.lines} THEN (
         SELECT json_agg(json_build_object('sku', ${skuOf('n.item_id')}, 'lot', lot, 'quantity', quantity, 'received', received)
                         ORDER BY position)
         FROM ${ITS_LINES}) END AS lines
     FROM (SELECT *, row_number() OVER page AS rank, sum(size) OVER page - size AS earlier
           FROM (SELECT *, (SELECT max(position) + 1 FROM ${ITS_LINES}) AS size FROM stockhold.incoming h
                 WHERE ${conditions} ORDER BY id DESC LIMIT ${limit + 1}) sized
           WINDOW page AS (ORDER BY id DESC)) h
     ORDER BY h.id DESC`,
    values.values,
  );
  const found = rows.flatMap((row) =>
    row.lines ? incomingView({ ...row, createdAt: instantIn(row.id) }) : [],
  );
  return { found, more: found.length < rows.length };
}
