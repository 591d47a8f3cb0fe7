import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type Bench, figure, timed } from '../bench.js';
import { load, reserving, type Target } from '../load.js';
import { PLENTY } from '../race.js';
import type { Server } from '../server.js';
import type { Experience, Shoppers } from './steady.js';

const RATE = 500;
const P99_MS = 100;
const MEMORY_MB = 500;
export const OWN_SKUS = Array.from({ length: 100 }, (_, at) => `OWN-${at}`);

interface Setting {
  /** What the shoppers buy, if not items that the neighbour leaves alone. */
  skus?: string[];
  /** The time of one of the neighbour's requests, where that is of the largest size. */
  largestMs?: number;
  /** The target for the noisy work itself. */
  withinSeconds?: number;
}

/** A product with two storefronts, each with a stored checkout key. One is the neighbour. */
export class Shop {
  private constructor(
    private readonly bench: Bench,
    readonly url: string,
    readonly product: Server,
    readonly storefront: Target,
    readonly neighbour: Target,
  ) {}

  static async open(bench: Bench, databaseUrl?: string): Promise<Shop> {
    const url = databaseUrl ?? (await bench.database());
    const product = await bench.product(url);
    await bench.stock(
      product,
      OWN_SKUS.map((sku) => ({ sku, delta: PLENTY })),
    );
    const storefront = await newKey(product, 'storefront');
    await load(
      storefront,
      reserving(() => [{ sku: OWN_SKUS[0]!, quantity: 1 }]),
      { count: 3_000 },
      8,
    );
    return new Shop(bench, url, product, storefront, await newKey(product, 'neighbour'));
  }

  /** Reports what the storefront's one-line carts meet until `noise` has ended, and for a second at least. */
  async beside(title: string, noise: () => Promise<unknown>, setting: Setting = {}): Promise<void> {
    const { skus = OWN_SKUS, largestMs = 0, withinSeconds } = setting;
    const { url, key } = this.storefront;
    const workerData: Shoppers = { url, key, skus, rate: RATE };
    const shoppers = new Worker(new URL('steady.js', import.meta.url), { workerData });
    const sampling = setInterval(() => this.product.peakMemory(), 250);
    try {
      await once(shoppers, 'message');
      const [ms] = await Promise.all([timed(noise), sleep(1_000)]);
      shoppers.postMessage('stop');
      const [{ refused, p50, p99, longest }] = (await once(shoppers, 'message')) as [Experience];
      this.bench.report(
        `${title}: over in`,
        ms / 1000,
        's',
        withinSeconds ? { atMost: withinSeconds } : undefined,
      );
      const others = `p50 ${figure(p50)}, longest ${figure(longest)}`;
      this.bench.report(`  checkout's p99 (${others})`, p99, 'ms', { atMost: Math.max(P99_MS, largestMs) });
      this.bench.report('  its carts refused', refused, '', { atMost: 0 });
      this.reportMemory();
    } finally {
      clearInterval(sampling);
      await shoppers.terminate();
    }
  }

  reportMemory(): void {
    this.bench.report('  most memory so far', this.product.peakMemory(), 'MB', { atMost: MEMORY_MB });
  }
}

async function newKey(product: Server, client: string): Promise<Target> {
  const { secret } = await product.call<{ secret: string }>('POST', '/v1/keys', {
    client,
    scope: 'checkout',
  });
  return { url: product.url, pid: product.pid, key: secret };
}

export const times = <T>(length: number, make: (at: number) => T): T[] =>
  Array.from({ length }, (_, at) => make(at));

/** Reads an answer of any size, and keeps none of it. Gives its bytes, or null if it was refused as one too many. */
export async function download({ url, key }: Target, path: string, signal?: AbortSignal) {
  const response = await fetch(url + path, { headers: { authorization: `Bearer ${key}` }, signal });
  if (!response.ok && response.status !== 503) throw new Error(`${path}: ${await response.text()}`);
  let bytes = 0;
  for await (const chunk of response.body!) bytes += chunk.length;
  return response.ok ? bytes : null;
}

/** Asks again, as the client does, until it is served. */
export async function downloadPatiently(target: Target, path: string): Promise<number> {
  for (;;) {
    const bytes = await download(target, path);
    if (bytes !== null) return bytes;
    await sleep(1_000);
  }
}
