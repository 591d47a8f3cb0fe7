import { readFile } from 'node:fs/promises';
import Papa from 'papaparse';
import type { Line } from '../src/inventory/records.js';
import type { Bench } from './bench.js';
import { reserving } from './load.js';
import { cartOfThree, catalogue, contenders, hotCart, PLENTY, race, type Rival } from './race.js';
import type { Server } from './server.js';

const SKUS = 10_000;

/** The sales in an orders file, as carts. Cancellations have negative quantities. */
async function basketsIn(file: string): Promise<Line[][]> {
  const text = await readFile(file, 'utf8');
  const rows = Papa.parse<Record<'InvoiceNo' | 'StockCode' | 'Quantity', string>>(text, {
    header: true,
  }).data;
  const baskets = new Map<string, Line[]>();
  for (const { InvoiceNo, StockCode, Quantity } of rows.filter((row) => Number(row.Quantity) > 0)) {
    baskets.set(InvoiceNo, [
      ...(baskets.get(InvoiceNo) ?? []),
      { sku: StockCode, quantity: Number(Quantity) },
    ]);
  }
  return [...baskets.values()];
}

export default async function checkout(bench: Bench): Promise<void> {
  const { orders, medusa } = bench.options;
  const rivals: Rival[] = ['textbook', 'procedure', ...(medusa ? (['medusa'] as const) : [])];
  const compare = async (
    title: string,
    servers: Record<Rival | 'stockhold', Server>,
    cart: () => Line[],
    targets: number[],
  ) => {
    const results = await race(bench, title, servers, reserving(cart));
    for (const [index, rival] of rivals.entries()) {
      const atLeast = targets[index];
      bench.report(
        `  against ${rival}`,
        results.stockhold.rate / results[rival].rate,
        'x',
        atLeast ? { atLeast } : undefined,
      );
    }
    bench.report('  resident memory', servers.stockhold.peakMemory(), 'MB', { atMost: 300 });
  };

  const hot = await contenders(bench, rivals, catalogue(0), 'hot');
  await compare('One hot SKU', hot, hotCart, [15, 3]);
  const { stockhold, textbook, procedure } = await race(bench, 'One connection', hot, reserving(hotCart), 1);
  bench.report("  p50 as a share of the textbook's", stockhold.p50 / textbook.p50, 'x', { atMost: 1 });
  bench.report("  p50 as a share of the procedure's", stockhold.p50 / procedure.p50, 'x', { atMost: 2 });
  await bench.clear();

  const spread = await contenders(bench, rivals, catalogue(SKUS));
  await compare('Carts of 3 from 10,000 SKUs', spread, cartOfThree(SKUS), [12, 2]);
  await bench.clear();

  await compare(
    'One hot SKU, 1 ms each way to the database',
    await contenders(bench, rivals, catalogue(0), 'far'),
    hotCart,
    [50, 10],
  );
  await bench.clear();

  if (!orders) {
    console.log('  Real baskets: pass --orders <file> to measure them');
    return;
  }
  const baskets = await basketsIn(orders);
  const stock = [...new Set(baskets.flat().map((line) => line.sku))].map((sku) => ({ sku, delta: PLENTY }));
  const anyBasket = () => baskets[Math.floor(Math.random() * baskets.length)]!;
  await compare(
    `Real baskets (${baskets.length})`,
    await contenders(bench, rivals, stock),
    anyBasket,
    [12, 2],
  );
}
