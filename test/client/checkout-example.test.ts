import { PaymentProvider } from '../../examples/checkout/payment-provider.js';
import { createShop } from '../../examples/checkout/shop.js';
import { createClient } from '../../packages/client/src/index.js';
import { Api, linesOf, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';

const payments = new PaymentProvider();
let service: Service;
let api: Api;
let shop: ReturnType<typeof createShop>;
let browser: Api;

beforeAll(async () => {
  service = await startService();
  api = service.api;
  shop = createShop(createClient({ url: api.url, key: (await api.as('checkout')).key }), payments);
  browser = new Api(await shop.listen({ port: 0, host: '127.0.0.1' }), null);
});
afterAll(() => Promise.all([shop.close(), service.stop()]));

const click = (cart: string, quantities: Record<string, number>) =>
  browser.post(`/carts/${cart}/pay`, { lines: linesOf(quantities) });
const halfAnHourPasses = () => service.db.advance(1801);

/** Resolves with what has become of the money once the shop has taken the webhook. */
async function pay({ paymentId }: { paymentId: string }) {
  expect((await payments.pay(paymentId, `${browser.url}/payment-webhook`)).status).toBe(204);
  return payments.get(paymentId).status;
}

test('a double click holds once and opens one payment, even for the last unit', async () => {
  await api.item('CLICK', {}, 1);
  const [first, second] = await Promise.all([1, 2].map(() => ok(click('double', { CLICK: 1 }))));

  expect(second).toEqual(first);
  expect(await api.stock('CLICK')).toMatchObject({ held: 1 });
  expect(await pay(first)).toBe('paid');
  expect((await ok(click('double', { CLICK: 1 }))).paymentId).toBe(first.paymentId);
});

test('an abandoned cart gives its stock back', async () => {
  await api.item('LEFT', {}, 1);
  await ok(click('leaves', { LEFT: 1 }));
  expect((await click('waits', { LEFT: 1 })).body.soldOut).toMatchObject([{ sku: 'LEFT', available: 0 }]);

  await halfAnHourPasses();
  expect((await click('waits', { LEFT: 1 })).status).toBe(200);
});

test('a repeated webhook commits the stock once', async () => {
  await api.item('TWICE', {}, 5);
  const payment = await ok(click('repeats', { TWICE: 2 }));

  expect(await Promise.all([pay(payment), pay(payment), pay(payment)])).toEqual(['paid', 'paid', 'paid']);
  expect(await api.stock('TWICE')).toMatchObject({ held: 0, committed: 2 });
});

test('a late payment is kept while the stock is still there', async () => {
  await api.item('SLOW', {}, 1);
  const payment = await ok(click('slow', { SLOW: 1 }));
  await halfAnHourPasses();

  expect(await pay(payment)).toBe('paid');
  expect(await api.stock('SLOW')).toMatchObject({ committed: 1 });
});

test('a late payment for stock that has gone is refunded, and stays so after a delivery', async () => {
  await api.item('GONE', {}, 1);
  const late = await ok(click('late', { GONE: 1 }));
  await halfAnHourPasses();
  await pay(await ok(click('prompt', { GONE: 1 })));

  expect(await pay(late)).toBe('refunded');
  await api.receive({ sku: 'GONE', delta: 5 });
  await pay(late);
  expect(await api.stock('GONE')).toMatchObject({ committed: 1 });
});

test('a payment for units that were lost meanwhile is refunded, and stays so after a delivery', async () => {
  await api.item('BROKEN', {}, 1);
  const payment = await ok(click('unlucky', { BROKEN: 1 }));
  await ok(api.adjust('damaged', { sku: 'BROKEN', delta: -1 }));

  expect(await pay(payment)).toBe('refunded');
  await api.receive({ sku: 'BROKEN', delta: 1 });
  await pay(payment);
  expect(await api.stock('BROKEN')).toMatchObject({ committed: 0, available: 1 });
});

test('a payment for a cart that has since changed is refunded', async () => {
  await api.item('TABS', {}, 5);
  const small = await ok(click('two-tabs', { TABS: 1 }));
  const large = await ok(click('two-tabs', { TABS: 4 }));

  expect([await pay(small), await pay(large), await pay(small)]).toEqual(['refunded', 'paid', 'refunded']);
  expect(await api.stock('TABS')).toMatchObject({ committed: 4 });
});
