import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from 'playwright-core';
import { type Bench, timed } from './bench.js';
import { launchChromium } from './chromium.js';
import { percentile } from './load.js';
import { skuOf } from './race.js';
import type { Server } from './server.js';

const ITEMS = 100_000;
const ORDERS = 5_000;
const TARGET = { atMost: 1_000 };

/** Every other item is tracked by lot, with dates over the next three years. Returns the import's id. */
async function importCatalogue(server: Server): Promise<string> {
  const rows = Array.from({ length: ITEMS }, (_, at) => {
    const date = new Date(Date.now() + (2 + (at % 1_000)) * 86_400_000).toISOString().slice(0, 10);
    return `${skuOf(at)},Product number ${at},${at % 2 === 0 ? `L${at},${date}` : ','},${at === 0 ? 10 * ORDERS : 100}`;
  });
  const file = Buffer.from(['sku,name,lot,expires_on,on_hand', ...rows].join('\n'));
  const { id } = await server.call<{ id: string }>('POST', '/v1/imports?mode=add&createItems=true', file);
  while (!(await server.call<{ finishedAt: string | null }>('GET', `/v1/imports/${id}`)).finishedAt)
    await sleep(200);
  return id;
}

/** Half of the orders are paid, and all hold the first item's lot. Returns the last one's id. */
async function placeOrders(server: Server): Promise<string> {
  async function place(number: number): Promise<string> {
    const lines = [0, 2 * number + 1, 2 * number + 2].map((at) => ({ sku: skuOf(at), quantity: 1 }));
    const { id } = await server.call<{ id: string }>('POST', '/v1/reservations', {
      reference: `order-${number}`,
      lines,
    });
    if (number % 2 === 1) await server.call('POST', `/v1/reservations/${id}/confirm`, {});
    return id;
  }
  let ids: string[] = [];
  for (let at = 0; at < ORDERS; at += 100)
    ids = await Promise.all(Array.from({ length: 100 }, (_, next) => place(at + next)));
  return ids.at(-1)!;
}

async function timePages(
  bench: Bench,
  browser: Browser,
  server: Server,
  pages: [title: string, path: string, ready: string][],
) {
  for (const [title, path, ready] of pages) {
    const times: number[] = [];
    while (times.length < bench.options.rounds) {
      // A context of its own has nothing cached.
      const context = await browser.newContext({ baseURL: server.url });
      await context.request.post('/v1/session', { headers: { authorization: `Bearer ${server.key}` } });
      const page = await context.newPage();
      const isUsable = `document.querySelector('main ${ready}') && !document.querySelector('[aria-busy=true]')`;
      times.push(
        await timed(async () => {
          await page.goto(path, { waitUntil: 'commit' });
          await page.evaluate(`new Promise((done) => {
            const check = () => requestAnimationFrame(${isUsable} ? done : check);
            check();
          })`);
        }),
      );
      await context.close();
    }
    bench.report(title, percentile(times, 0.5), 'ms', TARGET);
  }
}

/** From asking for a page, with an empty cache, until its data is on the screen. */
export default async function consolePages(bench: Bench): Promise<void> {
  const url = await bench.database();
  const server = await bench.product(url, { STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1' });
  const [importId, orderId] = [await importCatalogue(server), await placeOrders(server)];
  await bench.sql(url, 'VACUUM ANALYZE');
  const webhook = await server.call<{ id: string }>('POST', '/v1/webhooks', {
    url: server.url,
    enabled: false,
  });
  console.log(
    `  ${ITEMS} items, ${ITEMS / 2} lots, ${ORDERS} open orders; until a page is usable, with an empty cache`,
  );

  const paid = await server.call<{ data: { id: string }[] }>('GET', '/v1/reservations?status=confirmed');
  const [row, sku] = ['tbody tr', skuOf(0)];
  const browser = await launchChromium();
  try {
    await timePages(bench, browser, server, [
      ['Overview, with its chart', '/', '.recharts-area'],
      ['Items', '/items', row],
      ['Items, searched', `/items?q=number+${ITEMS - 1}`, row],
      ['An item', `/items/view?sku=${sku}`, row],
      ['Reservations', '/reservations', row],
      ['A reservation', `/reservations/${orderId}`, row],
      ['Pick list', '/picking', row],
      ['A wave of 100 orders', `/picking/wave?orders=${paid.data.map(({ id }) => id).join('_')}`, row],
      ['Lots', '/lots', row],
      ['A lot', `/lots/view?sku=${sku}&lot=L0`, row],
      ['Ledger', '/ledger', row],
      ['Receive', '/receive', 'option'],
      ['Import', '/imports', row],
      ['An import', `/imports/${importId}`, row],
      ['Locations', '/locations', row],
      ['Webhooks', '/webhooks', row],
      ['A webhook', `/webhooks/${webhook.id}`, 'dl'],
      ['API keys', '/keys', 'section'],
    ]);
  } finally {
    await browser.close();
  }
}
