import type { Bench } from './bench.js';
import { HOT, PLENTY } from './race.js';

const SKU = (index: string) => `'SKU-' || lpad((${index})::text, 7, '0')`;

// $1 reservations of one unit, a second apart: a fifth for the hot SKU, a tenth for one lot, half of them shipped.
const PAST = `
  SELECT n, at, (lpad(to_hex((extract(epoch FROM at) * 1000)::bigint), 12, '0') || '70008000' || left(md5(n::text), 12))::uuid AS id,
         CASE WHEN n % 5 = 0 THEN '${HOT}' WHEN n % 10 = 1 THEN 'TRACED' ELSE ${SKU('n::bigint * 7919 % $2')} END AS sku,
         CASE WHEN n % 10 = 1 THEN 'OLD' ELSE '' END AS lot, n % 4 < 2 AS shipped
  FROM generate_series(1, $1) n, LATERAL (SELECT date_trunc('day', now()) - ($1 - n) * interval '1 second' AS at) made`;

const CATALOGUE = `
  WITH skus AS (SELECT ${SKU('n')} AS sku, 'Product ' || md5(n::text) AS name FROM generate_series($1::int, $2 - 1) n),
  items AS (
    INSERT INTO stockhold.items (sku, name, search, tracking, min_shelf_life_days, safety_stock, backorder_limit,
                                 shortfall, backordered, level, lot_count)
    SELECT sku, name, lower(sku || E'\\n' || name), 'none', 0, 0, 0, 0, 0, 'ok', 0 FROM skus),
  balances AS (
    INSERT INTO stockhold.balances (sku, lot, location, on_hand, held, committed, expires_on, receipt)
    SELECT sku, '', 'main', ${PLENTY}, 0, 0, 'infinity', 0 FROM skus)
  INSERT INTO stockhold.movements (at, on_hand, held, committed, kind, sku, location, lot, client)
  SELECT now(), ${PLENTY}, 0, 0, 'adjusted', sku, 'main', '', 'admin' FROM skus`;

const ORDERS = `
  WITH past AS (${PAST}),
  reservations AS (
    INSERT INTO stockhold.reservations (id, created_at, expires_at, version, min_shelf_life_days, late, client,
                                        reference, status, skus, lines)
    SELECT id, at, CASE WHEN NOT shipped THEN at END, 1, 0, false, 'shop', md5(n::text),
           CASE WHEN shipped THEN 'fulfilled' ELSE 'expired' END, ARRAY[sku],
           ('[{"sku":"' || sku || '","quantity":1,"released":0}]')::json FROM past),
  keys AS (
    INSERT INTO stockhold.idempotency (created_at, created, client, key, fingerprint, body)
    SELECT now(), false, 'admin', md5(n::text), md5(id::text), repeat('x', 400) FROM past WHERE n % 5 = 0)
  INSERT INTO stockhold.allocations (reservation_id, quantity, fulfilled, returned, shortfall, backordered, sku, kit, location, lot)
  SELECT id, 0, shipped::int, 0, 0, 0, sku, '', 'main', lot FROM past`;

const LEDGER = `
  WITH past AS (${PAST}),
  sold AS (
    UPDATE stockhold.balances b SET on_hand = on_hand - units
    FROM (SELECT sku, lot, count(*) AS units FROM past WHERE shipped GROUP BY sku, lot) s
    WHERE b.sku = s.sku AND b.lot = s.lot)
  INSERT INTO stockhold.movements (at, on_hand, held, committed, reservation_id, kind, sku, location, lot, client)
  SELECT at, step.on_hand, step.held, step.committed, id, step.kind, sku, 'main', lot, 'shop'
  FROM past, LATERAL (
    SELECT * FROM (VALUES ('held', 0, 1, 0, shipped), ('confirmed', 0, -1, 1, true), ('fulfilled', -1, 0, -1, true),
                          ('expired', 0, -1, 0, false)) every (kind, on_hand, held, committed, of_shipped)
    WHERE of_shipped = shipped) step`;

/**
 * Writes a long history straight into the tables, since the routes would take an hour. The first
 * `stocked` items, the hot SKU and lot OLD of TRACED must exist. The audit of the result is clean.
 */
export async function addPast(
  bench: Bench,
  url: string,
  stocked: number,
  items: number,
  reservations: number,
): Promise<void> {
  await bench.sql(url, CATALOGUE, [stocked, items]);
  await Promise.all([ORDERS, LEDGER].map((sql) => bench.sql(url, sql, [reservations, items])));
  await bench.sql(url, 'VACUUM ANALYZE');
  await bench.sql(url, 'CHECKPOINT');
}
