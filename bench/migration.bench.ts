import { type Bench, figure, timed } from './bench.js';
import { type Size, writePast } from './past.js';

export const sizeOf = (scale: number): Size => ({
  items: Math.max(10_000, Math.round(1_000_000 * scale)),
  reservations: Math.round(5_000_000 * scale),
});

/** The database with a long past, which is written and upgraded only if an earlier section or run has not. */
export async function upgradedPast(bench: Bench, scale = bench.options.scale): Promise<string> {
  return (await bench.kept(`upgraded_${sizeOf(scale).reservations}`)) ?? migration(bench, scale);
}

export async function formatOne(bench: Bench, scale = bench.options.scale): Promise<string> {
  const size = sizeOf(scale);
  const name = `format_1_${size.reservations}`;
  const kept = await bench.kept(name);
  if (kept) return kept;
  const url = await bench.database();
  await writePast(bench, url, size);
  return bench.keep(url, name);
}

export default async function migration(bench: Bench, scale = bench.options.scale): Promise<string> {
  const { reservations } = sizeOf(scale);
  const url = await formatOne(bench, scale);
  const megabytes = async () => {
    const sql = 'SELECT pg_database_size(current_database())::float8 / 2 ^ 20 AS size';
    return (await bench.sql<{ size: number }>(url, sql))[0]!.size;
  };
  const before = await megabytes();
  const starting = bench.product(url);
  const ms = await timed(() => starting);
  await (await starting).stop();
  bench.report(`Upgrade of ${figure(reservations)} reservations, until it listens`, ms / 1000, 's', {
    atMost: 900 * scale,
  });
  bench.report('  the database in format 1', before, 'MB');
  bench.report('  and afterwards', await megabytes(), 'MB');
  await bench.settle(url);
  return bench.keep(url, `upgraded_${reservations}`);
}
