import { DataSource } from 'typeorm';
import { MIGRATIONS } from '../migrations/index.js';
import type { Bench } from './bench.js';
import { HOT, PLENTY } from './race.js';

// A long history, written straight into the tables of format 1, since the routes would take an hour. That
// format no longer changes, and the upgrade brings it to today's. The audit of the result is clean.
const FORMAT_1 = MIGRATIONS.slice(0, 4);

export interface Size {
  items: number;
  reservations: number;
}

const skuAt = (index: string) => `'SKU-' || lpad((${index})::text, 7, '0')`;
const idAt = (instant: string, seed: string) =>
  `(lpad(to_hex((extract(epoch FROM ${instant}) * 1000)::bigint), 12, '0') || '70008000' || left(md5(${seed}), 12))::uuid`;
const iso = (instant: string) => `to_char((${instant}) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

function statementsOf({ items, reservations }: Size): string[] {
  const start = `timestamptz '${new Date(Date.now() - (reservations + 3_600) * 1_000).toISOString()}'`;
  // One unit each, a second apart: a fifth for the hot SKU, a tenth for one lot, half of them shipped.
  const past = `(
    SELECT n, at, ${idAt('at', 'n::text')} AS id, md5(n::text) AS reference, n % 4 < 2 AS shipped,
           CASE WHEN n % 5 = 0 THEN '${HOT}' WHEN n % 10 = 1 THEN 'TRACED' ELSE ${skuAt(`n::bigint * 7919 % ${items}`)} END AS sku,
           CASE WHEN n % 10 = 1 THEN 'OLD' ELSE '' END AS lot
    FROM generate_series(1, ${reservations}) n, LATERAL (SELECT ${start} + n * interval '1 second' AS at) made) past`;

  const catalogue = `
    INSERT INTO items (sku, name, search, tracking, min_shelf_life_days, safety_stock, backorder_limit,
                       shortfall, backordered, level, lot_count)
    SELECT sku, name, lower(sku || E'\\n' || name || E'\\n'), CASE WHEN sku = 'TRACED' THEN 'lot' ELSE 'none' END,
           0, 0, 0, 0, 0, 'ok', (sku = 'TRACED')::int
    FROM (VALUES ('${HOT}'), ('TRACED') UNION ALL SELECT ${skuAt('n')} FROM generate_series(0, ${items - 1}) n) skus (sku),
         concat('Product ', md5(sku)) name;
    UPDATE locations SET reviewed_on = current_date;
    INSERT INTO lots (sku, code, receipt, expires_on, status) VALUES ('TRACED', 'OLD', 1, '2090-01-31', 'active');
    INSERT INTO balances (sku, lot, location, on_hand, held, committed, expires_on, receipt)
    SELECT sku, coalesce(code, ''), 'main', ${PLENTY} - coalesce(units, 0), 0, 0, coalesce(expires_on, 'infinity'), lot_count
    FROM items LEFT JOIN lots USING (sku)
    LEFT JOIN (SELECT sku, count(*) AS units FROM ${past} WHERE shipped GROUP BY sku) sold USING (sku)`;

  const ledger = `
    INSERT INTO movements (at, on_hand, held, committed, kind, sku, location, lot, client, cause)
    SELECT ${start}, ${PLENTY}, 0, 0, 'adjusted', sku, 'main', lot, 'admin',
           json_build_object('id', ${idAt(start, 'left(sku, 8)')}, 'reason', 'received')
    FROM balances;
    INSERT INTO movements (at, on_hand, held, committed, reservation_id, kind, sku, location, lot, client)
    SELECT at, step.on_hand, step.held, step.committed, id, step.kind, sku, 'main', lot, 'shop'
    FROM (SELECT * FROM ${past} OFFSET 0) past, LATERAL (
      SELECT * FROM (VALUES ('held', 0, 1, 0, shipped), ('confirmed', 0, -1, 1, true), ('fulfilled', -1, 0, -1, true),
                            ('expired', 0, -1, 0, false)) every (kind, on_hand, held, committed, of_shipped)
      WHERE of_shipped = shipped) step`;

  const orders = `
    INSERT INTO reservations (id, created_at, expires_at, version, min_shelf_life_days, late, client, reference,
                              status, skus, lines, metadata)
    SELECT id, at, CASE WHEN NOT shipped THEN at END, 1, 0, false, 'shop', reference,
           CASE WHEN shipped THEN 'fulfilled' ELSE 'expired' END, ARRAY[sku],
           ('[{"sku":"' || sku || '","quantity":1,"released":0}]')::json, '{}' FROM ${past};
    INSERT INTO allocations (reservation_id, quantity, fulfilled, returned, shortfall, backordered, sku, kit, location, lot)
    SELECT id, 0, shipped::int, 0, 0, 0, sku, '', 'main', lot FROM ${past}`;

  // The hot SKU's orders still have their replay and an event, dated today so that nothing is pruned during a run.
  const recent = `
    INSERT INTO idempotency (created_at, created, client, key, fingerprint, body)
    SELECT now(), false, 'admin', reference, encode(sha256(id::text::bytea), 'base64'), format(
      '{"id":"%s","reference":"%s","status":"held","version":1,"late":false,"metadata":{},"createdAt":"%s","expiresAt":"%3$s",'
      '"lines":[{"sku":"%s","quantity":1,"fulfilled":0,"released":0,"returned":0,"shortfall":0,"backordered":0,"allocations":'
      '[{"sku":"%4$s","location":"main","lot":null,"expiresOn":null,"quantity":1,"fulfilled":0,"returned":0}]}]}',
      id, reference, ${iso('at')}, sku)
    FROM ${past} WHERE n % 5 = 0;
    INSERT INTO events (id, created_at, type, data)
    SELECT n / 5, now(), 'reservation.held', format(
      '{"id":"%s","reference":"%s","status":"held","version":1,"expiresAt":"%s","lines":[{"sku":"%s","quantity":1}]}',
      id, reference, ${iso('at')}, sku)::json
    FROM ${past} WHERE n % 5 = 0;
    UPDATE event_counter SET last_id = ${Math.floor(reservations / 5)}`;

  return [`${catalogue}; ${ledger}`, `${orders}; ${recent}`];
}

/** Building an index afterwards is several times faster than filling it row by row. */
const INDEXES = `
  SELECT coalesce('ALTER TABLE ' || indrelid::regclass || ' DROP CONSTRAINT ' || conname,
                  'DROP INDEX ' || indexrelid::regclass) AS drop,
         coalesce('ALTER TABLE ' || indrelid::regclass || ' ADD ' || pg_get_constraintdef(c.oid),
                  pg_get_indexdef(indexrelid)) AS build
  FROM pg_index LEFT JOIN pg_constraint c ON conindid = indexrelid
  WHERE indrelid::regclass::text ~ '^stockhold.(items|reservations|allocations|movements|idempotency)$'`;

export async function writePast(bench: Bench, url: string, size: Size): Promise<void> {
  await bench.sql(url, 'CREATE SCHEMA stockhold');
  const source = await new DataSource({
    type: 'postgres',
    schema: 'stockhold',
    migrations: FORMAT_1,
    extra: { connectionString: url },
  }).initialize();
  await source.runMigrations().finally(() => source.destroy());

  const run = (sql: string) =>
    bench.sql(url, `SET search_path = stockhold; SET maintenance_work_mem = '256MB'; ${sql}`);
  const indexes = await bench.sql<{ drop: string; build: string }>(url, INDEXES);
  for (const { drop } of indexes) await run(drop);
  await Promise.all(statementsOf(size).map(run));
  for (const { build } of indexes) await run(build);
  await bench.settle(url);
}
