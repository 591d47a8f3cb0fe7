import type { Bench } from './bench.js';
import { load, shipping } from './load.js';
import { cartOfThree, catalogue } from './race.js';

const SKUS = 10_000;
const ORDERS_A_SECOND = 2_500;

/** With their indexes and TOAST. A partition counts towards its table. */
const SIZES = `
  SELECT coalesce(pg_partition_root(oid), oid::regclass)::text AS name,
         sum(pg_total_relation_size(oid))::float8 AS bytes, sum(pg_indexes_size(oid))::float8 AS indexes
  FROM pg_class WHERE relnamespace = 'stockhold'::regnamespace AND relkind = 'r' GROUP BY 1`;

/** What every table grows by for an order that is reserved, confirmed and shipped, each with an idempotency key. */
export async function disk(bench: Bench): Promise<void> {
  const url = await bench.database();
  const product = await bench.product(url);
  await bench.stock(product, catalogue(SKUS));
  const sizes = () => bench.sql<{ name: string; bytes: number; indexes: number }>(url, SIZES);
  const autovacuum = async (setting: string) => {
    await bench.sql(url, `ALTER SYSTEM SET autovacuum = ${setting}`);
    await bench.sql(url, 'SELECT pg_reload_conf()');
  };
  const count = Math.ceil(ORDERS_A_SECOND * bench.options.seconds);

  await autovacuum('off');
  const before = new Map((await sizes()).map((table) => [table.name, table]));
  await load(product, shipping(cartOfThree(SKUS)), { count });
  const growth = (await sizes()).map(({ name, bytes, indexes }) => ({
    name: name.replace('stockhold.', ''),
    bytes: (bytes - (before.get(name)?.bytes ?? 0)) / count,
    indexes: (indexes - (before.get(name)?.indexes ?? 0)) / count,
  }));
  await autovacuum('DEFAULT');

  const total = growth.reduce((sum, table) => sum + table.bytes, 0);
  bench.report('Disk for a shipped 3-line order, before vacuum', total / 1024, 'KB', { atMost: 4 });
  for (const { name, bytes, indexes } of growth.sort((a, b) => b.bytes - a.bytes))
    if (bytes >= 10) bench.report(`  ${name} (${Math.round(indexes)} B of it in indexes)`, bytes, 'B');
}
