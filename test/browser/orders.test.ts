import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import {
  button,
  card,
  dialog,
  download,
  field,
  figure,
  MARKUP,
  row,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';

const { api, db, open } = await startConsole();

/** Ten units in each of the lots A and B, of which A expires first. */
async function medicine(sku: string) {
  await api.item(sku, { name: MARKUP, tracking: 'lot' });
  await api.receive(
    { sku, lot: 'A', expiresOn: '2098-01-31', delta: 10 },
    { sku, lot: 'B', expiresOn: '2099-01-31', delta: 10 },
  );
}

beforeAll(() => ok(api.put('/v1/locations/north', { name: 'North' })));

test('the overview leads from an empty shop to what needs attention', async () => {
  const page = await open('/');
  await shows(page.getByRole('main'), /Start with your stock.*All is well/);

  await api.item('SCARCE', { name: MARKUP, tracking: 'lot', lowStockThreshold: 5 });
  await api.receive({
    sku: 'SCARCE',
    lot: 'SOON',
    expiresOn: new Date(Date.now() + 10 * 86_400_000).toISOString().slice(0, 10),
    delta: 6,
  });
  await Promise.all([api.hold({ SCARCE: 1 }), api.paid({ SCARCE: 1 })]);
  await shows(figure(page, 'Conversion'), '50% 1 paid, 2 held');
  await shows(card(page, 'Units by time to expiry'), 'Expired 0 Within 30 days 6');
  await eventually(async () => expect(await page.locator('.recharts-area-curve').count()).toBe(3));

  await page.getByRole('link', { name: 'running low' }).click();
  await showsRows(page, [`${MARKUP} SCARCE Low`]);
  await page.goBack();
  await page.getByRole('link', { name: 'short-dated lots' }).click();
  await showsRows(page, [/^SOON .* In (9|10|11) days 6 2/]);
});

test("a hold counts down by the service's clock, and is shown to expire", async () => {
  await api.item('TIMED', {}, 1);
  await db.advance(3600);
  await api.hold({ TIMED: 1 }, { reference: `timed ${MARKUP}`, ttlSeconds: 600 });
  const page = await open('/reservations?sku=TIMED');
  const timer = page.getByRole('timer');
  await shows(timer, /^(10:00|[89]:\d\d)$/);
  const first = await timer.innerText();
  await eventually(async () => expect(await timer.innerText()).not.toBe(first));
  await db.advance(600);
  await showsRows(page, [`timed ${MARKUP} Expired`]);
});

test('a hold is extended, marked as paid, and released in part and then in full', async () => {
  await Promise.all([api.item('VASE', { name: MARKUP }, 10), api.item('BOWL', {}, 1)]);
  const hold = await api.hold({ VASE: 5, BOWL: 1 }, { metadata: { gift: MARKUP } });
  const page = await open(`/reservations/${hold.id}`);
  await shows(card(page, 'Details'), '<b>&amp;</b>');
  await submit(await dialog(page, 'Extend'), 'Extend');
  await shows(page.getByRole('timer'), /^2 h (2\d|30) min$/);
  await submit(await dialog(page, 'Mark as paid'), 'Mark as paid');

  const form = await dialog(page, 'Release');
  await field(form, 'Quantity of VASE').fill('2');
  await submit(form, 'Release 2 units');
  await showsRows(card(page, 'Lines'), ['VASE 5 2', 'BOWL 1 0']);
  expect(await api.stock('VASE')).toMatchObject({ committed: 3 });
  await button(await dialog(page, 'Release'), 'All as listed').click();
  await submit(form, 'Release all');
  expect(await api.reservation(hold)).toMatchObject({ status: 'released' });
});

test('an order is picked at each location, shipped with the lots really taken, and returned', async () => {
  await medicine('DROPS');
  await api.item('PAD');
  await api.receive({ sku: 'PAD', location: 'north', delta: 5 });
  const order = await api.paid({ DROPS: 4, PAD: 2 }, { reference: MARKUP });
  const key = (await api.as('warehouse')).key;
  const page = await open('/picking?location=north', { key });
  await page.getByRole('link', { name: MARKUP }).click();
  await showsRows(card(page, 'From the shelves'), ['PAD 2']);
  await shows(page.getByRole('main'), 'Other locations ship 4 more units');
  const form = await dialog(page, 'Fulfil');
  await button(form, 'All as listed').click();
  await submit(form, 'Ship 2 units');
  await page.goBack();
  await shows(page.getByRole('main'), 'Nothing to pick');

  await page.goto(`/reservations/${order.id}`);
  await showsRows(page.locator('section', { hasText: 'Pick from' }), [`${MARKUP} DROPS A 2098-01-31 4`]);
  expect(await button(page, 'Release').count()).toBe(0);
  await button(await dialog(page, 'Fulfil'), 'Another lot').click();
  await field(form, 'Other lot of DROPS').fill('B');
  await field(form, 'Quantity of DROPS').first().fill('1');
  await field(form, 'Quantity of DROPS').last().fill('3');
  await submit(form, 'Ship 4 units');
  await showsRows(card(page, 'Lines'), ['DROPS 4 4', 'PAD 2 2']);

  await dialog(page, 'Return');
  await field(form, 'Quantity of DROPS').last().fill('1');
  await form.getByRole('combobox').selectOption('main');
  await button(form, 'Return 1 unit').click();
  await shows(form.getByRole('alert'), 'go back on sale at once');
  await form.getByRole('combobox').selectOption('');
  await submit(form, 'Return 1 unit');
  expect((await api.stock('DROPS')).lots).toMatchObject([
    { lot: 'A', onHand: 9, committed: 0 },
    { lot: 'B', location: 'main', onHand: 7 },
    { lot: 'B', location: 'quarantine', onHand: 1 },
  ]);
});

test('a long order is shown a page at a time, with its names, and ships whole', async () => {
  // Together these SKUs are too long for one address.
  const skus = Array.from({ length: 30 }, (_, at) => `${10 + at}${'薬'.repeat(100)}`);
  await Promise.all(skus.map((sku, at) => api.item(sku, { name: `Name ${at}` }, 1)));
  const order = await api.paid(Object.fromEntries(skus.map((sku) => [sku, 1])));
  const page = await open(`/reservations/${order.id}`);
  const form = await dialog(page, 'Fulfil');
  await shows(form, /Name 24 .* 1–25 of 30/);
  await button(form, 'Next').click();
  await showsRows(form, ['Name 25', 'Name 26', 'Name 27', 'Name 28', 'Name 29']);
  await button(form, 'All as listed').click();
  await submit(form, 'Ship 30 units');
  expect(await api.reservation(order)).toMatchObject({ status: 'fulfilled' });
});

test('a recall shows the orders that it touches before it moves them, and its trace is a file', async () => {
  await medicine('TABS');
  const shipped = await api.paid({ TABS: 3 }, { reference: 'gone' });
  await ok(api.act(shipped, 'fulfill', { lines: [{ sku: 'TABS', lot: 'A', quantity: 3 }] }));
  const waiting = await api.paid({ TABS: 2 }, { reference: `waiting ${MARKUP}` });
  const page = await open('/lots?sku=TABS');
  await page.getByRole('link', { name: 'A', exact: true }).click();
  const form = await dialog(page, 'Recall');
  await shows(form, /7 units on hand\. 1 order received 3 units .* 1 order moved to other stock/);
  await showsRows(form, ['gone Fulfilled 0 3', `waiting ${MARKUP} Confirmed 2`]);
  expect(await db.events('lot.recalled')).toEqual([]);

  await field(form, 'Reason').fill(MARKUP);
  await submit(form, 'Recall the lot');
  await showsRows(card(page, 'Orders that hold or received it'), ['gone']);
  await shows(page.getByRole('note'), MARKUP);
  await shows(page.getByRole('region'), 'Lot A recalled: 1 order moved to other stock');
  expect((await api.reservation(waiting)).lines[0].allocations).toMatchObject([{ lot: 'B', quantity: 2 }]);
  expect(await download(page, 'Download the trace')).toContain(shipped.id);
});

test('a lot is quarantined, put back on sale and given another date', async () => {
  await medicine('GEL');
  const page = await open('/lots/view?sku=GEL&lot=B');
  await submit(await dialog(page, 'Quarantine'), 'Quarantine the lot');
  expect(await api.stock('GEL')).toMatchObject({ available: 10 });
  await submit(await dialog(page, 'Put back on sale'), 'Put back on sale');
  expect(await api.stock('GEL')).toMatchObject({ available: 20 });
  const form = await dialog(page, 'Edit');
  await field(form, 'Expiry date').fill('2097-06');
  await submit(form, 'Save');
  await shows(figure(page, 'Expires'), '2097-06-30');
  await shows(row(card(page, 'History'), 'Lot changed'), 'active to quarantined');
});

test('an expired hold can be marked as paid, and its page says so if the payment must be refunded', async () => {
  await api.item('RARE', {}, 1);
  async function expired() {
    const hold = await api.hold({ RARE: 1 }, { ttlSeconds: 60 });
    await db.advance(61);
    return hold;
  }
  const [first, second] = [await expired(), await expired()];
  const page = await open(`/reservations/${second.id}`);
  await submit(await dialog(page, 'Mark as paid'), 'Mark as paid');
  await shows(page.getByRole('main'), 'Paid late');

  await page.goto(`/reservations/${first.id}`);
  const form = await dialog(page, 'Mark as paid');
  await button(form, 'Mark as paid').click();
  await shows(form.getByRole('alert'), 'refund the payment');
  await button(form, 'Cancel').click();
  await page.reload();
  await shows(page.getByRole('alert'), 'Refund the payment');
});

test('a filter forgives letter case, and history keeps up with the figures', async () => {
  await medicine('Balm');
  const page = await open('/ledger?sku=BALM&lot=b');
  await showsRows(page, ['Received Balm']);
  await ok(api.adjust('lost', { sku: 'Balm', lot: 'B', delta: -1 }));
  await showsRows(page, ['Lost Balm', 'Received Balm']);
  await page.goto('/ledger?sku=none');
  await shows(page.getByRole('main'), 'Nothing matches');
});
