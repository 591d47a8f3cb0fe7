import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../faults/random.js';
import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { done, type Variant } from './apis.js';
import { Rig } from './rig.js';

const SEED = Number(process.env.FAULT_SEED ?? 1);

const rig = new Rig();
beforeAll(() => rig.start());
afterAll(() => rig.stop());

const variants: Variant[] = [];
const orders: any[] = [];
const anyVariant = (dice: Random) => dice.pick(variants);
const anyOrder = (dice: Random) => rig.admin.order(dice.pick(orders));
const someOf = (dice: Random, order) => order.lines.map((line) => dice.int(0, line.quantity));

async function shop(dice: Random) {
  const shopper = await rig.shopper().fill([anyVariant(dice), dice.int(1, 3)], [anyVariant(dice), 1]);
  orders.push(shopper.order);
  if ((await shopper.go('ArrangingPayment')).errorCode) return;
  await dice.pick<() => Promise<unknown>>([
    ...Array(4).fill(() => shopper.pay()),
    () => shopper.pay({ decline: true }),
    () => shopper.go('AddingItems'),
    () => rig.api.post('/v1/clients/shop/expire-holds').then(() => rig.webhook(shopper.order)),
  ])();
}

const ADMIN_ACTS: ((dice: Random) => Promise<unknown>)[] = [
  (dice) => rig.admin.setStock(anyVariant(dice), dice.int(10, 40)),
  (dice) => rig.admin.edit({ id: anyVariant(dice).id, sku: `RENAMED-${dice.int(0, 1e9)}` }),
  async (dice) => rig.api.receive({ sku: (await rig.admin.read(anyVariant(dice))).sku, delta: 3 }),
  ...Array(3).fill((dice) => anyOrder(dice).then((order) => rig.admin.fulfill(order, someOf(dice, order)))),
  (dice) => anyOrder(dice).then((order) => rig.admin.cancel(order, someOf(dice, order))),
  (dice) => anyOrder(dice).then((order) => rig.admin.cancelFulfillment(order.fulfillments[0])),
  (dice) =>
    anyOrder(dice).then((order) =>
      rig.admin.modify(order, { addItems: [{ productVariantId: anyVariant(dice).id, quantity: 1 }] }),
    ),
  async (dice) => rig.api.act(await rig.reservation(dice.pick(orders)), 'fulfill'),
];

/** By SKU, what a placed order has still to ship, as each system has it. */
async function leftToShip({ id, code }) {
  const { lines, fulfillments, orderPlacedAt } = await rig.admin.order({ id });
  const parcels = fulfillments.filter((it) => it.state !== 'Cancelled').flatMap((it) => it.lines);
  const shipped = (line) =>
    parcels.reduce((sum, it) => sum + (it.orderLineId === line.id ? it.quantity : 0), 0);
  const reservations = (await ok(rig.api.get(`/v1/reservations?reference=${code}&status=confirmed`))).data;
  const open = (entries) => Object.fromEntries(entries.filter(([, units]) => units > 0));
  return {
    vendure: open(orderPlacedAt ? lines.map((it) => [it.productVariant.sku, it.quantity - shipped(it)]) : []),
    stockhold: open(
      reservations.flatMap((it) => it.lines).map((it) => [it.sku, it.quantity - it.released - it.fulfilled]),
    ),
  };
}

async function historyOf(order) {
  const links = await rig.shopDb.query('SELECT * FROM stockhold_order WHERE code = $1', [order.code]);
  const movements = (await ok(rig.api.get(`/v1/movements?reference=${order.code}`))).data.reverse();
  const ledger = movements.map((it) => `${it.client} ${it.kind} ${it.sku} ${it.delta}`);
  return JSON.stringify([await rig.admin.order(order), await rig.reservation(order), links, ledger]);
}

test(`after random shopping, admin edits and kills of either side, the two systems agree (seed ${SEED})`, async () => {
  // Free, so that an edit needs no further payment.
  for (const sku of ['A', 'B', 'C', 'D']) variants.push(await rig.variant(sku, 25, { price: 0 }));
  let isOver = false;
  const keepDoing = async (act: (dice: Random) => Promise<unknown>, seed: number) => {
    // Many acts are refused, or meet a process that has just been killed.
    for (const dice = new Random(seed); !isOver;) await act(dice).catch(() => sleep(50));
  };
  const people = [
    keepDoing(shop, SEED),
    keepDoing(shop, SEED + 1000),
    keepDoing(async (dice) => dice.pick(ADMIN_ACTS)(dice), SEED + 2000),
  ];
  const dice = new Random(SEED + 3000);
  for (const side of ['stockhold', 'vendure', 'stockhold', 'vendure', 'nobody']) {
    await sleep(dice.int(2_000, 4_000));
    if (side === 'vendure') await rig.restartVendure();
    if (side === 'stockhold') await rig.stockhold.stop('SIGKILL').then(() => rig.startStockhold());
  }
  isOver = true;
  await Promise.all(people);
  // What ships in Stockhold during an edit is fulfilled in Vendure once the edit ends.
  for (const order of orders)
    if ((await rig.admin.order(order)).state === 'Modifying')
      await done(rig.admin.go(order, 'PaymentSettled'));
  // A fulfilment of units that Stockhold does not have waits for them.
  await rig.settled();
  for (const variant of variants)
    await rig.api.receive({ sku: (await rig.admin.read(variant)).sku, delta: 500 });

  await eventually(async () => {
    expect(await rig.settled()).toEqual([]);
    for (const order of orders) {
      const { vendure, stockhold } = await leftToShip(order);
      await Promise.try(() => expect(stockhold).toEqual(vendure)).catch(async (error) => {
        throw new Error(`${error.message}\n${await historyOf(order)}`);
      });
    }
    for (const variant of variants) {
      const { onHand, held, committed } = await rig.api.stock((await rig.admin.read(variant)).sku);
      expect(await rig.admin.level(variant)).toEqual([onHand, held + committed]);
    }
  }, 15_000);
  const { data: shipped } = await ok(rig.api.get('/v1/movements?kind=fulfilled'));
  expect(shipped.length).toBeGreaterThan(0);
  expect(await rig.api.audit()).toMatchObject({ ok: true });
});
