import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EventPageDto } from '../src/features/events/events.dto.js';
import type { WebhookDto } from '../src/features/webhooks/webhooks.dto.js';
import { type Bench, timed } from './bench.js';
import { load, percentile, reserving } from './load.js';
import { catalogue, hotCart } from './race.js';
import type { Server } from './server.js';

const BACKLOG = 20_000;
const HOLDS = 200;
const POLL_MS = 20;

const checkout = reserving(hotCart);

/** Gives `work` a webhook to an endpoint on loopback, and removes both afterwards. */
async function subscribed<T>(
  product: Server,
  endpoint: RequestListener,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const server = createServer(endpoint);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const path = `/v1/webhooks/${(await product.call<WebhookDto>('POST', '/v1/webhooks', { url })).id}`;
  try {
    return await work(path);
  } finally {
    await product.call('DELETE', path);
    server.close().closeAllConnections();
  }
}

const answering: RequestListener = (request, response) => request.resume().on('end', () => response.end());
const silent: RequestListener = (request) => request.resume();

/** From resuming a paused webhook until its whole backlog is recorded as delivered. */
function deliveriesASecond(product: Server): Promise<number> {
  return subscribed(product, answering, async (path) => {
    await product.call('PATCH', path, { enabled: false });
    await load(product, checkout, { count: BACKLOG });
    const ms = await timed(async () => {
      await product.call('PATCH', path, { enabled: true });
      while ((await product.call<WebhookDto>('GET', path)).pending > 0) await sleep(200);
    });
    return BACKLOG / (ms / 1000);
  });
}

/** Checkout's rate with the endpoint subscribed, as a percentage of its rate just before and after. */
async function shareKept({ options }: Bench, product: Server, endpoint: RequestListener): Promise<number> {
  const rate = async () => (await load(product, checkout, options.seconds)).rate;
  const shares = [];
  for (let round = 0, before = await rate(); round < options.rounds; round++) {
    const during = await subscribed(product, endpoint, rate);
    const after = await rate();
    shares.push((200 * during) / (before + after));
    before = after;
  }
  return percentile(shares, 0.5);
}

/** For holds whose deadlines are spread over a second: how long after each a reader of the feed knows. */
async function expiryDelays(product: Server): Promise<number[]> {
  const read = (cursor: string) =>
    product.call<EventPageDto>('GET', `/v1/events?types=reservation.expired&limit=1000&cursor=${cursor}`);
  let page = await read('now');
  const deadlines = new Map<unknown, number>();
  const hold = async () => {
    const { id, expiresAt } = await product.call<Record<'id' | 'expiresAt', string>>(
      'POST',
      '/v1/reservations',
      {
        lines: hotCart(),
        ttlSeconds: 3,
      },
    );
    deadlines.set(id, Date.parse(expiresAt));
  };
  await Promise.all(Array.from({ length: HOLDS }, (_, index) => sleep((index * 1000) / HOLDS).then(hold)));
  const delays = [];
  while (delays.length < HOLDS) {
    await sleep(POLL_MS);
    page = await read(page.nextCursor);
    for (const { data } of page.data)
      if (deadlines.has(data.id)) delays.push(Date.now() - deadlines.get(data.id)!);
  }
  return delays;
}

export default async function events(bench: Bench): Promise<void> {
  const product = await bench.product(await bench.database(), { STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1' });
  await bench.stock(product, catalogue(0));

  bench.report('Deliveries to a local receiver', await deliveriesASecond(product), '/s', { atLeast: 1_000 });
  bench.report(
    "Checkout's rate with an endpoint that never answers",
    await shareKept(bench, product, silent),
    '%',
    { atLeast: 90 },
  );
  bench.report(
    "Checkout's rate with one that answers, on the same cores",
    await shareKept(bench, product, answering),
    '%',
  );

  const slowest = (delays: number[]) => Math.max(...delays) / 1000;
  bench.report(
    'From a deadline to reservation.expired in the feed, worst',
    slowest(await expiryDelays(product)),
    's',
    { atMost: 2 },
  );
  const busy = expiryDelays(product);
  await load(product, checkout, busy);
  bench.report('  while checkout is at full load', slowest(await busy), 's', { atMost: 2 });
}
