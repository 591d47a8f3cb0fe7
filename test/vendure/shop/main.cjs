// A Vendure shop with its defaults, a card provider that keeps its books in a file, and perhaps the plug-in.
const { appendFileSync } = require('node:fs');
const vendure = require('@vendure/core');
const { StockholdPlugin } = require('@stockhold/vendure');

const { DATABASE_URL, PORT, PLUGIN, CARD_BOOKS, SCHEMA } = process.env;
const book = (entry, order) => CARD_BOOKS && appendFileSync(CARD_BOOKS, `${entry} ${order.code}\n`);

const card = new vendure.PaymentMethodHandler({
  code: 'card',
  description: [],
  args: {},
  async createPayment(_ctx, order, amount, _args, metadata) {
    if (metadata.decline) return { amount, state: 'Declined', metadata };
    // Lets a test act while the shopper is being charged.
    if (metadata.meanwhile) await fetch(metadata.meanwhile);
    book(metadata.authorize ? 'authorized' : 'charged', order);
    return { amount, state: metadata.authorize ? 'Authorized' : 'Settled', metadata };
  },
  settlePayment: () => ({ success: true }),
  cancelPayment(_ctx, order) {
    book('voided', order);
    return { success: true };
  },
  createRefund(_ctx, _input, _amount, order) {
    book('refunded', order);
    return { state: 'Settled' };
  },
});

/** Another plug-in's mishap, after Stockhold has been told of the payment. */
const mishap = {
  onTransitionEnd(from, _to, { order }) {
    const { fail } = (from === 'ArrangingPayment' && order.payments.at(-1)?.metadata) || {};
    if (fail === 'crash') process.kill(process.pid, 'SIGKILL');
    if (fail) throw new Error('a mishap');
  },
};

let app;

/** Records a payment as a provider's webhook does. */
async function webhook(request, response) {
  const orders = app.get(vendure.OrderService);
  const outer = await app.get(vendure.RequestContextService).create({ apiType: 'admin' });
  await app.get(vendure.TransactionalConnection).withTransaction(outer, async (ctx) => {
    const { code, ...metadata } = request.query;
    const { id, state } = await orders.findOneByCode(ctx, code);
    if (state !== 'ArrangingPayment') await orders.transitionToState(ctx, id, 'ArrangingPayment');
    await orders.addPaymentToOrder(ctx, id, { method: 'card', metadata });
  });
  response.end();
}

async function main() {
  app = await vendure.bootstrap({
    apiOptions: {
      hostname: '127.0.0.1',
      port: Number(PORT),
      middleware: [{ route: 'webhook', handler: webhook }],
    },
    authOptions: { tokenMethod: 'bearer' },
    dbConnectionOptions: { type: 'postgres', url: DATABASE_URL, synchronize: Boolean(SCHEMA) },
    orderOptions: { process: [vendure.defaultOrderProcess, mishap] },
    paymentOptions: { paymentMethodHandlers: [card] },
    logger: new vendure.DefaultLogger({ level: vendure.LogLevel.Warn }),
    plugins: [
      vendure.DefaultSearchPlugin.init({ indexStockStatus: true }),
      ...(PLUGIN ? [StockholdPlugin.init(JSON.parse(PLUGIN))] : []),
    ],
  });
  await app.get(vendure.JobQueueService).start();
  if (SCHEMA === 'new') {
    await app.get(vendure.Populator).populateInitialData({
      defaultLanguage: 'en',
      defaultZone: 'Europe',
      countries: [{ code: 'GB', name: 'United Kingdom', zone: 'Europe' }],
      taxRates: [{ name: 'Standard', percentage: 20 }],
      shippingMethods: [{ name: 'Post', price: 300 }],
      paymentMethods: [{ name: 'card', handler: { code: 'card', arguments: [] } }],
      collections: [],
    });
  }
  console.log(`listening on ${await app.getUrl()}`);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
