// From format 1's tables, renamed to old_*, to the new ones. Each reads the rows `o` that `$range` allows.

const itemId = (sku: string) => `(SELECT id FROM item_ids WHERE sku = ${sku})`;

const recipe = (components: string) => `(
  SELECT jsonb_agg(jsonb_build_array(${itemId(`part ->> 'sku'`)}, part -> 'quantity') ORDER BY rank)
  FROM jsonb_array_elements(${components}) WITH ORDINALITY parts (part, rank))`;

/** Left joins, so that a row which refers to nothing fails on its null, and is not dropped. */
const PLACE = `
  LEFT JOIN item_ids i ON i.sku = o.sku
  LEFT JOIN stockhold.locations place ON place.code = o.location
  LEFT JOIN stockhold.old_lots l ON l.sku = o.sku AND l.code = o.lot`;
const LOT_NUMBER = `CASE WHEN o.lot = '' THEN 0 ELSE l.receipt END`;

/** Equal causes become one row. */
const CAUSE_ID = `encode(substr(sha256(convert_to(o.cause::text, 'UTF8')), 1, 16), 'hex')::uuid`;

export const NUMBER_NAMES = `
  CREATE TEMP TABLE item_ids ON COMMIT DROP AS
  SELECT sku, row_number() OVER (ORDER BY sku)::integer AS id FROM stockhold.old_items;
  CREATE UNIQUE INDEX ON item_ids (sku) INCLUDE (id);
  ANALYZE item_ids;
  SELECT setval('stockhold.item_ids', max(id)) FROM item_ids;

  INSERT INTO stockhold.clients (name)
  SELECT 'system' UNION SELECT client FROM stockhold.api_keys
  UNION SELECT DISTINCT client FROM stockhold.old_reservations
  UNION SELECT DISTINCT client COLLATE "C" FROM stockhold.old_movements
  UNION SELECT DISTINCT client FROM stockhold.old_idempotency;
  ANALYZE stockhold.clients, stockhold.locations;

  INSERT INTO stockhold.causes (id, source_id, reason, reference, note)
  SELECT ${CAUSE_ID}, (cause::json ->> 'id')::uuid, cause::json ->> 'reason', cause::json ->> 'reference', cause::json ->> 'note'
  FROM (SELECT DISTINCT cause::text FROM stockhold.old_movements WHERE cause IS NOT NULL) o`;

export const COPIES = {
  items: `
    INSERT INTO stockhold.items (id, sku, name, search, tracking, gtin, min_shelf_life_days, safety_stock,
      low_stock_threshold, backorder_limit, max_per_reservation, shortfall, backordered, lease, lot_count, generated,
      level, components)
    SELECT i.id, sku, name, translate(search, E'\\n', ' '), tracking, gtin, min_shelf_life_days, safety_stock,
      low_stock_threshold, backorder_limit, max_per_reservation, shortfall, backordered, lease, lot_count, generated,
      coalesce(level, 'new'), CASE WHEN components IS NOT NULL THEN ${recipe('components')} END
    FROM stockhold.old_items o JOIN item_ids i USING (sku) WHERE $range`,

  balances: `
    INSERT INTO stockhold.balances (item_id, lot_number, location_id, on_hand, held, committed, counted_at, moved_at, expires_on)
    SELECT i.id, ${LOT_NUMBER}, place.id, on_hand, held, committed, counted_at, moved_at, o.expires_on
    FROM stockhold.old_balances o ${PLACE} WHERE $range`,

  reservations: `
    INSERT INTO stockhold.reservations (id, expires_at, client_id, status, version, min_shelf_life_days, late, reference,
      late_shortages, metadata, item_ids, location_ids, lines)
    SELECT o.id, expires_at, c.id, status::stockhold.reservation_status, version, min_shelf_life_days, late, reference,
      late_shortages, CASE WHEN metadata::text <> '{}' THEN metadata END,
      ARRAY(SELECT ${itemId('name')} FROM unnest(skus) name),
      CASE WHEN locations IS NOT NULL THEN ARRAY(
        SELECT (SELECT id FROM stockhold.locations WHERE code = wanted) FROM json_array_elements_text(locations) wanted) END,
      (SELECT concat('[', string_agg(concat('[', ${itemId('line.sku')}, ',', quantity, CASE
                WHEN components IS NOT NULL THEN concat(',', released, ',', coalesce(requested::text, 'null'), ',', ${recipe('components')})
                WHEN requested IS NOT NULL THEN concat(',', released, ',', requested)
                WHEN released > 0 THEN concat(',', released) END, ']'), ','), ']')::json
       FROM json_to_recordset(lines) line (sku text COLLATE "C", quantity bigint, released bigint, requested bigint, components jsonb))
    FROM stockhold.old_reservations o LEFT JOIN stockhold.clients c ON c.name = o.client WHERE $range`,

  allocations: `
    INSERT INTO stockhold.allocations (reservation_id, open_until, quantity, fulfilled, returned, shortfall, backordered,
      item_id, lot_number, kit_id, location_id, listed)
    SELECT reservation_id, coalesce(open_until, '-infinity'), nullif(quantity, 0), nullif(fulfilled, 0), nullif(returned, 0),
      nullif(shortfall, 0), nullif(backordered, 0), i.id, ${LOT_NUMBER}, CASE WHEN kit <> '' THEN ${itemId('kit')} END,
      CASE WHEN o.location = '' THEN 0 ELSE place.id END, o.location <> ''
    FROM stockhold.old_allocations o ${PLACE} WHERE $range`,

  movements: `
    INSERT INTO stockhold.movements (id, at, on_hand, held, committed, run_end, reservation_id, cause_id, item_id,
      lot_number, client_id, kind, location_id)
    SELECT o.id, at, nullif(on_hand, 0), nullif(held, 0), nullif(committed, 0),
      CASE WHEN reservation_id IS NOT NULL THEN o.id END, reservation_id, ${CAUSE_ID}, i.id,
      ${LOT_NUMBER}, c.id, kind::stockhold.movement_kind, place.id
    FROM stockhold.old_movements o ${PLACE} LEFT JOIN stockhold.clients c ON c.name = o.client COLLATE "C" WHERE $range`,

  idempotency: `
    INSERT INTO stockhold.idempotency (created_at, client_id, created, key, fingerprint, body)
    SELECT created_at, c.id, created, key, left(fingerprint, 11), body
    FROM stockhold.old_idempotency o LEFT JOIN stockhold.clients c ON c.name = o.client WHERE $range`,
};

export const LOT_CODES = 'SELECT DISTINCT code FROM stockhold.old_lots o WHERE $range';

/** $1 and $2: the codes in the range, and their look-alike keys. */
export const COPY_LOTS = `
  INSERT INTO stockhold.lots (item_id, number, expires_on, code, look_alike_key, status, note, notice)
  SELECT i.id, receipt, expires_on, code, keys.key, status, note, notice
  FROM stockhold.old_lots o LEFT JOIN item_ids i USING (sku)
  LEFT JOIN unnest($1::text[], $2::text[]) keys (code, key) USING (code) WHERE $range`;

export const PACK_EVENTS = `
  ALTER TABLE stockhold.events RENAME data TO body;
  ALTER TABLE stockhold.events ALTER body TYPE text;
  DO $$
  BEGIN
    ALTER TABLE stockhold.events ALTER body SET COMPRESSION lz4;
  EXCEPTION WHEN feature_not_supported THEN NULL;
  END $$`;
