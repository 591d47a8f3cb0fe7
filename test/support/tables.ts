// All the SQL that tests need on the stock tables: what the API cannot show, and damage that it cannot do.

/** Every hold that no worker has yet ended, overdue or not. */
export const OPEN_HOLDS = `SELECT id FROM stockhold.reservations WHERE status = 'held'`;
export const HOLDS_DUE_SOON = `${OPEN_HOLDS} AND expires_at < now() + '1 minute'`;

/** As stored, so overdue holds count until they are freed. $1 is a list of SKUs. */
export const HELD_UNITS =
  'SELECT sku, held FROM stockhold.balances JOIN stockhold.items ON id = item_id WHERE sku = ANY ($1) ORDER BY sku';

export const LEDGER_IDS = 'SELECT id FROM stockhold.movements ORDER BY id DESC';

/** The size of each table that a reservation adds to. */
export const ROW_COUNTS = ['reservations', 'allocations', 'movements', 'events', 'idempotency']
  .map((table) => `SELECT count(*) FROM stockhold.${table}`)
  .join(' UNION ALL ');

export const LOCK_ITEM = 'SELECT FROM stockhold.items WHERE sku = $1 FOR UPDATE';

export const NAME_ALL_ITEMS = 'UPDATE stockhold.items SET name = $1';

/** Items F10000 to F59999, all named Tablets. */
export const FILL_CATALOGUE = `
  INSERT INTO stockhold.items (sku, name, search, level)
  SELECT 'F' || n, 'Tablets', 'f' || n || ' tablets ', 'ok'
  FROM generate_series(10000, 59999) n`;
export const ANALYZE_CATALOGUE = 'ANALYZE stockhold.items';

/** Creates or edits the locations in $1, a JSON list, and starts no review of their items. */
export const PUT_LOCATIONS = `
  WITH wanted AS (
    SELECT * FROM json_to_recordset($1) AS l (code text, "timeZone" text, priority integer, sellable boolean, "onlyWhenNamed" boolean)),
  edited AS (
    UPDATE stockhold.locations l SET time_zone = w."timeZone", priority = w.priority, sellable = w.sellable,
      only_when_named = w."onlyWhenNamed" IS TRUE
    FROM wanted w WHERE w.code = l.code RETURNING l.code)
  INSERT INTO stockhold.locations (id, code, time_zone, priority, sellable, only_when_named)
  SELECT (SELECT max(id) FROM stockhold.locations) + row_number() OVER (), code, "timeZone", priority, sellable, "onlyWhenNamed" IS TRUE
  FROM wanted WHERE code NOT IN (SELECT code FROM edited)`;

/** Likewise for clients. */
export const PUT_CLIENTS = `
  INSERT INTO stockhold.clients (name, location_ids, max_hold_seconds)
  SELECT c.name, (SELECT array_agg(id) FROM stockhold.locations WHERE code = ANY (c.locations)), c."maxHoldSeconds"
  FROM json_to_recordset($1) AS c (name text, locations text[], "maxHoldSeconds" integer)
  ON CONFLICT (name) DO UPDATE SET location_ids = excluded.location_ids, max_hold_seconds = excluded.max_hold_seconds`;

/** Leaves only the built-in locations. Acting as a replica turns off the ledger's guard. */
export const EMPTY_STOCK = `
  SET LOCAL session_replication_role = replica;
  ${[
    'items',
    'lots',
    'balances',
    'lot_totals',
    'reservations',
    'allocations',
    'movements',
    'incoming',
    'incoming_lines',
  ]
    .map((table) => `DELETE FROM stockhold.${table};`)
    .join(' ')}
  UPDATE stockhold.clients SET location_ids = NULL;
  DELETE FROM stockhold.locations WHERE code NOT IN ('main', 'quarantine') AND NOT transit;
  UPDATE stockhold.directory SET revision = DEFAULT`;

/** Each new reservation notes whether its commit will wait for the disk. */
export const NOTE_COMMIT_MODE = `
  ALTER TABLE stockhold.reservations ADD waited text DEFAULT current_setting('synchronous_commit')`;
export const COMMIT_MODES = 'SELECT waited FROM stockhold.reservations';

export const LEDGER_EDITS = [
  'UPDATE stockhold.movements SET on_hand = 0',
  'DELETE FROM stockhold.movements',
  'TRUNCATE stockhold.movements',
];

/** Makes the write of a reservation with the reference "poison" fail. */
export const REJECT_POISON = `ALTER TABLE stockhold.reservations ADD CHECK (reference <> 'poison')`;

/** Makes every change of one reservation fail, until `UNFREEZE_RESERVATION`. */
export const freezeReservation = (id: string) => `
  CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''stuck''; END';
  CREATE TRIGGER fail BEFORE UPDATE ON stockhold.reservations FOR EACH ROW WHEN (old.id = '${id}')
  EXECUTE FUNCTION fail()`;
export const UNFREEZE_RESERVATION = 'DROP FUNCTION fail CASCADE';

/** Gives BENT 9 on hand and 1 held, forgets all backorders, and loses the balances of GONE. */
export const DAMAGE_COUNTERS = `
  UPDATE stockhold.balances SET on_hand = 9, held = 1 WHERE item_id = (SELECT id FROM stockhold.items WHERE sku = 'BENT');
  UPDATE stockhold.items SET backordered = 0;
  DELETE FROM stockhold.balances WHERE item_id = (SELECT id FROM stockhold.items WHERE sku = 'GONE')`;

/** What stops an oversale in the database itself. */
export const DROP_OVERSALE_GUARDS = `
  ALTER TABLE stockhold.balances DROP CONSTRAINT balances_never_oversold;
  CREATE OR REPLACE FUNCTION stockhold.lost_row() RETURNS bigint LANGUAGE sql AS 'SELECT 0::bigint'`;

/** The words of the engine's statements that take the items' locks. */
export const ITEM_LOCKS = /FOR NO KEY UPDATE( SKIP LOCKED)?/;
