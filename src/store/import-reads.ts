// What the check of a file reads of the stock tables. Everything else it learns from a dry run of the rules.

import type { EntityManager } from 'typeorm';

export interface Place {
  code: string;
  name: string | null;
  timeZone: string;
  sellable: boolean;
}

export const readPlaces = (manager: EntityManager): Promise<Place[]> =>
  manager.query('SELECT code, name, time_zone AS "timeZone", sellable FROM stockhold.locations');

/** A relation with the column `sku`, to join a file's rows to. */
export const KNOWN_SKUS = '(SELECT sku FROM stockhold.items)';

/** Likewise, with `sku`, `lot` ('' for none), `location` and `on_hand`. */
export const STOCKED_BALANCES =
  '(SELECT sku, lot, location, on_hand FROM stockhold.balances WHERE on_hand > 0)';

// An item's movements are numbered in order of time, so only those since the instant need be read.
// The test against '' is the condition of the index. A hold that was overdue by then held nothing.
const ALLOCATED_AT = `
  SELECT c.index::int - 1 AS index,
         greatest(0, b.held - since.held - overdue.held)::float8 AS held,
         greatest(0, b.committed - since.committed)::float8 AS committed
  FROM unnest($1::text[], $2::text[], $3::text[], $4::timestamptz[]) WITH ORDINALITY AS c (sku, lot, location, at, index)
  JOIN stockhold.balances b ON b.sku = c.sku AND b.lot = c.lot AND b.location = c.location,
  LATERAL (
    SELECT coalesce(sum(m.held), 0) AS held, coalesce(sum(m.committed), 0) AS committed
    FROM stockhold.movements m
    WHERE m.sku = b.sku AND m.sku <> '' AND m.lot || '' = b.lot AND m.location || '' = b.location
      AND m.id > coalesce((
        SELECT id FROM stockhold.movements WHERE sku = b.sku AND sku <> '' AND at <= c.at ORDER BY id DESC LIMIT 1), 0)
      AND NOT (m.kind = 'expired' AND EXISTS (
        SELECT FROM stockhold.reservations r WHERE r.id = m.reservation_id AND r.expires_at <= c.at))) since,
  LATERAL (
    SELECT coalesce(sum(a.quantity), 0) AS held FROM stockhold.allocations a
    WHERE a.sku = b.sku AND a.lot = b.lot AND a.location = b.location AND a.open_until <= c.at) overdue`;

/** What was held and committed of each balance at its instant, by its index. One that had none may be left out. */
export function readAllocatedAt(
  manager: EntityManager,
  balances: { sku: string; lot: string; location: string; at: Date }[],
): Promise<{ index: number; held: number; committed: number }[]> {
  const columns = (['sku', 'lot', 'location', 'at'] as const).map((key) => balances.map((it) => it[key]));
  return manager.query(ALLOCATED_AT, columns);
}
