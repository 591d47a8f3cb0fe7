import { type Bench, medianTime, timed } from '../bench.js';
import { Connection } from '../connection.js';
import { expectStatus, type Line, load, reserving, type Work } from '../load.js';
import { catalogue, PLENTY, skuOf } from '../race.js';
import { download, Shop, times } from './shop.js';

const LINES = 5_000;
const SKUS = times(LINES, skuOf);
const oneOfEach = (skus: string[]): Line[] => skus.map((sku) => ({ sku, quantity: 1 }));

async function shopWithCatalogue(bench: Bench): Promise<Shop> {
  const shop = await Shop.open(bench);
  await bench.stock(shop.product, catalogue(LINES));
  return shop;
}

async function receiveSerials(bench: Bench, shop: Shop, count: number): Promise<void> {
  const lines = times(count, (at) => ({ sku: 'SERIAL', lot: `S${at}`, expiresOn: null, delta: 1 }));
  await bench.stock(shop.product, lines, { tracking: 'serial' });
  await bench.settle(shop.url);
}

export async function serialNumbers(bench: Bench): Promise<void> {
  const shop = await Shop.open(bench);
  const { seconds, scale } = bench.options;
  await receiveSerials(bench, shop, 100_000 * scale);
  const reading =
    (path: string): Work =>
    async (connection) =>
      expectStatus(await connection.get(path), 200);
  const noises = {
    'Asking for 999,999 serial numbers': reserving(() => [{ sku: 'SERIAL', quantity: 999_999 }], {
      status: 409,
    }),
    'Polling their availability': reading('/v1/availability?sku=SERIAL'),
  };
  for (const [title, work] of Object.entries(noises)) {
    await shop.beside(title, async () => {
      bench.report(`${title}, on 4 connections`, (await load(shop.neighbour, work, seconds, 4)).rate, '/s');
    });
  }
  const stock = '/v1/items/SERIAL/stock';
  await shop.beside('Polling their stock', () => load(shop.product, reading(stock), seconds, 4));
  bench.report('  its answer', (await download(shop.product, stock))! / 1024, 'KB');
}

export async function refusedCarts(bench: Bench): Promise<void> {
  const shop = await shopWithCatalogue(bench);
  const sending = (lines: object[], status: number): Work => {
    const body = JSON.stringify({ lines });
    return async (connection) => {
      const reply = await connection.post('/v1/reservations', body);
      if (reply.status !== 503) expectStatus(reply, status);
    };
  };
  const flood = (work: Work) => () => load(shop.neighbour, work, bench.options.seconds, 12);

  const tooMany = sending(
    SKUS.map((sku) => ({ sku, quantity: PLENTY })),
    409,
  );
  await load(
    shop.neighbour,
    reserving(() => oneOfEach(SKUS)),
    { count: 1 },
    1,
  );
  const largestMs = (await load(shop.neighbour, tooMany, { count: 5 }, 1)).p50;
  bench.report('One refused cart of 5,000 lines', largestMs, 'ms');
  await shop.beside('12 connections sending them', flood(tooMany), { largestMs });
  await shop.beside('The same, for the items in checkout', flood(tooMany), { largestMs, skus: SKUS });
  const invalid = SKUS.map((sku, at) => ({ sku: sku.padEnd(120, 'é'), quantity: LINES - 1 - at }));
  await shop.beside('12 sending 1 MB that is invalid at its end', flood(sending(invalid, 400)));
  const middling = sending(oneOfEach(SKUS.slice(0, 400)), 201);
  await shop.beside('12 sending carts of 400 lines', flood(middling));
}

/** Holds the cart `count` times and one more, whose payment it times; then pays for all the others at once. */
async function payAll(bench: Bench, shop: Shop, title: string, cart: Line[], count: number, skus?: string[]) {
  const ids: string[] = [];
  const holding: Work = async (connection) =>
    ids.push((JSON.parse((await reserving(() => cart)(connection)).body) as { id: string }).id);
  const paying: Work = async (connection) =>
    expectStatus(await connection.post(`/v1/reservations/${ids.pop()!}/confirm`, '{}'), 200);
  await load(shop.neighbour, holding, { count: count + 3 }, 2);
  const largestMs = (await load(shop.neighbour, paying, { count: 3 }, 1)).p50;
  bench.report(`One confirm of ${title}`, largestMs, 'ms');
  await shop.beside(`${count} at once`, () => load(shop.neighbour, paying, { count }, count), {
    largestMs,
    skus,
  });
}

export async function largeOrders(bench: Bench): Promise<void> {
  const shop = await shopWithCatalogue(bench);
  const count = Math.ceil(40 * bench.options.scale);
  await payAll(bench, shop, '5,000 lines', oneOfEach(SKUS), count);
  await payAll(bench, shop, '5,000 lines, of the items in checkout', oneOfEach(SKUS), count, SKUS);
  await load(
    shop.neighbour,
    reserving(() => oneOfEach(SKUS)),
    { count: count / 2 },
    2,
  );

  let [orders, longest] = [0, 0];
  await shop.beside('Listing all those orders, asking for 100 a page', async () => {
    const connection = new Connection(shop.neighbour);
    for (let cursor: string | null = ''; cursor !== null;) {
      const path = `/v1/reservations?limit=100${cursor && `&cursor=${cursor}`}`;
      const { body } = expectStatus(await connection.get(path), 200);
      const page = JSON.parse(body) as { data: unknown[]; nextCursor: string | null };
      [orders, longest, cursor] = [
        orders + page.data.length,
        Math.max(longest, body.length),
        page.nextCursor,
      ];
    }
    connection.close();
  });
  bench.report(`  the largest page of the ${orders} orders`, longest / 2 ** 20, 'MB');
}

/** Orders with few lines and many rows. */
export async function deepOrders(bench: Bench): Promise<void> {
  const shop = await shopWithCatalogue(bench);
  const count = Math.ceil(20 * bench.options.scale);
  const kits = times(50, (at) => `KIT-${at}`);
  for (const [at, kit] of kits.entries()) {
    const components = oneOfEach(SKUS.slice(at * 100, at * 100 + 100));
    await shop.product.call('PUT', `/v1/items/${kit}`, { components });
  }
  await payAll(bench, shop, '50 kits of 100 parts', oneOfEach(kits), count);
  await receiveSerials(bench, shop, (count + 3) * LINES);
  await payAll(bench, shop, '5,000 serial numbers', [{ sku: 'SERIAL', quantity: LINES }], count);
}

export async function manyLocations(bench: Bench): Promise<void> {
  const shop = await Shop.open(bench);
  const { data: builtIn } = await shop.product.call<{ data: unknown[] }>('GET', '/v1/locations');
  const locations = times(1_000 - builtIn.length, (at) => `site-${at}`);
  for (const code of locations) await shop.product.call('PUT', `/v1/locations/${code}`, {});
  const skus = SKUS.slice(0, 20);
  await bench.stock(
    shop.product,
    skus.flatMap((sku) => locations.map((location) => ({ sku, location, delta: 1_000 }))),
  );
  await bench.settle(shop.url);
  const cart = reserving(() => oneOfEach(skus));
  const connection = new Connection(shop.neighbour);
  bench.report(
    'The first cart of 20 lines, each stocked at 1,000 locations',
    await timed(() => cart(connection)),
    'ms',
  );
  bench.report('  later ones', await medianTime(() => cart(connection)), 'ms', { atMost: 50 });
  connection.close();
  await shop.beside('4 connections sending them', () => load(shop.neighbour, cart, bench.options.seconds, 4));
}
