import { ok } from '../support/api.js';
import {
  button,
  card,
  dialog,
  field,
  figure,
  itemPage,
  MARKUP,
  PHONE,
  row,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';
import { scan } from './mishaps.js';

const { api, open } = await startConsole();

const expected = (lines: object[], more = {}) =>
  ok(api.post('/v1/incoming', { expectedOn: '2099-01-01', lines, ...more }));

beforeAll(() => ok(api.put('/v1/locations/north', { name: 'North' })));

test('a delivery is expected and sold ahead, scanned in against its lines, and the rest is cancelled', async () => {
  await api.item('SYRUP', { name: MARKUP, tracking: 'lot', gtin: '9506000134352' });
  await api.item('STRAY');
  const page = await open('/incoming');
  const form = await dialog(page, 'Expect a delivery');
  await form.getByLabel('Expected on').fill('2099-01-01');
  await field(form, 'Reference').fill('PO-1');
  await form.getByLabel('SKU', { exact: true }).fill('SYRUP');
  await field(form, 'Quantity').fill('5');
  await form.getByLabel('Sell it ahead').check();
  await submit(form, 'Save');
  await api.paid({ SYRUP: 4 }, { reference: 'ahead' });

  await field(await dialog(page, 'Receive'), 'Barcode, SKU or name').waitFor();
  const pack = '010950600013435210L1\x1d17310331';
  await scan(page, pack, 'STRAY', pack);
  await shows(form.getByRole('alert'), 'STRAY is not on this delivery');
  await showsRows(card(page, 'Against what is due').last(), ['SYRUP 5 2 −3']);
  await submit(form, 'Receive 2 units');
  await showsRows(card(page, 'Lines'), ['SYRUP 5 2 3']);

  await button(await dialog(page, 'Cancel the rest'), 'Cancel the rest').click();
  await showsRows(form, ['ahead Confirmed 2']);
  await form.getByLabel('Go ahead').check();
  await submit(form, 'Cancel the rest');
  expect(await api.stock('SYRUP')).toMatchObject({ onHand: 2, incoming: 0, shortfall: 2 });
});

test('two people cannot book one delivery in twice without being asked', async () => {
  await api.item('PAD');
  const { id } = await expected([{ sku: 'PAD', quantity: 10 }]);
  const page = await open(`/incoming/${id}`);
  const form = await dialog(page, 'Receive');
  await button(form, 'All as listed').click();
  await button(form, 'Receive 10 units').waitFor();
  await ok(api.post(`/v1/incoming/${id}/receive`, { lines: [{ sku: 'PAD', quantity: 6 }] }));
  await button(form, 'Receive 10 units').click();
  await form.getByLabel('Yes, 6 units more').waitFor();
  expect(await api.stock('PAD')).toMatchObject({ onHand: 6 });
  await field(form, 'Quantity of PAD').fill('4');
  await submit(form, 'Receive 4 units');
  expect(await api.stock('PAD')).toMatchObject({ onHand: 10, incoming: 0 });
});

test('a serial number is sent off, cannot be counted on its way, and is scanned in on a phone', async () => {
  await api.item('METER', { tracking: 'serial' });
  await api.receive(...['S001', 'S002'].map((lot) => ({ sku: 'METER', lot, expiresOn: null, delta: 1 })));
  const page = await open('/incoming', PHONE);
  const form = await dialog(page, 'Send a transfer');
  await form.getByRole('combobox', { name: 'From' }).selectOption('main');
  await form.getByRole('combobox', { name: 'To' }).selectOption('north');
  await form.getByLabel('Expected on').fill('2099-01-01');
  await form.getByLabel('SKU', { exact: true }).fill('METER');
  await field(form, 'Lot or serial').fill('S001');
  await field(form, 'Quantity').fill('1');
  await submit(form, 'Send it off');

  await page.goto(itemPage('METER'));
  const travelling = row(card(page, 'Stock by location and lot'), 'S001');
  await shows(travelling, 'In transit');
  expect(await travelling.getByRole('button').count()).toBe(0);
  await showsRows(await dialog(page, 'Count'), ['S002']);
  await button(form, 'Cancel').click();
  await figure(page, 'Incoming').click();
  await row(page, 'North').getByRole('link').click();
  await field(await dialog(page, 'Receive'), 'Barcode, SKU or name').waitFor();
  await scan(page, 'S002', 'S001');
  await shows(form.getByRole('alert'), 'S002 is not on this transfer');
  await submit(form, 'Receive 1 unit');
  expect((await api.stock('METER')).lots).toMatchObject([
    { lot: 'S001', location: 'north' },
    { lot: 'S002' },
  ]);
});
