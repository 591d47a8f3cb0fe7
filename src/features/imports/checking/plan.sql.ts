// From `entries`, the file row by row, to `plan`: one row for each balance, with what would become of it.
// Every statement reads the import's options from the one-row table `options`.

export const CREATE_OPTIONS = `
  CREATE TEMP TABLE options ON COMMIT DROP AS
  SELECT o.*, stockhold.clock() AS now FROM json_to_record($1) AS o (
    counting boolean, as_of timestamptz, create_items boolean, zero_missing boolean, lease_tokens text[],
    most bigint, headings text[], sku_heading text, lot_heading text, expiry_heading text, as_of_heading text)`;

// Counts: bins are summed, and a repeat within a bin counts once. Deliveries: every row is added.
const BALANCES = `
  SELECT sku, lot, location, min(row_number) AS row_number, min(count_column) AS count_column,
         sum(repeats) > count(*) AS repeated, sum(weight)::int AS weight, sum(quantity)::bigint AS quantity,
         bool_or(invalid) AS invalid, bool_or(disputed) AS disputed, bool_or(available) AS available,
         min(earliest) AS earliest, max(latest) AS latest, min(as_of) AS as_of, max(last_as_of) AS last_as_of,
         bool_or(undated) AS undated, max(name) AS name
  FROM (
    SELECT sku, lot, location, min(row_number) AS row_number, min(count_column) AS count_column,
           count(*) AS repeats, sum(weight) AS weight,
           CASE WHEN bool_or(o.counting) THEN max(quantity) ELSE sum(quantity) END AS quantity,
           bool_or(invalid) AS invalid, bool_or(o.counting) AND min(quantity) <> max(quantity) AS disputed,
           bool_or(available) AS available, min(expires_on) AS earliest, max(expires_on) AS latest,
           min(coalesce(e.as_of, o.as_of)) AS as_of, max(coalesce(e.as_of, o.as_of)) AS last_as_of,
           bool_or(coalesce(e.as_of, o.as_of) IS NULL) AS undated, max(name) AS name
    FROM entries e, options o
    WHERE (quantity IS NOT NULL OR invalid) AND location IS NOT NULL
    GROUP BY sku, lot, location, bin ORDER BY sku, lot, location, bin) bins
  GROUP BY sku, lot, location`;

const SAME_BALANCE = (a: string, b: string) =>
  `${a}.sku = ${b}.sku AND ${a}.lot = ${b}.lot AND ${a}.location = ${b}.location`;

/** Goods that came or went after the count, which the engine applies on top of it. */
const movedSince = (asOf: string) => `
  CASE WHEN b.moved_at > ${asOf} THEN coalesce((
    SELECT sum(m.on_hand) FROM stockhold.movements m
    WHERE m.sku = b.sku AND m.lot = b.lot AND m.location || '' = b.location AND m.at > ${asOf}
      AND m.on_hand <> 0 AND m.kind <> 'counted'), 0)::bigint ELSE 0 END`;

// An item's movements are numbered in order of time, so only those since the count need be read.
// The test against '' is the condition of the index.
const ITEM_MOVEMENTS = `stockhold.movements m WHERE m.sku = b.sku AND m.sku <> ''`;
const LAST_BEFORE_COUNT = `SELECT m.id FROM ${ITEM_MOVEMENTS} AND m.at <= c.as_of ORDER BY m.id DESC LIMIT 1`;

// What was held or committed when the figure was true. Taking it as it is now would count a later hold
// twice, once as available, and so invent stock. A hold that was overdue by then held nothing.
const ALLOCATED_THEN = `
  b.held + b.committed
  - (SELECT coalesce(sum(m.held + m.committed), 0) FROM ${ITEM_MOVEMENTS}
       AND m.id > coalesce((${LAST_BEFORE_COUNT}), 0) AND m.lot || '' = b.lot AND m.location || '' = b.location
       AND NOT (m.kind = 'expired' AND EXISTS (
         SELECT FROM stockhold.reservations r WHERE r.id = m.reservation_id AND r.expires_at <= c.as_of)))
  - (SELECT coalesce(sum(a.quantity), 0) FROM stockhold.allocations a
     WHERE ${SAME_BALANCE('a', 'b')} AND a.open_until <= c.as_of)`;

export const CREATE_PLAN = `
  CREATE TEMP TABLE plan ON COMMIT DROP AS
  WITH counts AS (
    SELECT *, min(earliest) OVER lots AS expires_on, max(latest) OVER lots AS other_date,
           row_number = min(row_number) OVER lots AS first_of_lot,
           bool_or(lot <> '') OVER items AS has_lots, max(name) OVER items AS item_name
    FROM (${BALANCES}) balances
    WINDOW lots AS (PARTITION BY sku, lot), items AS (PARTITION BY sku)),
  figures AS (
    SELECT c.*, i.sku IS NULL AS new_item, i.components IS NOT NULL AS kit, i.lease,
           coalesce(i.tracking, CASE WHEN c.has_lots THEN 'lot' ELSE 'none' END) AS tracking,
           c.lot <> '' AND l.code IS NULL AS new_lot, l.expires_on AS recorded,
           coalesce(b.on_hand, 0) AS before, o.counting AND c.as_of < b.counted_at AS outdated,
           CASE WHEN o.counting AND c.available AND b.sku IS NOT NULL
                THEN c.quantity + greatest(0, ${ALLOCATED_THEN})::bigint ELSE c.quantity END AS figure,
           CASE WHEN o.counting THEN ${movedSince('c.as_of')} ELSE coalesce(b.on_hand, 0) END AS on_top
    FROM counts c CROSS JOIN options o
    LEFT JOIN stockhold.items i ON i.sku = c.sku
    LEFT JOIN stockhold.lots l ON l.sku = c.sku AND l.code = c.lot
    LEFT JOIN stockhold.balances b ON ${SAME_BALANCE('b', 'c')}
    OFFSET 0)
  SELECT row_number, count_column, weight, sku, lot, location, expires_on, other_date, recorded, f.as_of,
         figure, before, figure + on_top AS after, repeated, disputed, tracking, new_item, new_lot, first_of_lot,
         CASE WHEN new_item THEN item_name END AS name, lease->>'owner' AS lessee,
         CASE WHEN invalid THEN 'invalid'
              WHEN disputed THEN 'disputed'
              WHEN new_item AND NOT o.create_items THEN 'unknown_sku'
              WHEN kit THEN 'kit'
              WHEN (lease->>'expiresAt')::float8 > extract(epoch FROM o.now) * 1000
                   AND lease->>'token' <> ALL (o.lease_tokens) THEN 'leased'
              WHEN tracking = 'none' AND lot <> '' THEN 'not_tracked'
              WHEN tracking <> 'none' AND lot = '' AND quantity = 0 THEN 'nothing_without_lot'
              WHEN tracking <> 'none' AND lot = '' THEN 'lot_required'
              WHEN lot = '' AND earliest IS NOT NULL THEN 'date_without_lot'
              WHEN lot <> '' AND expires_on <> other_date THEN 'two_dates'
              WHEN expires_on <> recorded THEN 'other_date'
              WHEN quantity > o.most THEN 'too_many'
              WHEN o.counting AND undated THEN 'undated'
              WHEN o.counting AND last_as_of > o.now THEN 'future'
              WHEN outdated THEN 'outdated'
              WHEN figure + on_top < 0 THEN 'overtaken'
         END AS fault
  FROM figures f, options o;
  ANALYZE plan (sku, lot, location, fault, repeated, tracking)`;

// A row that was skipped or refused still names its stock, and so keeps it from being emptied. Where the
// row's lot or location may be what is wrong, it keeps all of the item's.
export const CREATE_MISSING = `
  CREATE TEMP TABLE missing ON COMMIT DROP AS
  WITH places AS (SELECT location, min(as_of) AS as_of FROM plan WHERE fault IS NULL GROUP BY location),
  doubtful AS (
    SELECT sku FROM entries WHERE invalid
    UNION SELECT sku FROM plan WHERE fault NOT IN ('outdated', 'nothing_without_lot'))
  SELECT b.sku, b.lot, b.location, b.on_hand AS before, greatest(0, ${movedSince('p.as_of')}) AS after, p.as_of,
         o.zero_missing AND (b.counted_at > p.as_of) IS NOT TRUE AND doubtful.sku IS NULL AS emptied
  FROM stockhold.balances b JOIN places p USING (location) CROSS JOIN options o
  LEFT JOIN doubtful ON doubtful.sku = b.sku
  WHERE o.counting AND b.on_hand > 0
    AND NOT EXISTS (SELECT FROM entries e WHERE ${SAME_BALANCE('e', 'b')})
    AND NOT EXISTS (
      SELECT FROM entries e WHERE e.quantity IS NULL AND e.lot = '' AND e.sku = b.sku AND e.location = b.location);
  INSERT INTO plan (weight, sku, lot, location, as_of, figure, before, after, new_item, new_lot)
  SELECT 0, sku, lot, location, as_of, 0, before, after, false, false FROM missing WHERE emptied`;

// Last, because one unit may be counted at a new location while it is emptied at its old one.
export const REFUSE_DOUBLED_SERIALS = `
  UPDATE plan p SET fault = 'serial'
  FROM (SELECT sku, lot, sum(after - before) AS added FROM plan
        WHERE fault IS NULL AND sku IN (SELECT sku FROM stockhold.items WHERE tracking = 'serial')
        GROUP BY sku, lot) serial
  WHERE p.sku = serial.sku AND p.lot = serial.lot AND p.fault IS NULL AND p.after > p.before
    AND added + (SELECT coalesce(sum(on_hand), 0) FROM stockhold.balances b
                 WHERE b.sku = serial.sku AND b.lot = serial.lot) > 1`;

export const SUMMARY = `
  SELECT coalesce(sum(weight), 0) AS "toApply", count(*) AS lines,
         count(DISTINCT sku) FILTER (WHERE new_item) AS "newItems",
         count(*) FILTER (WHERE new_lot AND first_of_lot) AS "newLots",
         count(*) FILTER (WHERE after > before) AS increased,
         count(*) FILTER (WHERE after < before) AS decreased,
         count(*) FILTER (WHERE after = before) AS unchanged,
         (SELECT count(*) FROM missing) AS missing,
         coalesce(sum(greatest(after - before, 0)), 0) AS "unitsAdded",
         coalesce(sum(greatest(before - after, 0)), 0) AS "unitsRemoved"
  FROM plan WHERE fault IS NULL`;

export const FIRST_CHANGES = `
  SELECT row_number AS "row", sku, location, nullif(lot, '') AS lot, expires_on AS "expiresOn", before, after
  FROM plan WHERE fault IS NULL AND after <> before ORDER BY row_number, sku, location, lot LIMIT $1`;

// In the order of `ChunkLine`. An item's falls come before its rises, so that a serial number can move.
export const STORE_CHUNKS = `
  INSERT INTO stockhold.import_chunks (import_id, number, lines)
  SELECT $1, number, json_agg(line) FROM (
    SELECT (row_number() OVER (ORDER BY sku, after >= before, row_number, lot, location) - 1) / $2 AS number,
           json_build_array(row_number, weight, sku, location, lot, expires_on, figure,
             floor(extract(epoch FROM as_of) * 1000), CASE WHEN new_item THEN tracking END, name) AS line
    FROM plan WHERE fault IS NULL) lines
  GROUP BY number`;
