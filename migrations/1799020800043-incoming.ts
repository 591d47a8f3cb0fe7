import type { MigrationInterface, QueryRunner } from 'typeorm';

const SCHEMA = `
CREATE TABLE stockhold.incoming (
  id uuid PRIMARY KEY,
  expected_on date NOT NULL,
  client_id integer NOT NULL,
  -- Null for a supplier's delivery.
  from_id smallint,
  to_id smallint NOT NULL,
  presell boolean NOT NULL,
  lost boolean NOT NULL,
  status text NOT NULL,
  reference text COLLATE "C"
);
-- Partial, so that a plan made for a tiny table cannot take it for the primary key.
CREATE INDEX incoming_by_status ON stockhold.incoming (status, id) WHERE status <> '';
CREATE INDEX incoming_by_reference ON stockhold.incoming (reference, id) WHERE reference IS NOT NULL;

CREATE TABLE stockhold.incoming_lines (
  incoming_id uuid NOT NULL,
  quantity bigint NOT NULL,
  received bigint NOT NULL,
  -- 0 once it has all come, or has been cancelled.
  due bigint NOT NULL,
  item_id integer NOT NULL,
  position smallint NOT NULL,
  -- A code and not a number, since a supplier may announce a lot that is not known yet.
  lot text COLLATE "C",
  PRIMARY KEY (incoming_id, position),
  CONSTRAINT incoming_lines_in_range CHECK (received >= 0 AND due BETWEEN 0 AND greatest(0, quantity - received))
);
CREATE INDEX incoming_lines_due ON stockhold.incoming_lines ((item_id + 0)) WHERE due > 0;
CREATE INDEX incoming_lines_by_lot ON stockhold.incoming_lines (item_id, lot);

ALTER TABLE stockhold.items ADD incoming bigint NOT NULL DEFAULT 0;

-- Known by its flag. A location that already has the code stays as it is, and this one takes the next that is free.
ALTER TABLE stockhold.locations ADD transit boolean NOT NULL DEFAULT false,
  ADD CONSTRAINT locations_transit CHECK (NOT (transit AND sellable));
INSERT INTO stockhold.locations (id, code, time_zone, priority, sellable, transit)
SELECT last + 1, (
         SELECT free FROM generate_series(1, last + 1) n, concat('(transit', ' ' || nullif(n, 1), ')') free
         WHERE free NOT IN (SELECT code FROM stockhold.locations) ORDER BY n LIMIT 1),
       time_zone, 1000001, false, true
FROM stockhold.locations, (SELECT max(id) AS last FROM stockhold.locations) ids WHERE code = 'main'`;

/** Suppliers' deliveries, and transfers in transit. */
export class Incoming1799020800043 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore the backup that was made before the upgrade.'));
  }
}
