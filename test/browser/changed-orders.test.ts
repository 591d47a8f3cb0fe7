import { ok } from '../support/api.js';
import { button, card, dialog, field, MARKUP, shows, showsRows, startConsole, submit } from './browser.js';
import { scan } from './mishaps.js';

const { api, open } = await startConsole();

beforeAll(() => ok(api.put('/v1/locations/north', { name: 'North' })));

test('a paid order is amended, and moved to another location', async () => {
  for (const sku of ['CUP', 'LID']) {
    await api.item(sku, { name: MARKUP }, 5);
    await api.receive({ sku, location: 'north', delta: 5 });
  }
  const order = await api.paid({ CUP: 2 });
  const page = await open(`/reservations/${order.id}`);
  const form = await dialog(page, 'Amend');
  await field(form, 'Quantity of CUP').fill('11');
  await button(form, 'Amend the order').click();
  await shows(form.getByRole('alert'), 'CUP');
  await field(form, 'Quantity of CUP').fill('3');
  await button(form, 'Add an item').click();
  await form.getByLabel('New line SKU').fill('LID');
  await form.getByLabel('Ship the rest from').selectOption('north');
  await submit(form, 'Amend the order');
  await showsRows(card(page, 'Pick from North'), ['CUP 3', 'LID 1']);
});

test('an amendment or a release acts only on the order that was shown', async () => {
  await api.item('PEN', {}, 20);
  const [hold, order] = [await api.hold({ PEN: 2 }), await api.paid({ PEN: 4 })];
  const page = await open(`/reservations/${order.id}`);
  const form = await dialog(page, 'Amend');
  await field(form, 'Quantity of PEN').fill('5');
  await ok(api.act(order, 'release', { lines: [{ sku: 'PEN', quantity: 3 }] }));
  await button(form, 'Amend the order').click();
  await shows(form.getByRole('alert'), 'Nothing was done');

  await page.goto(`/reservations/${hold.id}`);
  await button(await dialog(page, 'Release'), 'All as listed').click();
  await ok(api.put(`/v1/reservations/${hold.id}/lines`, { lines: [{ sku: 'PEN', quantity: 6 }] }));
  await ok(api.act(hold, 'confirm'));
  await button(form, 'Release all').click();
  await shows(form.getByRole('alert'), 'the order has changed');
  expect(await api.stock('PEN')).toMatchObject({ committed: 7 });
});

test('the warehouse ships under a parcel number, undoes it, and releases only what is missing', async () => {
  await api.item('LAMP', {}, 3);
  const order = await api.paid({ LAMP: 3 });
  await ok(api.adjust('lost', { sku: 'LAMP', delta: -1 }));
  const page = await open(`/reservations/${order.id}`, { key: (await api.as('warehouse')).key });
  const form = await dialog(page, 'Fulfil');
  await button(form, 'All as listed').click();
  await scan(page, 'PARCEL-77');
  await button(form, 'Use it as the parcel number').click();
  await submit(form, 'Ship 2 units');
  await shows(card(page, 'History'), 'PARCEL-77');

  await field(await dialog(page, 'Undo shipment'), 'Quantity of LAMP').fill('1');
  await submit(form, 'Put 1 unit back');
  await button(await dialog(page, 'Release missing units'), 'All as listed').click();
  await submit(form, 'Release 1 unit');
  expect((await api.reservation(order)).lines).toMatchObject([{ fulfilled: 1, released: 1, shortfall: 0 }]);
  expect(await api.stock('LAMP')).toMatchObject({ onHand: 1, committed: 1 });
});

test('a till sale is shown as one, and can be returned but not undone', async () => {
  await api.item('GUM', {}, 3);
  const till = await api.as('till');
  const lines = [{ sku: 'GUM', quantity: 2 }];
  await ok(till.post('/v1/sales', { location: 'main', reference: 'receipt-9', customer: MARKUP, lines }));
  const page = await open('/reservations?sku=GUM');
  await showsRows(page, ['receipt-9 Till sale']);
  await page.getByRole('link', { name: 'receipt-9' }).click();
  await shows(card(page, 'Details'), `Customer ${MARKUP}`);
  expect(await button(page, 'Undo shipment').count()).toBe(0);
  const form = await dialog(page, 'Return');
  await field(form, 'Quantity of GUM').fill('1');
  await field(form, 'Return number').fill('RMA-1');
  await submit(form, 'Return 1 unit');
  await shows(card(page, 'History'), 'RMA-1');
});
