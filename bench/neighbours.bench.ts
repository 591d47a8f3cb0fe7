import type { Bench, Options } from './bench.js';
import { deepOrders, largeOrders, manyLocations, refusedCarts, serialNumbers } from './neighbours/carts.js';
import { largeReads, largeWrites } from './neighbours/large-calls.js';
import { audits, downloads, monthEnd } from './neighbours/reports.js';
import { lockedRow, midnight, recall } from './neighbours/stock.js';

const RUNS: Record<Options['cases'][number], (bench: Bench) => Promise<void>> = {
  serials: serialNumbers,
  'refused-carts': refusedCarts,
  'large-orders': largeOrders,
  'deep-orders': deepOrders,
  recall,
  midnight,
  'locked-row': lockedRow,
  locations: manyLocations,
  downloads,
  audits,
  'month-end': monthEnd,
  'large-reads': largeReads,
  'large-writes': largeWrites,
};

/** What one client's worst does to another's one-line carts, which come at a steady 500 a second. */
export default async function neighbours(bench: Bench): Promise<void> {
  for (const name of bench.options.cases) {
    console.log(` ${name}`);
    await RUNS[name](bench);
    await bench.clear();
  }
}
