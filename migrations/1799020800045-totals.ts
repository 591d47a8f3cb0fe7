import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
-- A copy of whether the lot is quarantined or recalled, so that picking never passes over those.
ALTER TABLE stockhold.balances ADD withdrawn boolean NOT NULL DEFAULT false;
UPDATE stockhold.balances b SET withdrawn = true FROM stockhold.lots l
WHERE l.item_id = b.item_id AND l.number = b.lot_number AND l.status <> 'active';
CREATE INDEX balances_to_pick ON stockhold.balances (item_id, location_id, expires_on, lot_number)
  WHERE lot_state IN ('free', 'mixed') AND NOT withdrawn;
CREATE INDEX balances_allocated ON stockhold.balances ((item_id + 0), (location_id + 0), withdrawn, expires_on)
  WHERE lot_state IN ('mixed', 'taken');

-- Sums of the lots' balances, so that counting an item's units takes no longer for its having many lots.
CREATE TABLE stockhold.lot_totals (
  on_hand bigint NOT NULL,
  held bigint NOT NULL,
  committed bigint NOT NULL,
  item_id integer NOT NULL,
  expires_on date NOT NULL,
  location_id smallint NOT NULL,
  withdrawn boolean NOT NULL,
  stocked boolean NOT NULL GENERATED ALWAYS AS (on_hand > 0) STORED
) WITH (fillfactor = 50);
INSERT INTO stockhold.lot_totals
SELECT sum(on_hand), sum(held), sum(committed), item_id, expires_on, location_id, withdrawn
FROM stockhold.balances WHERE lot_state IS NOT NULL GROUP BY item_id, expires_on, location_id, withdrawn;
ALTER TABLE stockhold.lot_totals ADD PRIMARY KEY (item_id, location_id, expires_on, withdrawn);
CREATE INDEX lot_totals_stocked ON stockhold.lot_totals ((item_id + 0)) WHERE stocked;

-- Orders that wait in one queue could all use the same units.
ALTER TABLE stockhold.allocations ADD queue bigint;
UPDATE stockhold.allocations a
SET queue = hashtextextended((r.client_id, r.location_ids, r.min_shelf_life_days, a.shortfall > 0)::text, 0)
FROM stockhold.reservations r WHERE r.id = a.reservation_id AND a.location_id = 0 AND a.open_until > '-infinity';
CREATE INDEX allocations_waiting ON stockhold.allocations ((item_id + 0), queue, (open_until <> 'infinity'), reservation_id)
  WHERE location_id = 0 AND open_until > '-infinity'`;

/** What keeps a command's cost apart from the number of an item's lots and waiting orders. */
export class Totals1799020800045 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore the backup that was made before the upgrade.'));
  }
}
