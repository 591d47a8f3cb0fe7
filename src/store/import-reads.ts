// What the check of a file reads of the stock tables. Everything else it learns from a dry run of the rules.

import type { EntityManager } from 'typeorm';
import { isOverdue } from './predicates.js';

export interface Place {
  code: string;
  name: string | null;
  timeZone: string;
  sellable: boolean;
  transit: boolean;
}

export const readPlaces = (manager: EntityManager): Promise<Place[]> =>
  manager.query('SELECT code, name, time_zone AS "timeZone", sellable, transit FROM stockhold.locations');

/** A relation with the column `sku`, to join a file's rows to. */
export const KNOWN_SKUS = '(SELECT sku FROM stockhold.items)';

/** Likewise, with `sku`, `lot` ('' for none), `location` and `on_hand`. */
export const STOCKED_BALANCES = `(
  SELECT i.sku, coalesce(l.code, '') AS lot, place.code AS location, b.on_hand
  FROM stockhold.balances b JOIN stockhold.items i ON i.id = b.item_id JOIN stockhold.locations place ON place.id = b.location_id
  LEFT JOIN stockhold.lots l ON l.item_id = b.item_id AND l.number = b.lot_number WHERE b.on_hand > 0)`;

const ofBalance = (row: string): string =>
  `${row}.item_id = b.item_id AND ${row}.lot_number + 0 = b.lot_number AND ${row}.location_id + 0 = b.location_id`;

// An item's movements are numbered in order of time, so only those since the instant need be read.
// The test against 0 is the condition of the index. A hold that was overdue by then held nothing.
const ALLOCATED_AT = `
  SELECT c.index::int - 1 AS index,
         greatest(0, b.held - since.held - overdue.held)::float8 AS held,
         greatest(0, b.committed - since.committed)::float8 AS committed
  FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[]) WITH ORDINALITY AS c (sku, lot, location, at, index)
  JOIN stockhold.items i ON i.sku = c.sku JOIN stockhold.locations place ON place.code = c.location
  JOIN stockhold.balances b ON b.item_id = i.id AND b.location_id = place.id AND b.lot_number = CASE c.lot WHEN '' THEN 0 ELSE (
    SELECT number FROM stockhold.lots WHERE code = c.lot AND code <> '' AND item_id = i.id AND NOT merged) END,
  LATERAL (
    SELECT coalesce(sum(m.held), 0) AS held, coalesce(sum(m.committed), 0) AS committed
    FROM stockhold.movements m
    WHERE ${ofBalance('m')} AND m.item_id > 0
      AND m.id > coalesce((
        SELECT id FROM stockhold.movements WHERE item_id = b.item_id AND item_id > 0 AND at <= c.at ORDER BY id DESC LIMIT 1), 0)
      AND NOT (m.kind = 'expired' AND EXISTS (
        SELECT FROM stockhold.reservations r WHERE r.id = m.reservation_id AND r.expires_at <= c.at))) since,
  LATERAL (
    SELECT coalesce(sum(a.quantity), 0) AS held FROM stockhold.allocations a
    WHERE ${ofBalance('a')} AND ${isOverdue('c.at')}) overdue`;

/** What was held and committed of each balance at its instant, by its index. One that had none may be left out. */
export function readAllocatedAt(
  manager: EntityManager,
  balances: { sku: string; lot: string; location: string; at: Date }[],
): Promise<{ index: number; held: number; committed: number }[]> {
  const columns = (['sku', 'lot', 'location', 'at'] as const).map((key) => balances.map((it) => it[key]));
  return manager.query(ALLOCATED_AT, columns);
}

export async function findSerialTracked(database: EntityManager, skus: string[]): Promise<Set<string>> {
  const sql = `SELECT sku FROM stockhold.items WHERE sku = ANY ($1) AND tracking = 'serial'`;
  return new Set((await database.query<{ sku: string }[]>(sql, [skus])).map((it) => it.sku));
}
