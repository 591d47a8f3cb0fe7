import type { Bench } from './bench.js';
import { expectStatus, reserving, shipping, type Work } from './load.js';
import { anySku, cartOfThree, catalogue, contenders, hotCart, race } from './race.js';

const SKUS = 10_000;

const productPage: Work = async (connection) => {
  const query = Array.from({ length: 48 }, () => `sku=${anySku(SKUS)}`).join('&');
  expectStatus(await connection.get(`/v1/availability?${query}`), 200);
};

export default async function flows(bench: Bench): Promise<void> {
  const servers = await contenders(bench, ['textbook'], [...catalogue(SKUS), { sku: 'GONE', delta: 1 }]);
  const gone = [{ sku: 'GONE', quantity: 1 }];
  for (const server of Object.values(servers)) await server.call('POST', '/v1/reservations', { lines: gone });

  const loads: [string, Work, number][] = [
    ['Reserve, confirm and fulfil a cart of 3', shipping(cartOfThree(SKUS)), 5],
    ['Availability of 48 SKUs', productPage, 3],
    ['A sold-out SKU', reserving(() => gone, { status: 409 }), 5],
  ];
  for (const [title, work, atLeast] of loads) {
    const { stockhold, textbook } = await race(bench, title, servers, work);
    bench.report('  against textbook', stockhold.rate / textbook.rate, 'x', { atLeast });
  }
  await bench.clear();

  const url = await bench.database();
  const pair = [await bench.product(url), await bench.product(url, {}, 'api')];
  await bench.stock(pair[0]!, catalogue(SKUS));
  for (const [title, cart] of [
    ['one hot SKU', hotCart],
    ['carts of 3', cartOfThree(SKUS)],
  ] as const) {
    const { one, two } = await race(
      bench,
      `API processes on one database, ${title}`,
      { one: pair[0]!, two: pair },
      reserving(cart),
    );
    bench.report("  two as a share of one's rate", (100 * two.rate) / one.rate, '%', { atLeast: 80 });
  }
}
