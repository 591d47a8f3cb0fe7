import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { Connection } from '../connection.js';
import { CONNECTIONS, percentile } from '../load.js';

// A thread of its own, so that the time that the neighbour spends on its large answers is not counted here.

export interface Shoppers {
  url: string;
  key: string;
  skus: string[];
  /** Carts a second. */
  rate: number;
}

export interface Experience {
  /** Carts that got anything but 201. */
  refused: number;
  p50: number;
  p99: number;
  longest: number;
}

const shoppers = workerData as Shoppers;
const idle = Array.from({ length: CONNECTIONS }, () => new Connection(shoppers));
const latencies: number[] = [];
const pending = new Set<Promise<unknown>>();
const state = { refused: 0, stopped: false };

/** Timed from when it was due: shoppers do not wait for one another. */
async function buy(dueAt: number): Promise<void> {
  const connection = idle.pop() ?? new Connection(shoppers);
  const sku = shoppers.skus[Math.floor(Math.random() * shoppers.skus.length)];
  const body = JSON.stringify({ reference: crypto.randomUUID(), lines: [{ sku, quantity: 1 }] });
  const { status } = await connection.post('/v1/reservations', body);
  latencies.push(performance.now() - dueAt);
  if (status !== 201) state.refused++;
  idle.push(connection);
}

// A storefront keeps its connections open, and opens more when all are in use.
await Promise.all(idle.map((connection) => connection.get('/healthz')));
parentPort!.once('message', () => (state.stopped = true)).postMessage('started');
for (let dueAt = performance.now(); !state.stopped;) {
  await sleep(1);
  for (; dueAt <= performance.now(); dueAt += 1000 / shoppers.rate) {
    const buying = buy(dueAt).finally(() => pending.delete(buying));
    pending.add(buying);
  }
}
await Promise.all(pending);
for (const connection of idle) connection.close();
const [p50, p99, longest] = [
  percentile(latencies, 0.5),
  percentile(latencies, 0.99),
  percentile(latencies, 1),
];
parentPort!.postMessage({ refused: state.refused, p50, p99, longest } satisfies Experience);
