import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Bench, figure, timed } from './bench.js';
import { percentile } from './load.js';
import type { Server } from './server.js';

const VARIANTS = 48;
const CHECKOUTS = 60;

/** A session with one of Vendure's APIs. A call gives the value of its one field. */
function session({ url }: Server, api: 'shop-api' | 'admin-api') {
  let token = '';
  return async <T>(query: string): Promise<T> => {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
    const response = await fetch(`${url}/${api}`, {
      method: 'POST',
      headers,
      body: JSON.stringify({ query }),
    });
    token = response.headers.get('vendure-auth-token') ?? token;
    const text = await response.text();
    if (/"errors"|"errorCode"/.test(text)) throw new Error(text);
    return Object.values((JSON.parse(text) as { data: Record<string, T> }).data)[0]!;
  };
}

const ERROR = '{ ... on ErrorResult { errorCode message } }';

async function openShop(bench: Bench, plugin: object | null): Promise<Server> {
  const shop = await bench.start(pathToFileURL(join(process.env.VENDURE_SHOP!, 'main.cjs')).href, [], {
    DATABASE_URL: await bench.database(),
    PLUGIN: plugin ? JSON.stringify(plugin) : '',
    SCHEMA: 'new',
    VENDURE_DISABLE_TELEMETRY: 'true',
  });
  const admin = session(shop, 'admin-api');
  await admin(`mutation { login(username: "superadmin", password: "superadmin") ${ERROR} }`);
  for (let at = 1; at <= VARIANTS; at++) {
    const name = `languageCode: en, name: "Item ${at}"`;
    await admin(
      `mutation { createProduct(input: { translations: [{ ${name}, slug: "${at}", description: "" }] }) { id } }`,
    );
    const variant = `productId: ${at}, sku: "V${at}", price: 100, stockOnHand: 100000, translations: [{ ${name} }]`;
    await admin(`mutation { createProductVariants(input: [{ ${variant} }]) { id } }`);
  }
  return shop;
}

/** From an empty cart to a settled payment. Gives the time of all of it, and of the two steps of payment. */
async function checkOut(shop: Server, at: number): Promise<[number, number]> {
  const shopper = session(shop, 'shop-api');
  const send = (mutation: string) => shopper(`mutation { ${mutation} ${ERROR} }`);
  const cart = await timed(async () => {
    for (const line of [0, 1, 2])
      await send(`addItemToOrder(productVariantId: ${((at + line) % VARIANTS) + 1}, quantity: 1)`);
    await send(
      `setCustomerForOrder(input: { firstName: "A", lastName: "B", emailAddress: "${at}@example.com" })`,
    );
    await send('setOrderShippingMethod(shippingMethodId: [1])');
  });
  const payment = await timed(async () => {
    await send('transitionOrderToState(state: "ArrangingPayment")');
    await send('addPaymentToOrder(input: { method: "card", metadata: {} })');
  });
  return [cart + payment, payment];
}

const PAGE = `{ products(options: { take: ${VARIANTS} }) { items { variants { stockLevel } } } }`;

/** Two shops, with and without the plug-in, serve one shopper at a time in turn. */
export default async function vendure(bench: Bench): Promise<void> {
  const product = await bench.product(await bench.database());
  const { secret } = await product.call<{ secret: string }>('POST', '/v1/keys', {
    client: 'shop',
    scope: 'shop',
  });
  const shops = [await openShop(bench, null), await openShop(bench, { url: product.url, key: secret })];
  const times = shops.map((): number[][] => []);
  for (let at = 0; at < 2 * CHECKOUTS; at++) {
    for (const [index, shop] of shops.entries()) {
      const run = [...(await checkOut(shop, at)), await timed(() => session(shop, 'shop-api')(PAGE))];
      if (at >= CHECKOUTS) times[index]!.push(run);
    }
  }
  for (const [at, title] of [
    'A checkout of 3 lines',
    'Its two steps of payment',
    `A page of ${VARIANTS} variants`,
  ].entries()) {
    const [alone, plugged] = times.map((runs) =>
      percentile(
        runs.map((run) => run[at]!),
        0.5,
      ),
    ) as [number, number];
    console.log(`  ${title}: ${figure(alone)} ms, and ${figure(plugged)} ms with the plug-in`);
    bench.report('  added', 100 * (plugged / alone - 1), '%', at === 0 ? { atMost: 10 } : undefined);
  }
}
