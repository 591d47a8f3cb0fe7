import { setTimeout as sleep } from 'node:timers/promises';
import type { ImportDto } from '../src/features/imports/imports.dto.js';
import { type Bench, figure, timed } from './bench.js';
import { expectStatus, type Line, load, reserving, type Work } from './load.js';
import { anySku, cartOfThree, catalogue, race } from './race.js';
import type { Server } from './server.js';

const SKUS = 10_000;
const ITEMS = 100_000;
/** More than are ever being amended at once. */
const ORDERS = 2_000;

const cart = cartOfThree(SKUS);

const selling: Work = async (connection) => {
  const body = JSON.stringify({ location: 'main', reference: crypto.randomUUID(), lines: cart() });
  expectStatus(await connection.post('/v1/sales', body, crypto.randomUUID()), 201);
};

/** Raises one line of a paid 3-line order and lowers another, or swaps them back. */
async function amending(server: Server): Promise<Work> {
  const orders: { id: string; lines: Line[] }[] = [];
  const order: Work = async (connection) => {
    const skus = new Set<string>();
    while (skus.size < 3) skus.add(anySku(SKUS));
    const lines = [...skus].map((sku, at) => ({ sku, quantity: at + 1 }));
    const body = JSON.stringify({ lines, paid: true });
    const reply = expectStatus(await connection.post('/v1/reservations', body, crypto.randomUUID()), 201);
    orders.push({ id: (JSON.parse(reply.body) as { id: string }).id, lines });
  };
  await load(server, order, { count: ORDERS });
  let next = 0;
  return async (connection) => {
    const { id, lines } = orders[next++ % ORDERS]!;
    const [first, second] = lines as [Line, Line];
    [first.quantity, second.quantity] = [second.quantity, first.quantity];
    const body = JSON.stringify({ lines });
    expectStatus(await connection.post(`/v1/reservations/${id}/amend`, body, crypto.randomUUID()), 200);
  };
}

function gtinOf(n: number): string {
  const digits = String(500_000_000_000 + n);
  const sum = Array.from(digits).reduce((total, digit, at) => total + Number(digit) * (at % 2 ? 3 : 1), 0);
  return `${digits}${(10 - (sum % 10)) % 10}`;
}

function itemsFile(threshold: number): Buffer {
  const rows = Array.from({ length: ITEMS }, (_, n) =>
    [`ITEM-${n}`, `Tablets ${n}`, n % 4 ? 'none' : 'lot', gtinOf(n), threshold + (n % 9)].join(),
  );
  return Buffer.from(['sku,name,tracking,gtin,low_stock_threshold', ...rows].join('\n'));
}

export async function importFile(server: Server, query: string, file: Uint8Array): Promise<ImportDto> {
  let progress = await server.call<ImportDto>('POST', `/v1/imports?${query}`, file);
  while (!progress.finishedAt) {
    await sleep(100);
    progress = await server.call<ImportDto>('GET', `/v1/imports/${progress.id}`);
  }
  if (progress.applied !== progress.rows)
    throw new Error(`${progress.applied} of ${progress.rows} rows were applied`);
  return progress;
}

export default async function shop(bench: Bench): Promise<void> {
  let server = await bench.product(await bench.database());
  await bench.stock(server, catalogue(SKUS));
  const work = { reservation: reserving(cart), sale: selling, amendment: await amending(server) };
  const rates = await race(bench, '3 lines', { reservation: server, sale: server, amendment: server }, work);
  for (const name of ['sale', 'amendment'] as const)
    bench.report(`  cost of one ${name}, in reservations`, rates.reservation.rate / rates[name].rate, 'x', {
      atMost: 2,
    });
  await bench.clear();

  server = await bench.product(await bench.database());
  for (const [what, threshold, target] of [
    ['new', 1, { atMost: 15 }],
    ['sent again', 1, undefined],
    ['all changed', 2, undefined],
  ] as const) {
    const file = itemsFile(threshold);
    const ms = await timed(() => importFile(server, 'mode=items', file));
    bench.report(`${figure(ITEMS)} items with barcodes, ${what}`, ms / 1000, 's', target);
  }
  bench.report(
    'exporting them',
    (await timed(() => server.call('GET', '/v1/exports/items.csv'))) / 1000,
    's',
  );
}
