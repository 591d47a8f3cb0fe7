import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { type Bench, figure, timed } from '../bench.js';
import { load, reserving } from '../load.js';
import { PLENTY } from '../race.js';
import { Shop } from './shop.js';

const SKU = 'MEDICINE';
const OF_ITEM = `item_id = (SELECT id FROM stockhold.items WHERE sku = '${SKU}')`;
const one = () => [{ sku: SKU, quantity: 1 }];

/** Fills the lot `FIRST`, which expires tomorrow, with open orders, and lets `withdraw` move them all to another. */
async function moveOrders(bench: Bench, title: string, withdraw: (shop: Shop) => Promise<unknown>) {
  const shop = await Shop.open(bench);
  const count = 250_000 * bench.options.scale;
  const tomorrow = Temporal.Now.plainDateISO('UTC').add({ days: 1 }).toString();
  const lots = [
    { sku: SKU, lot: 'FIRST', expiresOn: tomorrow, delta: count },
    { sku: SKU, lot: 'SECOND', expiresOn: null, delta: PLENTY },
  ];
  await bench.stock(shop.product, lots, { tracking: 'lot' });
  await load(shop.neighbour, reserving(one, { ttlSeconds: 6 * 86_400 }), { count }, 256);
  await bench.settle(shop.url);

  const unmoved = `SELECT FROM stockhold.balances WHERE ${OF_ITEM} AND lot_number = 1 AND held > 0`;
  await shop.beside(`${title} with ${figure(count)} open orders`, async () => {
    await withdraw(shop);
    while ((await bench.sql(shop.url, unmoved)).length > 0) await sleep(250);
  });
}

export const recall = (bench: Bench): Promise<void> =>
  moveOrders(bench, 'Recall of a lot', async ({ product }) => {
    const ms = await timed(() =>
      product.call('PATCH', `/v1/items/${SKU}/lots/FIRST`, { status: 'recalled' }),
    );
    bench.report('The recall is in force and answered in', ms, 'ms');
  });

/** Its time includes up to 10 s until the sweep notices the new day. */
export const midnight = (bench: Bench): Promise<void> =>
  moveOrders(bench, 'Expiry of a lot', ({ url }) =>
    bench.sql(
      url,
      `CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE
       AS $$ SELECT clock_timestamp() + interval '48 hours' $$`,
    ),
  );

export async function lockedRow(bench: Bench): Promise<void> {
  const shop = await Shop.open(bench);
  await bench.stock(shop.product, [{ sku: SKU, delta: PLENTY }]);
  await shop.beside('Carts for a balance that another program has locked', async () => {
    const lock = new pg.Client(shop.url);
    await lock.connect();
    await lock.query(`BEGIN; SELECT FROM stockhold.balances WHERE ${OF_ITEM} FOR UPDATE`);
    const released = sleep(bench.options.seconds * 1000).then(() => lock.end());
    // New ones keep coming, and all must succeed once the lock has gone.
    const carts = [];
    for (let tenth = 0; tenth < bench.options.seconds * 10; tenth++) {
      carts.push(load(shop.neighbour, reserving(one), { count: 1 }, 1));
      await sleep(100);
    }
    await Promise.all([released, ...carts]);
  });
}
