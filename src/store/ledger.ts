import type { EntityManager } from 'typeorm';
import type { MovementKind, Reason } from '../inventory/records.js';
import { type Columns, instant, lineOf, userText } from './csv.js';
import { isWithin, type Period, spansWith } from './ledger-spans.js';
import { allOf, type Named, type Numbers, numbersOf, Parameters, readPage } from './lists.js';
import { lotOf, skuOf } from './predicates.js';
import { withReference } from './reservations.js';

export interface LedgerFilters extends Named, Period {
  kind?: MovementKind | undefined;
  reference?: string | undefined;
  lot?: string | undefined;
  reservationId?: string | undefined;
}

export interface MovementRow {
  id: number;
  at: Date;
  kind: MovementKind;
  sku: string;
  location: string;
  lot: string | null;
  delta: number;
  heldDelta: number;
  committedDelta: number;
  client: string;
  reservationId: string | null;
  causeId: string | null;
  reason: Reason | null;
  reference: string | null;
  note: string | null;
  orderReference: string | null;
  occurredAt: string | null;
}

type LedgerPage = [database: EntityManager, filters: LedgerFilters, before: number, count: number];

/** The movements of the orders whose ids `orders` gives. Two runs that were written at the same moment may overlap. */
const ofOrders = (orders: string, where: string): string => `
  SELECT DISTINCT m.* FROM (${orders}) orders (id) JOIN stockhold.movements head ON head.reservation_id = orders.id, LATERAL (
    SELECT * FROM stockhold.movements WHERE location_id = head.location_id AND id BETWEEN head.id AND head.run_end OFFSET 0) m
  WHERE head.run_end IS NOT NULL AND m.reservation_id = orders.id AND ${where}`;

const referenceOf = (table: string, id: string): string =>
  `(SELECT reference FROM stockhold.${table} WHERE id = ${id})`;

/** A query that has the first `count` matches before an id among its rows. */
function choose(
  filters: LedgerFilters,
  numbers: Numbers,
  parameters: Parameters,
  before: number,
  count: number,
): string {
  const { item, location, client } = numbers;
  const lot = filters.lot && parameters.add(filters.lot, 'text');
  const reference = filters.reference && parameters.add(filters.reference, 'text');
  const kind = filters.kind && parameters.add(filters.kind, 'stockhold.movement_kind');
  const unindexed = allOf(isWithin(filters), kind && `m.kind = ${kind}`, client && `m.client_id = ${client}`);
  const matches = allOf(
    `m.id < ${before}`,
    item && `m.item_id = ${item}`,
    location && `m.location_id = ${location}`,
    unindexed,
  );
  const newest = (...conditions: unknown[]) =>
    `SELECT * FROM stockhold.movements m WHERE ${allOf(matches, ...conditions)} ORDER BY m.id DESC LIMIT ${count}`;
  const ofLot = lot && `${lotOf('m', 'code')} = ${lot}`;

  if (filters.reservationId) {
    const references = `${referenceOf('causes', 'm.cause_id')}, ${referenceOf('reservations', 'm.reservation_id')}`;
    const where = allOf(matches, ofLot, reference && `${reference} IN (${references})`);
    return ofOrders(`SELECT ${parameters.add(filters.reservationId, 'uuid')}`, where);
  }
  if (reference) {
    const orders = withReference(reference).map(
      (it) => `SELECT r.id FROM stockhold.reservations r WHERE ${it}`,
    );
    return `${ofOrders(orders.join(' UNION ALL '), allOf(matches, ofLot))}
      UNION SELECT m.* FROM stockhold.causes c, LATERAL (${newest('m.cause_id = c.id', ofLot)}) m WHERE c.reference = ${reference}`;
  }

  function among(range?: string): string {
    if (lot) {
      return `SELECT m.* FROM stockhold.lots l,
          LATERAL (${newest('m.item_id = l.item_id AND m.lot_number = l.number AND m.lot_number > 0', range)}) m
        WHERE ${allOf(`l.code = ${lot}`, item && `l.item_id = ${item}`)}`;
    }
    if (item || location) return newest(range);
    // The ledger is indexed by location first, so its newest rows are among the newest of each location.
    return `SELECT m.* FROM stockhold.locations place, LATERAL (${newest('m.location_id = place.id', range)}) m`;
  }
  if ((lot || item || location) && unindexed === 'true') return among();
  // Span by span from the newest, until the page is full.
  return `SELECT m.* FROM (${spansWith(filters, kind, client)} OFFSET 0) span, LATERAL (
      SELECT * FROM (${among('m.id BETWEEN span.first_id AND span.last_id')}) m ORDER BY id DESC LIMIT ${count}) m
    WHERE span.first_id < ${before} LIMIT ${count}`;
}

/** The first `count` movements before an id, newest first, under today's names. `select` picks from a `MovementRow`. */
async function read<Row>(select: string, ...[database, filters, before, count]: LedgerPage): Promise<Row[]> {
  const numbers = await numbersOf(database, filters);
  if (!numbers) return [];
  const parameters = new Parameters();
  return readPage(
    database,
    `SELECT ${select} FROM (
       SELECT m.id, m.at, m.kind, ${skuOf('m.item_id')} AS sku, place.code AS location, ${lotOf('m', 'code')} AS lot,
         coalesce(m.on_hand, 0) AS delta, coalesce(m.held, 0) AS "heldDelta", coalesce(m.committed, 0) AS "committedDelta",
         c.name AS client, m.reservation_id AS "reservationId", cause.source_id AS "causeId", cause.reason,
         coalesce(cause.reference, r.reference) AS reference, cause.note, r.reference AS "orderReference",
         ${instant('m.occurred_at')} AS "occurredAt"
       FROM (SELECT * FROM (${choose(filters, numbers, parameters, before, count)}) chosen ORDER BY id DESC LIMIT ${count}) m
       JOIN stockhold.locations place ON place.id = m.location_id JOIN stockhold.clients c ON c.id = m.client_id
       LEFT JOIN stockhold.causes cause ON cause.id = m.cause_id LEFT JOIN stockhold.reservations r ON r.id = m.reservation_id
       ORDER BY m.id DESC OFFSET 0) found`,
    parameters.values,
  );
}

export const findMovements = (...page: LedgerPage): Promise<MovementRow[]> => read('*', ...page);

export const LEDGER_COLUMNS: Columns = {
  id: 'id',
  created_at: instant('at'),
  kind: 'kind',
  sku: userText('sku'),
  location: userText('location'),
  lot: userText('lot'),
  delta: 'delta',
  held_delta: '"heldDelta"',
  committed_delta: '"committedDelta"',
  client: userText('client'),
  reservation_id: '"reservationId"',
  cause_id: '"causeId"',
  reason: 'reason',
  reference: userText('reference'),
  note: userText('note'),
  order_reference: userText('"orderReference"'),
  occurred_at: '"occurredAt"',
};

export const findMovementLines = (...page: LedgerPage): Promise<{ id: number; line: string }[]> =>
  read(`id, ${lineOf(LEDGER_COLUMNS)} AS line`, ...page);
