import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Bench, figure } from './bench.js';
import { Connection } from './connection.js';
import { load, percentile, reserving } from './load.js';
import type { Server } from './server.js';

const ITEMS = 1_000;
const LOCKED = 'LOCKED';
const OVERLOAD = 5;
/** Five times what the checkout line holds. */
const CROWD = 10_000;

const anyItem = () => [{ sku: `SKU-${Math.floor(Math.random() * ITEMS)}`, quantity: 1 }];

async function shop(bench: Bench): Promise<{ product: Server; url: string }> {
  const url = await bench.database();
  const product = await bench.product(url);
  const skus = [LOCKED, ...Array.from({ length: ITEMS }, (_, at) => `SKU-${at}`)];
  await bench.stock(
    product,
    skus.map((sku) => ({ sku, delta: 1_000_000 })),
  );
  await load(product, reserving(anyItem), bench.options.seconds / 2);
  return { product, url };
}

async function besideLockedItem(bench: Bench, seconds: number): Promise<void> {
  const { product, url } = await shop(bench);
  const lock = new pg.Client(url);
  await lock.connect();
  await lock.query(`BEGIN; SELECT FROM stockhold.items WHERE sku = '${LOCKED}' FOR UPDATE`);
  const released = sleep(seconds * 1000).then(() => lock.end());
  const wantingIt = reserving(() => [{ sku: LOCKED, quantity: 1 }, ...anyItem()]);
  const [others, own] = await Promise.all([
    load(product, reserving(anyItem), released),
    load(product, wantingIt, { count: 16 }, 16),
  ]);
  bench.report(`one item locked for ${seconds} s: p99 of the others`, others.p99, 'ms', { atMost: 250 });
  bench.report('  their reservations', others.rate, '/s');
  bench.report("  the locked item's own finish after it by", own.p99 - seconds * 1000, 'ms');
}

/** Opens connections no faster than the server accepts them. */
async function connectAll(product: Server, count: number): Promise<Connection[]> {
  const all: Connection[] = [];
  while (all.length < count) {
    const some = Array.from({ length: 500 }, () => new Connection(product));
    await Promise.all(some.map((connection) => connection.get('/healthz')));
    all.push(...some);
  }
  return all;
}

interface Crowd {
  clients: Connection[];
  /** Made beforehand, since the crowd shares its cores with the server. */
  bodies: string[];
  /** New requests a second, whatever the answers, for as long as a client is free to send one. */
  rate: number;
  /** Whether a refused client stays away as Stockhold's own does: for `Retry-After` and a random part of 250 ms. */
  polite: boolean;
}

async function flood({ clients, bodies, rate, polite }: Crowd, seconds: number) {
  const free = [...clients];
  const refusals: number[] = [];
  let [sent, successes] = [0, 0];
  const started = performance.now();
  const isOver = () => performance.now() > started + seconds * 1000;

  const send = async (client: Connection) => {
    const sentAt = performance.now();
    const { status, head, body } = await client.post('/v1/reservations', bodies[sent++ % bodies.length]!);
    if (status !== 201 && status !== 503) throw new Error(`got ${status} ${body}`);
    if (!isOver()) {
      if (status === 201) successes++;
      else refusals.push(performance.now() - sentAt);
    }
    if (status === 503 && polite)
      await sleep(Number(/retry-after: (\d+)/.exec(head)![1]) * 1000 + Math.random() * 250);
    free.push(client);
  };
  let failure: Error | undefined;
  for (let arrived = 0; !isOver() && !failure;) {
    const due = Math.floor(((performance.now() - started) / 1000) * rate);
    for (const client of free.splice(0, due - arrived))
      send(client).catch((error: unknown) => (failure = error as Error));
    arrived = due;
    await sleep(2);
  }
  while (!failure && free.length < clients.length) await sleep(20);
  if (failure) throw failure;
  return {
    successes: successes / seconds,
    refused: refusals.length / seconds,
    p50: percentile(refusals, 0.5),
    p99: percentile(refusals, 0.99),
  };
}

/** Tables grow during a flood and slow every write, so the peak is the mean of those before and after it. */
async function overloaded(bench: Bench, seconds: number, lines: number, polite: boolean): Promise<void> {
  const { product } = await shop(bench);
  const cart = () => Array.from({ length: lines }, anyItem).flat();
  const capacity = async () => (await load(product, reserving(cart), seconds / 4, 512)).rate;
  const peakBefore = await capacity();

  const clients = await connectAll(product, CROWD);
  const bodies = clients.map(() => JSON.stringify({ lines: cart() }));
  const crowd = { clients, bodies, rate: peakBefore * OVERLOAD, polite };
  await flood(crowd, seconds / 2);
  const memory = product.peakMemory();
  const { successes, refused, p50, p99 } = await flood(crowd, seconds);
  const growth = product.peakMemory() - memory;
  for (const client of clients) client.close();
  const peak = (peakBefore + (await capacity())) / 2;

  const manners = polite ? 'heeded' : 'ignored';
  bench.report(`${OVERLOAD}× demand, ${lines}-line carts, Retry-After ${manners}: peak`, peak, '/s');
  bench.report(
    `  requests that ${figure(CROWD)} clients got answered`,
    (successes + refused) / peak,
    '× peak',
  );
  bench.report('  successes, as a share of the peak', (successes / peak) * 100, '%', { atLeast: 80 });
  bench.report('  p50 of a 503', p50, 'ms');
  bench.report('  p99 of a 503', p99, 'ms');
  bench.report(`  growth of memory from ${figure(memory)} MB`, growth, 'MB');
}

async function massExpiry(bench: Bench, holds: number): Promise<void> {
  const { product, url } = await shop(bench);
  const { rate } = await load(product, reserving(anyItem), 2, 256);
  const dueAt = Date.now() + (holds / rate) * 1_500 + 3_000;
  const dueThen: ReturnType<typeof reserving> = (connection) => {
    const ttlSeconds = Math.ceil((dueAt - Date.now()) / 1000);
    if (ttlSeconds < 1) throw new Error('the holds fell due before all were made; is the machine busy?');
    return reserving(anyItem, { ttlSeconds })(connection);
  };
  await load(product, dueThen, { count: holds }, 256);
  await sleep(dueAt - Date.now());

  const left = `SELECT FROM stockhold.reservations WHERE status = 'held' AND expires_at < $1 LIMIT 1`;
  const released = (async () => {
    while ((await bench.sql(url, left, [new Date(dueAt + 60_000)])).length > 0) await sleep(250);
    return (Date.now() - dueAt) / 1000;
  })();
  const checkout = await load(product, reserving(anyItem), released);
  bench.report(`${figure(holds)} holds due in one second: all released in`, await released, 's', {
    atMost: 15,
  });
  bench.report('  p99 of checkout on the same items meanwhile', checkout.p99, 'ms', { atMost: 250 });
  bench.report('  its reservations', checkout.rate, '/s');
}

/** `--seconds` below its default makes every part smaller. */
export default async (bench: Bench): Promise<void> => {
  const scale = Math.min(1, bench.options.seconds / 4);
  await besideLockedItem(bench, 10 * scale);
  await bench.clear();
  // Five times the peak of one-line carts is more than a process can even read, so there the crowd sets the demand.
  for (const [lines, polite] of [
    [20, false],
    [1, true],
    [1, false],
  ] as const) {
    await overloaded(bench, 8 * scale, lines, polite);
    await bench.clear();
  }
  await massExpiry(bench, 100_000 * scale);
};
