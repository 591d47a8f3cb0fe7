import type { EntityManager } from 'typeorm';
import type { MovementKind, Reason } from '../inventory/records.js';
import { allOf, type Named, numbersOf, Parameters, readPage } from './lists.js';
import { lotOf, skuOf } from './predicates.js';

export interface LedgerFilters extends Omit<Named, 'client'> {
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
}

/** The first `count` movements before an id, newest first, under today's names. */
export async function findMovements(
  database: EntityManager,
  filters: LedgerFilters,
  before: number,
  count: number,
): Promise<MovementRow[]> {
  const numbers = await numbersOf(database, filters);
  if (!numbers) return [];
  const { item, location } = numbers;
  const parameters = new Parameters();
  const lot = filters.lot && parameters.add(filters.lot, 'text');
  const reservation = filters.reservationId && parameters.add(filters.reservationId, 'uuid');
  const [ofItem, atLocation] = [item && `m.item_id = ${item}`, location && `m.location_id = ${location}`];
  const newest = (...conditions: unknown[]) =>
    `SELECT * FROM stockhold.movements m WHERE ${allOf(...conditions, `m.id < ${before}`)} ORDER BY m.id DESC LIMIT ${count}`;

  let chosen: string;
  if (reservation) {
    // Two runs that were written at the same moment may overlap.
    chosen = `SELECT DISTINCT m.* FROM stockhold.movements head, LATERAL (
        SELECT * FROM stockhold.movements WHERE location_id = head.location_id AND id BETWEEN head.id AND head.run_end OFFSET 0) m
      WHERE head.reservation_id = ${reservation} AND head.run_end IS NOT NULL AND m.reservation_id = ${reservation}
        AND ${allOf(ofItem, atLocation, lot && `${lotOf('m', 'code')} = ${lot}`, `m.id < ${before}`)}`;
  } else if (lot) {
    chosen = `SELECT m.* FROM stockhold.lots l,
        LATERAL (${newest('m.item_id = l.item_id AND m.lot_number = l.number AND m.lot_number > 0', atLocation)}) m
      WHERE ${allOf(`l.code = ${lot}`, item && `l.item_id = ${item}`)}`;
  } else if (item || location) {
    chosen = newest(ofItem, atLocation);
  } else {
    // The ledger is indexed by location first, so its newest rows are among the newest of each location.
    chosen = `SELECT m.* FROM stockhold.locations place, LATERAL (${newest('m.location_id = place.id')}) m`;
  }
  return readPage(
    database,
    `SELECT m.id, m.at, m.kind, ${skuOf('m.item_id')} AS sku, place.code AS location, ${lotOf('m', 'code')} AS lot,
       coalesce(m.on_hand, 0) AS delta, coalesce(m.held, 0) AS "heldDelta", coalesce(m.committed, 0) AS "committedDelta",
       c.name AS client, m.reservation_id AS "reservationId", cause.source_id AS "causeId", cause.reason, cause.reference, cause.note
     FROM (SELECT * FROM (${chosen}) chosen ORDER BY id DESC LIMIT ${count}) m
     JOIN stockhold.locations place ON place.id = m.location_id JOIN stockhold.clients c ON c.id = m.client_id
     LEFT JOIN stockhold.causes cause ON cause.id = m.cause_id
     ORDER BY m.id DESC`,
    parameters.values,
  );
}
