import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { done, type Variant } from './apis.js';
import { Rig } from './rig.js';

const rig = new Rig();
beforeAll(() => rig.start({ holdSeconds: 600 }));
afterAll(() => rig.stop());
afterEach(async () => {
  Object.assign(rig.network, { isCut: false, loses: () => false });
  expect(await rig.settled()).toEqual([]);
});

const lapse = () => ok(rig.api.post('/v1/clients/shop/expire-holds'));
const noted = (order, note: RegExp) =>
  eventually(async () =>
    expect((await rig.admin.order(order)).notes).toContainEqual(expect.stringMatching(note)),
  );

describe('checkout', () => {
  test('stock is held from the start of payment, through a declined card, and confirmed when paid', async () => {
    const mug = await rig.variant('MUG', 5);
    const shopper = await rig.shopper().fill([mug, 2]);
    await rig.agreeOn(mug, { onHand: 5 });
    await done(shopper.go('ArrangingPayment'));
    const { createdAt, expiresAt } = await rig.reservation(shopper.order);
    expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(600_000);
    expect((await shopper.pay({ decline: true })).errorCode).toBe('PAYMENT_DECLINED_ERROR');
    await rig.agreeOn(mug, { onHand: 5, held: 2 });
    expect((await shopper.pay()).state).toBe('PaymentSettled');
    await rig.agreeOn(mug, { onHand: 5, committed: 2 });
  });

  test('stock is freed when the shopper goes back to the cart, or leaves', async () => {
    const cup = await rig.variant('CUP', 1);
    const shopper = await rig.shopper().startPaying([cup, 1]);
    await done(shopper.go('AddingItems'));
    await rig.agreeOn(cup, { onHand: 1 });
    await done(shopper.go('ArrangingPayment'));
    await lapse();
    await rig.shopper().buy([cup, 1]);

    expect((await shopper.pay()).paymentErrorMessage).toBe('There is no longer enough stock of The CUP.');
    expect(rig.card(shopper.order)).toEqual([]);
  });

  test('a late payment is honoured while there is stock', async () => {
    const jug = await rig.variant('JUG', 2);
    const shoppers = [await rig.shopper().startPaying([jug, 1]), await rig.shopper().startPaying([jug, 1])];
    await lapse();
    await done(shoppers[0].pay());
    await rig.webhook(shoppers[1].order);
    await rig.agreeOn(jug, { onHand: 2, committed: 2 });
  });

  test.each([
    ['refunded', '', ['charged', 'refunded'], 'ArrangingPayment'],
    ['voided', '&authorize=1', ['authorized', 'voided'], 'ArrangingPayment'],
    ['refunded, though the shopper went back to the cart', '', ['charged', 'refunded'], 'AddingItems'],
  ])(
    'trap 1: a late payment for stock that has gone is %s, and the order says why',
    async (_, query, books, state) => {
      const last = await rig.variant(`LAST-${books[0]}-${state}`, 1);
      const shopper = await rig.shopper().startPaying([last, 1]);
      if (state === 'AddingItems') await done(shopper.go(state));
      await lapse();
      await rig.shopper().buy([last, 1]);
      await rig.webhook(shopper.order, query);

      await rig.agreeOn(last, { onHand: 1, committed: 1 });
      expect(rig.card(shopper.order)).toEqual(books);
      expect(await rig.admin.order(shopper.order)).toMatchObject({
        state: 'Cancelled',
        notes: [
          `There is no longer enough stock of The ${last.sku}. The order is cancelled, and its payment goes back.`,
        ],
      });
    },
  );

  test('trap 1: units that are written off during the charge lead to a refund', async () => {
    const vase = await rig.variant('VASE', 1);
    const shopper = await rig.shopper().startPaying([vase, 1]);
    rig.network.meanwhile = () => ok(rig.api.adjust('damaged', { sku: 'VASE', delta: -1 }));
    await shopper.pay({ meanwhile: `${rig.network.url}/meanwhile` });
    await rig.agreeOn(vase, { onHand: 0 });
    expect(rig.card(shopper.order)).toEqual(['charged', 'refunded']);
  });

  test('trap 2: a confirm that Vendure rolls back becomes a hold again', async () => {
    const bowl = await rig.variant('BOWL', 1);
    const shopper = await rig.shopper().startPaying([bowl, 1]);
    await expect(shopper.pay({ fail: true })).rejects.toThrow('a mishap');
    await rig.agreeOn(bowl, { onHand: 1, held: 1 });
    await done(shopper.pay());
    await rig.agreeOn(bowl, { onHand: 1, committed: 1 });
  });

  test("trap 3: a shopper's own leftover hold on the last units does not count against them", async () => {
    const pot = await rig.variant('POT', 2);
    const shopper = await rig.shopper().startPaying([pot, 2]);
    await rig.agreeOn(pot, { onHand: 2, held: 2 });
    // With the worker's lock taken, nothing releases the hold.
    const worker = await rig.shopDb.connect();
    try {
      await worker.query(`SELECT pg_advisory_lock(hashtextextended('stockhold worker', 0))`);
      await done(shopper.go('AddingItems'));
      expect((await done(shopper.adjust(1))).lines).toMatchObject([{ quantity: 1 }]);
      expect(await rig.api.stock('POT')).toMatchObject({ held: 2 });
      await done(shopper.go('ArrangingPayment'));
    } finally {
      await worker.end();
    }
    await rig.agreeOn(pot, { onHand: 2, held: 1 });
  });

  test("Vendure's threshold becomes safety stock, or a limit on backorders", async () => {
    const threshold = (outOfStockThreshold) => ({ outOfStockThreshold, useGlobalOutOfStockThreshold: false });
    const [safe, later] = [
      await rig.variant('SAFE', 5, threshold(2)),
      await rig.variant('LATER', 1, threshold(-2)),
    ];
    for (const variant of [safe, later]) {
      await rig.shopper().buy([variant, 3]);
      expect((await rig.shopper().add(variant, 1)).errorCode).toBe('INSUFFICIENT_STOCK_ERROR');
    }
    expect(await rig.api.stock('LATER')).toMatchObject({ committed: 1, backordered: 2 });
  });

  test("a customer's limit holds over their orders", async () => {
    const pill = await rig.variant('LIMITED', 9);
    await rig.api.item('LIMITED', { maxPerCustomer: { quantity: 2, days: 30 } });
    await rig.shopper().buy([pill, 2]);
    const greedy = await rig.shopper().fill([pill, 3]);
    expect((await greedy.go('ArrangingPayment')).transitionError).toMatch(/LIMITED/);
  });
});

describe('orders', () => {
  test('edits and cancellations reach Stockhold, and a dry run does not', async () => {
    const [pen, ink] = [await rig.variant('PEN', 10), await rig.variant('INK', 10)];
    const order = await rig.shopper().buy([pen, 2]);
    const change = {
      addItems: [{ productVariantId: ink.id, quantity: 3 }],
      adjustOrderLines: [{ orderLineId: order.lines[0].id, quantity: 1 }],
    };
    await done(rig.admin.modify(order, { ...change, dryRun: true }));
    await rig.agreeOn(ink, { onHand: 10 });
    const edited = await done(rig.admin.modify(order, change));
    await rig.agreeOn(ink, { onHand: 10, committed: 3 });
    await rig.agreeOn(pen, { onHand: 10, committed: 1 });
    expect(
      (await rig.admin.modify(order, { addItems: [{ productVariantId: ink.id, quantity: 8 }] })).errorCode,
    ).toBe('INSUFFICIENT_STOCK_ERROR');
    await done(rig.admin.cancel(edited, [0, 2]));
    await rig.agreeOn(ink, { onHand: 10, committed: 1 });

    const other = await rig.shopper().buy([pen, 4]);
    await done(rig.admin.cancel(other));
    await rig.agreeOn(pen, { onHand: 10, committed: 1 });
    expect((await rig.reservation(other)).status).toBe('released');
  });

  test('fulfilments, their cancellation and returns act once, though answers are lost', async () => {
    const hat = await rig.variant('HAT', 10);
    const order = await rig.shopper().buy([hat, 4]);
    const seen = new Set();
    rig.network.loses = (call) => call.startsWith('POST') && !seen.has(call) && Boolean(seen.add(call));
    const first = await done(rig.admin.fulfill(order, [1]));
    await done(rig.admin.fulfill(order, [3]));
    await eventually(async () => expect((await rig.reservation(order)).status).toBe('fulfilled'));
    await done(rig.admin.cancelFulfillment(first));
    await rig.agreeOn(hat, { onHand: 7, committed: 1 });
    await done(rig.admin.cancel(order, [3]));
    await rig.agreeOn(hat, { onHand: 9 });

    await eventually(async () => expect(await rig.settled()).toEqual([]));
    const { data } = await ok(rig.api.get('/v1/movements?sku=HAT'));
    const moved = data.filter((it) => it.delta !== 0).map((it) => `${it.kind} ${it.delta}`);
    expect(moved.reverse()).toEqual([
      'counted 10',
      'fulfilled -1',
      'fulfilled -3',
      'unfulfilled 1',
      'returned 2',
    ]);
    expect((await rig.admin.order(order)).fulfillments).toHaveLength(2);
  });

  test('an order that is shipped in Stockhold is fulfilled in Vendure, and undone there too', async () => {
    const box = await rig.variant('BOX', 5);
    const order = await rig.shopper().buy([box, 3]);
    const reservation = await rig.reservation(order);
    const shows = (expected) =>
      eventually(async () => expect(await rig.admin.order(order)).toMatchObject(expected));
    await ok(
      rig.api.act(reservation, 'fulfill', { lines: [{ sku: 'BOX', quantity: 1 }], reference: 'TRACK-1' }),
    );
    await shows({
      state: 'PartiallyShipped',
      fulfillments: [{ state: 'Shipped', lines: [{ quantity: 1 }] }],
    });
    await ok(rig.api.act(reservation, 'unfulfill'));
    await shows({ fulfillments: [{ state: 'Cancelled' }] });
    await rig.agreeOn(box, { onHand: 5, committed: 3 });
    await ok(rig.api.act(reservation, 'fulfill', { reference: 'TRACK-2' }));
    await shows({ state: 'Shipped' });
    await rig.agreeOn(box, { onHand: 2 });
    expect((await rig.admin.order(order)).fulfillments.map((it) => it.trackingCode)).toContain('TRACK-2');
  });

  test('a return that the warehouse has booked is not booked again', async () => {
    const cap = await rig.variant('CAP', 2);
    const order = await rig.shopper().buy([cap, 2]);
    await done(rig.admin.fulfill(order, [2]));
    await rig.settled();
    await ok(rig.api.act(await rig.reservation(order), 'returns', { lines: [{ sku: 'CAP', quantity: 1 }] }));
    await done(rig.admin.cancel(order, [1]));
    await rig.agreeOn(cap, { onHand: 1 });
  });

  test('missing units, and their release in Stockhold, are noted on the order and cannot be fulfilled', async () => {
    const tin = await rig.variant('TIN', 3);
    await rig.shopper().buy([tin, 1]);
    const order = await rig.shopper().buy([tin, 2]);
    await ok(rig.api.adjust('lost', { sku: 'TIN', delta: -1 }));
    await noted(order, /1 of TIN are missing/);
    await expect(rig.admin.fulfill(order, [2])).rejects.toThrow('missing 1 of TIN');
    await ok(rig.api.act(await rig.reservation(order), 'release', { lines: [{ sku: 'TIN', quantity: 1 }] }));
    await noted(order, /TIN was changed from 2 to 1/);
    await done(rig.admin.fulfill(order, [1]));
    await rig.agreeOn(tin, { onHand: 1, committed: 1 });
    expect(await rig.api.stock('TIN')).toMatchObject({ shortfall: 0 });
  });
});

describe('lots', () => {
  async function medicine(sku: string, settings = {}) {
    await rig.api.item(sku, { tracking: 'lot', ...settings });
    await rig.api.receive(
      ...['A', 'B', 'C'].map((lot, at) => ({ sku, lot, expiresOn: `209${at}-01-31`, delta: 5 })),
    );
    return rig.variant(sku, 0);
  }
  const shipped = async (order) =>
    Object.fromEntries(
      (await rig.reservation(order)).lines
        .flatMap((it) => it.allocations)
        .filter((it) => it.fulfilled)
        .map((it) => [it.lot, it.fulfilled]),
    );

  test('the handler ships the lots and barcodes picked, and a cancellation puts those back', async () => {
    const [amox, bag] = [await medicine('AMOX', { gtin: '05012345678900' }), await rig.variant('BAG', 1)];
    const order = await rig.shopper().buy([amox, 4], [bag, 1]);
    await done(rig.admin.fulfill(order, [1, 0], 'AMOX, A'));
    const second = await done(rig.admin.fulfill(order, [3, 1], 'AMOX, B, 2\r\n(01)05012345678900(10)C\n'));
    await rig.agreeOn(bag, { onHand: 0 });
    expect(await shipped(order)).toEqual({ A: 1, B: 2, C: 1, null: 1 });
    await done(rig.admin.cancelFulfillment(second));
    await rig.agreeOn(amox, { onHand: 14, committed: 3 });
    expect(await shipped(order)).toEqual({ A: 1 });
  });

  test('a recalled lot, a wrong count, another handler and a stock edit are refused with the cause', async () => {
    const para = await medicine('PARA');
    const order = await rig.shopper().buy([para, 2]);
    await ok(rig.api.patch('/v1/items/PARA/lots/B', { status: 'recalled' }));
    const refusal = async (picks: string) =>
      (await rig.admin.fulfill(order, [2], picks)).fulfillmentHandlerError;
    expect(await refusal('PARA, B, 2')).toMatch(/Lot "B" of "PARA" at "main" is recalled/);
    expect(await refusal('PARA, A')).toBe('The fulfilment has 2 of PARA, and 1 were picked.');
    expect(await refusal('PARA')).toBe('"PARA" names no lot of PARA.');
    expect(await refusal('PARA, A, two')).toMatch(/should be a SKU, a lot and a quantity/);
    await expect(rig.admin.fulfill(order, [2])).rejects.toThrow('PARA is kept by lot');
    await expect(rig.admin.setStock(para, 3)).rejects.toThrow('PARA is kept by lot');
    expect((await rig.admin.order(order)).fulfillments).toEqual([]);
    await rig.agreeOn(para, { onHand: 15, committed: 2 });
  });

  test('a return from one of several lots waits for a person to say which', async () => {
    const order = await rig.shopper().buy([await medicine('IBU'), 3]);
    await done(rig.admin.fulfill(order, [3], 'IBU, A\nIBU, B, 2'));
    await done(rig.admin.cancel(order, [1]));
    await noted(order, /shipped from several lots/);
    await ok(
      rig.api.act(await rig.reservation(order), 'returns', {
        lines: [{ sku: 'IBU', lot: 'B', quantity: 1 }],
      }),
    );
    await eventually(async () => expect(await rig.settled()).toEqual([]));
    await done(rig.admin.cancel(order));
    await rig.settled();
    expect((await rig.reservation(order)).lines).toMatchObject([{ fulfilled: 3, returned: 3 }]);
  });

  test('a kit shows what its components make, and ships their lots', async () => {
    await Promise.all([medicine('DROPS'), rig.api.item('PIPETTE', {}, 3)]);
    await rig.api.item('SET', {
      components: [
        { sku: 'DROPS', quantity: 2 },
        { sku: 'PIPETTE', quantity: 1 },
      ],
    });
    const set = await rig.variant('SET', 0);
    expect(await rig.admin.level(set)).toEqual([3, 0]);
    const order = await rig.shopper().buy([set, 1]);
    await done(rig.admin.fulfill(order, [1], 'DROPS, B, 2'));
    await eventually(async () => expect(await rig.admin.level(set)).toEqual([2, 0]));
    expect(await shipped(order)).toEqual({ B: 2, null: 1 });
  });
});

describe('the catalogue', () => {
  const item = (sku: string) => ok(rig.api.get(`/v1/items/${encodeURIComponent(sku)}`));

  test("trap 4: an admin's edit sets the figure, though Vendure's own was stale", async () => {
    const oil = await rig.variant('OIL', 10);
    rig.network.isCut = true;
    await rig.api.receive({ sku: 'OIL', delta: 5 });
    await rig.admin.setStock(oil, 12);
    rig.network.isCut = false;
    await rig.agreeOn(oil, { onHand: 12 });
  });

  test('an edit that Stockhold refuses is listed, and can be given up', async () => {
    const wax = await rig.variant('WAX', 4);
    await ok(rig.api.put('/v1/items/WAX/lease', { owner: 'Aisle 4' }));
    await rig.admin.setStock(wax, 9);
    const [problem] = await rig.settled();
    expect(problem).toMatchObject({
      kind: 'stock',
      subject: wax.id,
      message: expect.stringContaining('Aisle 4'),
    });
    expect(await rig.admin.send(`mutation { discardStockholdTask(task: "${problem.task}") }`)).toBe(true);
    await rig.agreeOn(wax, { onHand: 4 });
  });

  test('the storefront, search and admin follow a receipt and a sale at a till', async () => {
    const tea = await rig.variant('TEA/100 g é', 0);
    const shows = (level: string) =>
      eventually(async () => {
        expect((await rig.shopper().shelf(1))[tea.sku]).toBe(level);
        expect(await rig.shopper().isFoundInStock(tea)).toBe(level === 'IN_STOCK');
      });
    await rig.api.receive({ sku: tea.sku, delta: 9 });
    await shows('IN_STOCK');
    await ok(rig.api.post('/v1/sales', { location: 'main', lines: [{ sku: tea.sku, quantity: 9 }] }));
    await shows('OUT_OF_STOCK');
    await rig.agreeOn(tea, { onHand: 0 });
  });

  test('a page of variants makes no call', async () => {
    await rig.settled();
    const isRead = (call: string) => /\/v1\/(stock|availability)\?/.test(call);
    await eventually(async () => {
      rig.network.calls = [];
      expect(Object.keys(await rig.shopper().shelf()).length).toBeGreaterThan(0);
      expect(rig.network.calls.filter(isRead)).toEqual([]);
    });
  });

  test('renames go both ways with their stock and orders, and two variants may swap SKUs', async () => {
    const [left, right] = [await rig.variant('LEFT', 3), await rig.variant('RIGHT', 7)];
    const order = await rig.shopper().buy([left, 1]);
    let losses = 2;
    rig.network.loses = (call) => call.endsWith('/rename') && losses-- > 0;
    await rig.admin.edit({ id: left.id, sku: 'RIGHT' }, { id: right.id, sku: 'LEFT' });
    await eventually(async () => expect(await rig.settled()).toEqual([]));
    await rig.agreeOn({ ...left, sku: 'RIGHT' }, { onHand: 3, committed: 1 });
    await rig.agreeOn({ ...right, sku: 'LEFT' }, { onHand: 7 });

    await ok(rig.api.post('/v1/items/RIGHT/rename', { to: 'PORT' }));
    await eventually(async () => expect((await rig.admin.read(left)).sku).toBe('PORT'));
    await done(rig.admin.fulfill(order, [1]));
    await rig.agreeOn({ ...left, sku: 'PORT' }, { onHand: 2 });
  });

  test('a deleted variant retires its item, and a new one with its SKU takes it over', async () => {
    const old = await rig.variant('LAMP', 4);
    const order = await rig.shopper().buy([old, 1]);
    await rig.admin.remove(old);
    await rig.settled();
    expect((await item('LAMP')).status).toBe('retired');
    const heir = await rig.variant('LAMP', 0);
    await rig.shopper().buy([heir, 2]);
    await done(rig.admin.fulfill(order, [1]));
    await rig.agreeOn(heir, { onHand: 3, committed: 2 });
  });

  test('a variant comes over when its inventory is tracked, and is left out when it is not', async () => {
    const card = await rig.variant('GIFT', 5, { trackInventory: 'FALSE' });
    expect(await rig.reservation(await rig.shopper().buy([card, 2]))).toBeUndefined();
    await rig.admin.edit({ id: card.id, trackInventory: 'TRUE' });
    await rig.agreeOn(card, { onHand: 5, committed: 2 });
    await rig.admin.edit({ id: card.id, trackInventory: 'FALSE' });
    await rig.settled();
    expect(await rig.reservation(await rig.shopper().buy([card, 9]))).toBeUndefined();
  });

  test("a channel sells from its own stock locations, and a deleted one's stock and orders move", async () => {
    const { admin, api } = rig;
    const north = await admin.mutate(
      'createStockLocation',
      'CreateStockLocationInput',
      { name: 'North depot' },
      'id',
    );
    const settings = {
      code: 'n',
      token: 'n',
      defaultLanguageCode: 'en',
      defaultCurrencyCode: 'USD',
      pricesIncludeTax: false,
      defaultTaxZoneId: 1,
      defaultShippingZoneId: 1,
    };
    const { id: channelId } = await admin.mutate(
      'createChannel',
      'CreateChannelInput',
      settings,
      '... on Channel { id }',
    );
    const assign = (what: string, field: string, id: string) =>
      admin.mutate(
        `assign${what}ToChannel`,
        `Assign${what}ToChannelInput`,
        { channelId, [field]: [id] },
        'id',
      );
    const ski: Variant = await rig.variant('SKI', 10);
    await admin.setStock(ski, 2, north.id);
    await assign('StockLocations', 'stockLocationIds', north.id);
    await assign('ProductVariants', 'productVariantIds', ski.id);
    await assign('ShippingMethods', 'shippingMethodIds', '1');
    await assign('PaymentMethods', 'paymentMethodIds', '1');
    await rig.settled();

    const order = await rig.shopper('n').buy([ski, 2]);
    const source = async () => (await rig.reservation(order)).lines[0].allocations.map((it) => it.location);
    expect(await source()).toEqual(['north-depot']);
    expect((await rig.shopper('n').add(ski, 1)).errorCode).toBe('INSUFFICIENT_STOCK_ERROR');
    await eventually(async () => {
      expect([(await rig.shopper('n').shelf()).SKI, (await rig.shopper().shelf()).SKI]).toEqual([
        'OUT_OF_STOCK',
        'IN_STOCK',
      ]);
      expect([await admin.level(ski), await admin.level(ski, north.id)]).toEqual([
        [10, 0],
        [2, 2],
      ]);
    });

    await admin.mutate(
      'updateStockLocation',
      'UpdateStockLocationInput',
      { id: north.id, name: 'Oslo' },
      'id',
    );
    await rig.settled();
    expect((await ok(api.get('/v1/locations'))).data).toContainEqual(
      expect.objectContaining({ code: 'north-depot', name: 'Oslo' }),
    );
    await assign('StockLocations', 'stockLocationIds', '1');
    await admin.mutate(
      'deleteStockLocation',
      'DeleteStockLocationInput',
      { id: north.id, transferToLocationId: '1' },
      'result',
    );
    await rig.agreeOn(ski, { onHand: 12, committed: 2 });
    expect(await source()).toEqual(['main']);
  });
});

describe('while Stockhold is down', () => {
  test('browsing goes on, checkout is refused before payment, and the outbox catches up', async () => {
    const soap = await rig.variant('SOAP', 10);
    const [order, paying] = [await rig.shopper().buy([soap, 3]), await rig.shopper().startPaying([soap, 1])];
    await rig.agreeOn(soap, { onHand: 10, held: 1, committed: 3 });
    await rig.stockhold.stop('SIGKILL');

    expect((await rig.shopper().shelf(1)).SOAP).toBe('IN_STOCK');
    const shopper = await rig.shopper().fill([soap, 1]);
    expect((await shopper.go('ArrangingPayment')).transitionError).toMatch(/cannot be checked/);
    expect((await paying.pay()).paymentErrorMessage).toMatch(/cannot be checked/);
    expect(rig.card(paying.order)).toEqual([]);
    await done(rig.admin.fulfill(order, [2]));
    await rig.admin.setStock(soap, 20);
    await done(rig.admin.fulfill(order, [1]));
    const towel = await rig.admin.variant('TOWEL', 6);
    expect((await (await rig.shopper().fill([towel, 1])).go('ArrangingPayment')).transitionError).toMatch(
      /cannot be checked/,
    );
    expect(await rig.admin.status()).toMatchObject({ outage: expect.any(String), problems: [] });

    await rig.startStockhold();
    await rig.agreeOn(soap, { onHand: 19, held: 1 });
    await rig.agreeOn(towel, { onHand: 6 });
    await done(paying.pay());
  });

  test('money that has been taken places the order, which is then confirmed or refunded', async () => {
    const comb = await rig.variant('COMB', 2);
    const shoppers = [await rig.shopper().startPaying([comb, 1]), await rig.shopper().startPaying([comb, 1])];
    rig.network.isCut = true;
    for (const { order } of shoppers) await rig.webhook(order);
    expect((await rig.admin.order(shoppers[1].order)).state).toBe('PaymentSettled');
    await lapse();
    await rig.api.paid({ COMB: 1 });
    rig.network.isCut = false;

    await rig.agreeOn(comb, { onHand: 2, committed: 2 });
    // The outage may end between the two tries, so either can come first.
    const [lucky, unlucky] = shoppers.toSorted((a, b) => rig.card(a.order).length - rig.card(b.order).length);
    expect([rig.card(lucky.order), rig.card(unlucky.order)]).toEqual([['charged'], ['charged', 'refunded']]);
    expect(await rig.admin.order(unlucky.order)).toMatchObject({
      state: 'Cancelled',
      notes: [expect.stringMatching(/no longer enough stock of COMB/)],
    });
  });

  test('the reconciler mends what the outbox and the feed have both missed', async () => {
    const rope = await rig.variant('ROPE', 5);
    const order = await rig.shopper().buy([rope, 2]);
    await rig.agreeOn(rope, { onHand: 5, committed: 2 });
    await rig.shopDb.query('UPDATE order_line SET quantity = 1 WHERE id = $1', [order.lines[0].id]);
    await rig.shopDb.query(`UPDATE product_variant SET sku = 'CORD' WHERE id = $1`, [rope.id]);
    await rig.shopDb.query('UPDATE stock_level SET "stockOnHand" = 77 WHERE "productVariantId" = $1', [
      rope.id,
    ]);
    await rig.admin.send('mutation { reconcileStockhold }');
    await rig.agreeOn({ ...rope, sku: 'CORD' }, { onHand: 5, committed: 1 });
  });
});
