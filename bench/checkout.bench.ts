import { readFile } from 'node:fs/promises';
import Papa from 'papaparse';
import type { Bench, LOADS, Stocked } from './bench.js';
import { disk } from './disk.js';
import { type Line, reserving } from './load.js';
import { cartOfThree, catalogue, contenders, hotCart, PLENTY, race, type Rival, type Shape } from './race.js';

const SKUS = 10_000;

interface Contest {
  title: string;
  shape: Shape;
  stock: Stocked[];
  cart: () => Line[];
  /** How many times the best rival's rate, and the textbook's. A contest without them runs half as long. */
  targets?: [number, number];
  connections?: number;
}

async function compare(bench: Bench, { title, shape, stock, cart, targets, connections }: Contest) {
  const { alone, medusa, seconds } = bench.options;
  const rivals: Rival[] = alone ? [] : ['procedure', 'units', 'textbook'];
  if (medusa) rivals.push('medusa');
  const servers = await contenders(bench, rivals, stock, shape);
  const results = await race(bench, title, servers, reserving(cart), {
    connections,
    seconds: targets ? seconds : seconds / 2,
  });
  const against = (rival: Rival, words: string, atLeast?: number) => {
    const times = results.stockhold.rate / results[rival].rate;
    bench.report(`  against ${words}`, times, 'x', atLeast ? { atLeast } : undefined);
  };
  if (!alone) {
    const [best] = rivals.toSorted((a, b) => results[b].rate - results[a].rate);
    against(best!, `the best rival (${best!})`, targets?.[0]);
    against('textbook', 'the textbook', targets?.[1]);
  }
  if (medusa) against('medusa', 'Medusa');
  bench.report('  resident memory', servers.stockhold.peakMemory(), 'MB', { atMost: 300 });
}

/** The sales in an orders file, as carts. Cancellations have negative quantities. */
async function basketsIn(file: string): Promise<Line[][]> {
  const { data } = Papa.parse<Record<'InvoiceNo' | 'StockCode' | 'Quantity', string>>(
    await readFile(file, 'utf8'),
    { header: true },
  );
  const sales = data.filter((row) => Number(row.Quantity) > 0);
  return [...Map.groupBy(sales, (row) => row.InvoiceNo).values()].map((rows) =>
    rows.map((row) => ({ sku: row.StockCode, quantity: Number(row.Quantity) })),
  );
}

async function baskets(bench: Bench): Promise<void> {
  const { orders } = bench.options;
  if (!orders) {
    console.log('  Real baskets: pass --orders <file> to measure them');
    return;
  }
  const all = await basketsIn(orders);
  await compare(bench, {
    title: `Real baskets (${all.length})`,
    shape: 'baskets',
    stock: [...new Set(all.flat().map((line) => line.sku))].map((sku) => ({ sku, delta: PLENTY })),
    cart: () => all[Math.floor(Math.random() * all.length)]!,
    targets: [2, 15],
  });
}

const HOT = { shape: 'hot', stock: catalogue(0), cart: hotCart } as const;

const RUNS: Record<(typeof LOADS)[number], (bench: Bench) => Promise<void>> = {
  hot: (bench) => compare(bench, { ...HOT, title: 'One hot SKU', targets: [4, 20] }),
  carts: (bench) =>
    compare(bench, {
      title: 'Carts of 3 from 10,000 SKUs',
      shape: 'spread',
      stock: catalogue(SKUS),
      cart: cartOfThree(SKUS),
      targets: [2, 15],
    }),
  baskets,
  disk,
  far: (bench) =>
    compare(bench, { ...HOT, title: 'One hot SKU, 1 ms each way to the database', shape: 'far' }),
  single: (bench) => compare(bench, { ...HOT, title: 'One connection', connections: 1 }),
};

export default async function checkout(bench: Bench): Promise<void> {
  for (const name of bench.options.loads) {
    await RUNS[name](bench);
    await bench.clear();
  }
}
