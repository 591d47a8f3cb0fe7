import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { type Bench, medianTime, timed } from './bench.js';
import { catalogue, skuOf } from './race.js';
import type { Server } from './server.js';

const LARGE = 5_000;
const CLI = fileURLToPath(new URL('../src/hosts/cli/main.js', import.meta.url));

/** The whole life of one order of `size` lines, or of one line of `size` serial numbers. */
async function orderLife(server: Server, size: number, serials: boolean): Promise<Map<string, number>> {
  const tag = crypto.randomUUID();
  const units = Array.from({ length: size }, (_, at) =>
    serials ? { sku: `SERIAL-${tag}`, lot: `S${at}` } : { sku: skuOf(at) },
  );
  if (serials) await server.call('PUT', `/v1/items/SERIAL-${tag}`, { tracking: 'serial' });
  const picked = { lines: units.map((unit) => ({ ...unit, quantity: 1 })) };
  const cart = { lines: units.map(({ sku }) => ({ sku, quantity: 1 })) };
  const times = new Map<string, number>();
  let id = '';
  const step = async (name: string, method: string, path: string, body?: object) => {
    const call = () => server.call<{ id: string }>(method, path.replace(':id', id), body);
    times.set(name, await timed(async () => (name === 'reserve' ? ({ id } = await call()) : call())));
  };
  const adjust = (name: string, change: object) =>
    step(name, 'POST', '/v1/stock/adjustments', {
      reason: 'correction',
      lines: units.map((unit) => ({ ...unit, ...change })),
    });

  await adjust('receive', { delta: 1, ...(serials && { expiresOn: null }) });
  await step('check the cart', 'POST', '/v1/availability', cart);
  await step('reserve', 'POST', '/v1/reservations', cart);
  await step('read', 'GET', '/v1/reservations/:id');
  await step('change', 'PUT', '/v1/reservations/:id/lines', { lines: cart.lines.toReversed() });
  await step('extend', 'POST', '/v1/reservations/:id/extend', { ttlSeconds: 600 });
  await step('confirm', 'POST', '/v1/reservations/:id/confirm');
  await step('stock of an item', 'GET', `/v1/items/${units[0]!.sku}/stock`);
  await step('fulfil', 'POST', '/v1/reservations/:id/fulfill', picked);
  await step('return', 'POST', '/v1/reservations/:id/returns', { ...picked, location: 'quarantine' });
  await step('transfer', 'POST', '/v1/stock/transfers', { ...picked, from: 'quarantine', to: 'main' });
  await adjust('count', { setTo: serials ? 0 : 1_000, asOf: new Date(Date.now() - 1).toISOString() });
  return times;
}

export default async function routes(bench: Bench): Promise<void> {
  const url = await bench.database();
  const server = await bench.product(url);
  await bench.stock(server, catalogue(LARGE));
  for (let round = 0; round < 20; round++) await orderLife(server, 1, round % 2 === 0);

  const lives = [
    await orderLife(server, 1, false),
    await orderLife(server, LARGE, false),
    await orderLife(server, LARGE, true),
  ];
  console.log(
    `  ${'ms'.padEnd(20)}${['1 line', '5,000 lines', '5,000 serials'].map((title) => title.padStart(15)).join('')}`,
  );
  for (const name of lives[0]!.keys()) {
    console.log(
      `  ${name.padEnd(20)}${lives.map((times) => times.get(name)!.toFixed(0).padStart(15)).join('')}`,
    );
  }

  const close = (sellable: boolean) => server.call('PUT', '/v1/locations/main', { sellable });
  bench.report('Close a location with 5,000 items', await timed(() => close(false)), 'ms');
  await close(true);
  const calls: [string, string, object?][] = [
    ['PUT', `/v1/items/${skuOf(1)}`, { safetyStock: 1 }],
    ['POST', '/v1/items', {}],
    ['PUT', '/v1/locations/north', { timeZone: 'Europe/Oslo' }],
    ['POST', '/v1/keys', { client: 'shop', scope: 'read' }],
    ...['items', 'lots', 'movements', 'events'].map((list): [string, string] => [
      'GET',
      `/v1/${list}?limit=1000`,
    ]),
    ...['/v1/audit', '/metrics', '/openapi.json'].map((path): [string, string] => ['GET', path]),
  ];
  for (const [method, path, body] of calls) {
    bench.report(`${method} ${path}`, await medianTime(() => server.call(method, path, body)), 'ms');
  }

  const env = { DATABASE_URL: url };
  for (const command of ['--help', 'migrate', 'keys list', 'audit']) {
    const run = () => promisify(execFile)(process.execPath, [CLI, ...command.split(' ')], { env });
    bench.report(`stockhold ${command}`, await medianTime(run), 'ms');
  }
  bench.report('stockhold serve, until it listens', await timed(() => bench.product(url)), 'ms');
}
