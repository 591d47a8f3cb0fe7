import type { Bench } from '../bench.js';
import { expectStatus, load, type Work } from '../load.js';
import { catalogue, HOT, skuOf } from '../race.js';
import { pastInstant, shopWithPast } from './reports.js';
import { Shop, times } from './shop.js';

// Each route at ten times its usual size or more, sent without a pause on four connections.

async function repeat(bench: Bench, shop: Shop, title: string, work: Work): Promise<void> {
  let p50 = 0;
  await shop.beside(title, async () => ({ p50 } = await load(shop.product, work, bench.options.seconds, 4)));
  bench.report('  each took', p50, 'ms');
}

export async function largeReads(bench: Bench): Promise<void> {
  const shop = await shopWithPast(bench);
  const [from, to] = [await pastInstant(bench, shop, 0.43), await pastInstant(bench, shop, 0.948)];
  const skus = times(500, (at) => `sku=${skuOf(at)}`).join('&');
  const pages = [
    'reservations?',
    'reservations?q=nothing&',
    `reservations?sku=${HOT}&status=fulfilled&`,
    'movements?',
    `movements?from=${from}&to=${to}&kind=counted&`,
    `movements/summary?from=${from}&to=${to}&`,
    'items?',
    'items?q=zz&',
    'items/TRACED/lots/OLD/trace?',
    'events?',
    'availability/changes?',
  ];
  const paths = [
    ...pages.map((path) => `${path}limit=1000`),
    `availability?byLocation=true&${skus}`,
    `item-names?${skus}`,
    'overview?period=week',
  ];
  for (const path of paths) {
    const title = path.replace(skus, '<500 SKUs>').replace(/from=.*to=[^&]*/, '<a month>');
    await repeat(bench, shop, title, async (connection) =>
      expectStatus(await connection.get(`/v1/${path}`), 200),
    );
  }
}

export async function largeWrites(bench: Bench): Promise<void> {
  const shop = await Shop.open(bench);
  await bench.stock(shop.product, catalogue(500));
  await shop.product.call('PUT', '/v1/locations/north', {});
  const linesOf = (fields: object) => times(500, (at) => ({ sku: skuOf(at), ...fields }));
  const lines = linesOf({ quantity: 1 });
  const post = (path: string, body: object) => shop.product.call<{ id: string }>('POST', `/v1/${path}`, body);
  const csv = Buffer.from(`sku,on_hand\n${times(10_000, (at) => `FILED-${at},5\n`).join('')}`);

  const calls: Record<string, Work> = {
    'Checking a cart of 500 lines': () => post('availability', { lines }),
    'Its order: paid, amended, shipped, undone, shipped and returned': async () => {
      const { id } = await post('reservations', { lines: linesOf({ quantity: 2 }), paid: true });
      await post(`reservations/${id}/amend`, { lines });
      for (const action of ['fulfill', 'unfulfill', 'fulfill'])
        await post(`reservations/${id}/${action}`, {});
      await post(`reservations/${id}/returns`, { lines });
    },
    'A till sale of them': () => post('sales', { location: 'main', lines }),
    'A receipt': () => post('stock/adjustments', { reason: 'received', lines: linesOf({ delta: 1 }) }),
    'A transfer': () => post('stock/transfers', { from: 'main', to: 'north', lines }),
    'Opening and closing their location': async () => {
      for (const sellable of [false, true])
        await shop.product.call('PUT', '/v1/locations/north', { sellable });
    },
    'A dry run of a file of 10,000 rows': () =>
      post('imports?mode=set&asOf=now&createItems=true&dryRun=true', csv),
  };
  for (const [title, work] of Object.entries(calls)) await repeat(bench, shop, title, work);
}
