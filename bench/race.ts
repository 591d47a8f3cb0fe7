import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { type Bench, figure, type Stocked } from './bench.js';
import { cpuTimeOf } from './cpu.js';
import { CONNECTIONS, load, type Measure, percentile, type Target, type Work } from './load.js';
import type { Server } from './server.js';

export type Rival = 'procedure' | 'units' | 'textbook' | 'medusa';

export const PLENTY = 1_000_000_000;
export const HOT = 'HOT';

export const skuOf = (index: number): string => `SKU-${String(index).padStart(7, '0')}`;
export const anySku = (of: number): string => skuOf(Math.floor(Math.random() * of));
export const catalogue = (size: number): Stocked[] =>
  [HOT, ...Array.from({ length: size }, (_, index) => skuOf(index))].map((sku) => ({ sku, delta: PLENTY }));

export const hotCart = () => [{ sku: HOT, quantity: 1 }];
export const cartOfThree = (of: number) => () => [1, 2, 3].map(() => ({ sku: anySku(of), quantity: 1 }));

/** For each kind of load, the best of 2, 4, 8 and 16 on two cores, or of 4 to 32 when far. Medusa's is not tuned. */
const POOL_SIZES = {
  hot: { procedure: 2, units: 2, textbook: 4, medusa: 10 },
  spread: { procedure: 8, units: 8, textbook: 4, medusa: 10 },
  baskets: { procedure: 8, units: 8, textbook: 2, medusa: 10 },
  far: { procedure: 16, units: 32, textbook: 8, medusa: 10 },
};
export type Shape = keyof typeof POOL_SIZES;

async function through(bench: Bench, url: string): Promise<string> {
  const relay = await bench.start('rivals/delay.js', [], { DATABASE_URL: url });
  const { user, password, database } = new pg.Client(url);
  return `postgres://${user!}:${encodeURIComponent(password ?? '')}@${new URL(relay.url).host}/${database!}`;
}

function startRival(bench: Bench, name: Rival, environment: NodeJS.ProcessEnv): Promise<Server> {
  if (name !== 'medusa') return bench.start(`rivals/${name}.js`, [], environment);
  const inMedusa = (path: string) => new URL(`../../bench/medusa/${path}`, import.meta.url);
  const node = fileURLToPath(inMedusa('node_modules/.bin/node'));
  return bench.start(inMedusa('server.ts').href, [], environment, node);
}

/** Stockhold and its rivals, each with a database and a schema of its own, and the same stock. */
export async function contenders<R extends Rival>(
  bench: Bench,
  rivals: R[],
  stock: Stocked[],
  shape: Shape = 'spread',
) {
  const database = async () => (shape === 'far' ? through(bench, await bench.database()) : bench.database());
  const servers = { stockhold: await bench.product(await database()) } as Record<R | 'stockhold', Server>;
  await bench.stock(servers.stockhold, stock);
  for (const name of rivals) {
    const environment = { DATABASE_URL: await database(), POOL_SIZE: String(POOL_SIZES[shape][name]) };
    servers[name] = await startRival(bench, name, environment);
    await servers[name].call('POST', '/stock', { lines: stock });
  }
  return servers;
}

/** With the µs of CPU that each unit of work took. */
type Run = Measure & { server: number; postgres: number };

/** Warms each runner up, then times them in turn, round after round, and prints each one's medians. */
export async function race<Name extends string>(
  bench: Bench,
  title: string,
  runners: Record<Name, Target | Target[]>,
  work: Work | Record<Name, Work>,
  {
    connections = CONNECTIONS,
    seconds = bench.options.seconds,
  }: { connections?: number | undefined; seconds?: number } = {},
): Promise<Record<Name, Pick<Measure, 'rate'>>> {
  async function run(name: Name, length: number): Promise<Run> {
    const targets: Target[] = [runners[name]].flat();
    const spent = () => ({
      server: targets.reduce((sum, { pid }) => sum + cpuTimeOf(pid), 0),
      postgres: cpuTimeOf(bench.postgresPid),
    });
    const before = spent();
    const measure = await load(targets, typeof work === 'function' ? work : work[name], length, connections);
    const after = spent();
    const each = (key: keyof typeof after) => (after[key] - before[key]) / measure.count;
    return { ...measure, server: each('server'), postgres: each('postgres') };
  }

  const names = Object.keys(runners) as Name[];
  const runs = new Map(names.map((name) => [name, [] as Run[]]));
  for (const name of names) await run(name, seconds / 2);
  for (let round = 0; round < bench.options.rounds; round++)
    for (const name of names) runs.get(name)!.push(await run(name, seconds));

  console.log(`  ${title}`);
  const results = {} as Record<Name, Pick<Measure, 'rate'>>;
  for (const [name, all] of runs) {
    const median = (key: keyof Run) =>
      percentile(
        all.map((one) => one[key]),
        0.5,
      );
    const shown = (key: keyof Run) => figure(median(key)).padStart(6);
    const cpu =
      median('server') > 0 ? `   CPU: server ${shown('server')} µs, PostgreSQL ${shown('postgres')} µs` : '';
    console.log(
      `    ${name.padEnd(14)}${shown('rate')}/s   p50 ${shown('p50')} ms   p99 ${shown('p99')} ms${cpu}`,
    );
    results[name] = { rate: median('rate') };
  }
  return results;
}
