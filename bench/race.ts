import { fileURLToPath } from 'node:url';
import pg from 'pg';
import { type Bench, figure, type Stocked } from './bench.js';
import { CONNECTIONS, load, type Measure, percentile, type Target, type Work } from './load.js';
import type { Server } from './server.js';

export type Rival = 'textbook' | 'procedure' | 'medusa';

export const PLENTY = 1_000_000_000;
export const HOT = 'HOT';

export const skuOf = (index: number): string => `SKU-${String(index).padStart(7, '0')}`;
export const anySku = (of: number): string => skuOf(Math.floor(Math.random() * of));
export const catalogue = (size: number): Stocked[] =>
  [HOT, ...Array.from({ length: size }, (_, index) => skuOf(index))].map((sku) => ({ sku, delta: PLENTY }));

export const hotCart = () => [{ sku: HOT, quantity: 1 }];
export const cartOfThree = (of: number) => () => [1, 2, 3].map(() => ({ sku: anySku(of), quantity: 1 }));

/** For each kind of load, the best of 2, 4, 8, 16 and 32 on two cores. Medusa's is not tuned. */
const POOL_SIZES = {
  hot: { textbook: 8, procedure: 2, medusa: 10 },
  spread: { textbook: 8, procedure: 8, medusa: 10 },
  far: { textbook: 8, procedure: 8, medusa: 10 },
};

async function through(bench: Bench, url: string): Promise<string> {
  const relay = await bench.start('rivals/delay.js', [], { DATABASE_URL: url });
  const { user, password, database } = new pg.Client(url);
  return `postgres://${user!}:${encodeURIComponent(password ?? '')}@${new URL(relay.url).host}/${database!}`;
}

/** Stockhold and its rivals, each on a database of its own with the same stock in it. */
export async function contenders<R extends Rival>(
  bench: Bench,
  rivals: R[],
  stock: Stocked[],
  kind: keyof typeof POOL_SIZES = 'spread',
) {
  const servers = {} as Record<R | 'stockhold', Server>;
  for (const name of ['stockhold' as const, ...rivals]) {
    const url = await bench.database();
    const DATABASE_URL = kind === 'far' ? await through(bench, url) : url;
    const environment = {
      DATABASE_URL,
      POOL_SIZE: String(name === 'stockhold' ? '' : POOL_SIZES[kind][name]),
    };
    if (name === 'medusa') {
      const inMedusa = (path: string) => new URL(`../../bench/medusa/${path}`, import.meta.url);
      servers[name] = await bench.start(
        inMedusa('server.ts').href,
        [],
        environment,
        fileURLToPath(inMedusa('node_modules/.bin/node')),
      );
      await servers[name].call('POST', '/stock', { lines: stock });
      continue;
    }
    const product = await bench.product(DATABASE_URL);
    await bench.stock(product, stock);
    servers[name] = product;
    if (name === 'stockhold') continue;
    await product.stop();
    // A sequence is faster than Stockhold's counter, though a reader who follows it can miss events.
    await bench.sql(url, 'CREATE SEQUENCE rival_event_ids START 1000000');
    servers[name] = await bench.start(`rivals/${name}.js`, [], environment);
  }
  return servers;
}

/** Warms each runner up, then times them in turn, round after round, and prints each one's medians. */
export async function race<Name extends string>(
  bench: Bench,
  title: string,
  runners: Record<Name, Target | Target[]>,
  work: Work | Record<Name, Work>,
  connections = CONNECTIONS,
): Promise<Record<Name, Measure>> {
  const { seconds, rounds } = bench.options;
  const names = Object.keys(runners) as Name[];
  const run = (name: Name, length: number) =>
    load(runners[name], typeof work === 'function' ? work : work[name], length, connections);
  const runs = new Map(names.map((name) => [name, [] as Measure[]]));
  for (const name of names) await run(name, seconds / 2);
  for (let round = 0; round < rounds; round++)
    for (const name of names) runs.get(name)!.push(await run(name, seconds));

  console.log(`  ${title}`);
  const results = {} as Record<Name, Measure>;
  for (const [name, measures] of runs) {
    const median = (key: keyof Measure) =>
      percentile(
        measures.map((measure) => measure[key]),
        0.5,
      );
    const { rate, p50, p99 } = (results[name] = {
      rate: median('rate'),
      p50: median('p50'),
      p99: median('p99'),
    });
    console.log(
      `    ${name.padEnd(14)}${figure(rate).padStart(8)}/s   p50 ${figure(p50).padStart(6)} ms   p99 ${figure(p99).padStart(6)} ms`,
    );
  }
  return results;
}
