import type { MigrationInterface, QueryRunner } from 'typeorm';

// Keys are the names that callers use, compared as bytes. An untracked item's lot is ''.
// There are no foreign keys: each would lock a second row for every row that checkout writes.
// Nothing is ever deleted from these tables, and the audit checks that they agree.
// Indexes that only lists need have a condition that a list's literal value proves and the engine's
// parameters do not, so that a plan which the engine made for a small table cannot have chosen one.
const SCHEMA = `
CREATE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS 'SELECT clock_timestamp()';

CREATE FUNCTION stockhold.lost_row() RETURNS bigint LANGUAGE plpgsql VOLATILE AS $$
BEGIN
  RAISE serialization_failure USING MESSAGE = 'a row changed while its item was locked';
END $$;

CREATE TABLE stockhold.installation (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid()
);
INSERT INTO stockhold.installation DEFAULT VALUES;

CREATE TABLE stockhold.locations (
  code text COLLATE "C" PRIMARY KEY,
  name text,
  time_zone text NOT NULL,
  priority integer NOT NULL,
  sellable boolean NOT NULL,
  -- The local day whose expiries have been applied to every item; null after an edit.
  reviewed_on date,
  revision integer NOT NULL DEFAULT 0
);

CREATE TABLE stockhold.items (
  sku text COLLATE "C" PRIMARY KEY,
  name text,
  search text COLLATE "C" NOT NULL,
  tracking text NOT NULL,
  gtin text COLLATE "C",
  min_shelf_life_days integer NOT NULL,
  safety_stock bigint NOT NULL,
  low_stock_threshold bigint,
  backorder_limit bigint NOT NULL,
  max_per_reservation bigint,
  components jsonb,
  shortfall bigint NOT NULL,
  backordered bigint NOT NULL,
  level text,
  lease jsonb,
  lot_count integer NOT NULL,
  generated integer,
  CONSTRAINT items_missing CHECK (shortfall >= 0 AND backordered >= 0)
) WITH (fillfactor = 90);
CREATE UNIQUE INDEX items_gtin ON stockhold.items (lpad(gtin, 14, '0')) WHERE gtin IS NOT NULL;
CREATE INDEX items_kits ON stockhold.items (sku) WHERE components IS NOT NULL;
CREATE INDEX items_generated ON stockhold.items (generated) WHERE generated IS NOT NULL;
CREATE INDEX items_level ON stockhold.items (level, sku) WHERE level <> 'ok';
CREATE INDEX items_short ON stockhold.items (sku) WHERE shortfall + backordered > 0;

-- Not pg_trgm: an extension belongs to the whole database, which may be a shop's, and a schema's dump lacks it.
CREATE FUNCTION stockhold.trigrams(words text) RETURNS integer[] LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE AS $$
DECLARE hashes integer[] := '{}';
BEGIN
  FOR at IN 1..length(words) - 2 LOOP hashes[at] := hashtext(substr(words, at, 3) COLLATE "C"); END LOOP;
  RETURN hashes;
END $$;
CREATE INDEX items_search ON stockhold.items USING gin (stockhold.trigrams(search))
  WITH (gin_pending_list_limit = 1024);

CREATE TABLE stockhold.lots (
  sku text COLLATE "C" NOT NULL,
  code text COLLATE "C" NOT NULL,
  receipt integer NOT NULL,
  -- Undated lots are 'infinity', here and in balances, so that one index range finds all good lots in order.
  expires_on date NOT NULL,
  status text NOT NULL,
  note text,
  notice text,
  PRIMARY KEY (sku, code)
);
CREATE INDEX lots_by_expiry ON stockhold.lots (expires_on, sku, code) WHERE expires_on IS NOT NULL;
CREATE INDEX lots_by_code ON stockhold.lots (code) WHERE code <> '';
CREATE INDEX lots_withdrawn ON stockhold.lots (sku) WHERE status <> 'active';

CREATE TABLE stockhold.balances (
  sku text COLLATE "C" NOT NULL,
  lot text COLLATE "C" NOT NULL,
  location text COLLATE "C" NOT NULL,
  on_hand bigint NOT NULL,
  held bigint NOT NULL,
  committed bigint NOT NULL,
  counted_at timestamptz,
  moved_at timestamptz,
  expires_on date NOT NULL,
  receipt integer NOT NULL,
  -- Indexed in place of the counters, so that an ordinary reservation updates no index.
  lot_state text GENERATED ALWAYS AS (
    CASE WHEN lot = '' OR on_hand = 0 THEN NULL
         WHEN held + committed = 0 THEN 'free'
         WHEN held + committed < on_hand THEN 'mixed'
         ELSE 'taken' END
  ) STORED,
  PRIMARY KEY (sku, lot, location),
  CONSTRAINT balances_never_oversold CHECK (held >= 0 AND committed >= 0 AND held + committed <= on_hand)
) WITH (fillfactor = 50);
CREATE INDEX balances_to_pick ON stockhold.balances (sku, location, expires_on, receipt)
  WHERE lot_state IN ('free', 'mixed');
CREATE INDEX balances_allocated ON stockhold.balances (sku, location, expires_on)
  WHERE lot_state IN ('mixed', 'taken');
CREATE INDEX balances_stocked ON stockhold.balances (sku, expires_on, receipt) WHERE lot_state IS NOT NULL;

CREATE TABLE stockhold.reservations (
  id uuid PRIMARY KEY,
  created_at timestamptz NOT NULL,
  expires_at timestamptz,
  version integer NOT NULL,
  min_shelf_life_days integer NOT NULL,
  late boolean NOT NULL,
  client text COLLATE "C" NOT NULL,
  reference text COLLATE "C",
  status text COLLATE "C" NOT NULL,
  skus text[] COLLATE "C" NOT NULL,
  lines json NOT NULL,
  locations json,
  metadata json,
  late_shortages json
);
-- Finds every reservation with a reference, and lets only one of them be live.
CREATE UNIQUE INDEX reservations_reference ON stockhold.reservations (
  reference,
  (CASE WHEN status IN ('released', 'expired') THEN id ELSE '00000000-0000-0000-0000-000000000000' END)
) WHERE reference IS NOT NULL;
CREATE INDEX reservations_due ON stockhold.reservations (expires_at) WHERE status = 'held';
CREATE INDEX reservations_by_status ON stockhold.reservations (status, id) WHERE status <> '';
CREATE INDEX reservations_by_client ON stockhold.reservations (client, id) WHERE client <> '';

-- Units that an order is missing are in a row of their own, with the location ''.
CREATE TABLE stockhold.allocations (
  reservation_id uuid NOT NULL,
  quantity bigint NOT NULL,
  fulfilled bigint NOT NULL,
  returned bigint NOT NULL,
  shortfall bigint NOT NULL,
  backordered bigint NOT NULL,
  -- The hold's deadline; 'infinity' once paid; null when nothing is left to ship.
  open_until timestamptz,
  sku text COLLATE "C" NOT NULL,
  kit text COLLATE "C" NOT NULL,
  location text COLLATE "C" NOT NULL,
  lot text COLLATE "C" NOT NULL,
  PRIMARY KEY (sku, reservation_id, kit, location, lot),
  CONSTRAINT allocations_in_range CHECK (least(quantity, returned, fulfilled - returned, shortfall, backordered) >= 0)
);
CREATE INDEX allocations_open ON stockhold.allocations (sku, open_until) WHERE open_until IS NOT NULL;
CREATE INDEX allocations_waiting ON stockhold.allocations (sku, (open_until <> 'infinity'), reservation_id)
  WHERE location = '' AND open_until IS NOT NULL;
CREATE INDEX allocations_by_lot ON stockhold.allocations (sku, lot, reservation_id) WHERE lot <> '';
CREATE INDEX allocations_by_kit ON stockhold.allocations (kit, reservation_id) WHERE kit <> '';
CREATE INDEX allocations_by_location ON stockhold.allocations (location, reservation_id) WHERE location <> '';

CREATE TABLE stockhold.movements (
  id bigint GENERATED ALWAYS AS IDENTITY,
  at timestamptz NOT NULL,
  on_hand bigint NOT NULL,
  held bigint NOT NULL,
  committed bigint NOT NULL,
  reservation_id uuid,
  kind text NOT NULL,
  sku text COLLATE "C" NOT NULL,
  location text COLLATE "C" NOT NULL,
  lot text COLLATE "C" NOT NULL,
  client text NOT NULL,
  cause json,
  -- Also serves the whole ledger in order, by merging the few locations.
  PRIMARY KEY (location, id)
);
CREATE INDEX movements_by_sku ON stockhold.movements (sku, id) WHERE sku <> '';
CREATE INDEX movements_by_lot ON stockhold.movements (lot, id) WHERE lot <> '';
CREATE INDEX movements_by_reservation ON stockhold.movements (reservation_id) WHERE reservation_id IS NOT NULL;
CREATE INDEX movements_physical ON stockhold.movements (sku, lot, at) WHERE on_hand <> 0 AND kind <> 'counted';

CREATE FUNCTION stockhold.refuse_rewrite() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION 'the ledger is append-only';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON stockhold.movements
  FOR EACH STATEMENT EXECUTE FUNCTION stockhold.refuse_rewrite();

-- Ids come from a counter that is locked until commit, so they appear in order and without gaps.
CREATE TABLE stockhold.event_counter (
  singleton boolean PRIMARY KEY DEFAULT true,
  last_id bigint NOT NULL
);
INSERT INTO stockhold.event_counter (last_id) VALUES (0);

CREATE TABLE stockhold.events (
  id bigint PRIMARY KEY,
  created_at timestamptz NOT NULL,
  type text COLLATE "C" NOT NULL,
  data json NOT NULL
);

CREATE TABLE stockhold.idempotency (
  created_at timestamptz NOT NULL,
  created boolean NOT NULL,
  client text COLLATE "C" NOT NULL,
  key text COLLATE "C" NOT NULL,
  fingerprint text NOT NULL,
  body text NOT NULL,
  PRIMARY KEY (client, key)
);
CREATE INDEX idempotency_by_age ON stockhold.idempotency (created_at);

CREATE TABLE stockhold.api_keys (
  id uuid PRIMARY KEY DEFAULT gen_random_uuid(),
  client text COLLATE "C" NOT NULL,
  scope text NOT NULL,
  hash text COLLATE "C" NOT NULL UNIQUE,
  hint text NOT NULL,
  created_at timestamptz NOT NULL DEFAULT stockhold.clock(),
  revoked_at timestamptz
);

-- The default compression takes longer than all the rest of a large cart's writes.
DO $$
BEGIN
  ALTER TABLE stockhold.idempotency ALTER body SET COMPRESSION lz4;
  ALTER TABLE stockhold.events ALTER data SET COMPRESSION lz4;
  ALTER TABLE stockhold.reservations ALTER lines SET COMPRESSION lz4, ALTER skus SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;
`;

// Node and PostgreSQL may know one zone by different names; one with the same offset is the next best.
const FIRST_LOCATIONS = `
INSERT INTO stockhold.locations (code, name, priority, sellable, time_zone)
SELECT location.*, zone.name
FROM (VALUES ('main', 'Main', 0, true), ('quarantine', 'Quarantine', 1000, false)) location,
     (SELECT name FROM pg_timezone_names
      ORDER BY name = $1 DESC, utc_offset = make_interval(mins => $2) DESC, name LIKE 'Etc/%' DESC, name
      LIMIT 1) zone`;

export class Inventory1799020800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(SCHEMA);
    const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
    await runner.query(FIRST_LOCATIONS, [timeZone, -new Date().getTimezoneOffset()]);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting would delete the ledger; restore a backup instead.'));
  }
}
