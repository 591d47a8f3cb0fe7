import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import {
  button,
  dialog,
  field,
  itemPage,
  MARKUP,
  row,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';
import { scan } from './mishaps.js';

const { api, open } = await startConsole();
const agree = (form) => form.getByLabel('Go ahead').check();
const allocationsOf = async (order) => (await api.reservation(order)).lines[0].allocations;

beforeAll(() => ok(api.put('/v1/locations/north', { name: 'North' })));

test('closing a location shows the orders first, and afterwards leads to them', async () => {
  await ok(api.put('/v1/locations/shed', { name: 'Shed', priority: -1 }));
  await api.item('RAKE', {}, 2);
  await api.receive({ sku: 'RAKE', location: 'shed', delta: 5 });
  const first = await api.paid({ RAKE: 2 }, { reference: 'first' });
  await api.paid({ RAKE: 3 }, { reference: MARKUP });
  const page = await open('/locations');
  const form = await dialog(page, 'Edit', row(page, 'Shed'));
  await form.getByLabel('Sell from this location').uncheck();
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), '1 order left short, 1 order moved to other stock');
  await showsRows(form, [`${MARKUP} Confirmed 3 0`, 'first Confirmed 0 2']);
  await button(form, 'Save').click();
  expect(await allocationsOf(first)).toMatchObject([{ location: 'shed' }]);

  await agree(form);
  await submit(form, 'Save');
  expect(await allocationsOf(first)).toMatchObject([{ location: 'main' }]);
  await page.reload();
  const outcome = page.getByRole('region');
  await button(outcome, 'Show the orders').click();
  await outcome.getByRole('link', { name: 'first' }).click();
  await shows(page.getByRole('heading', { level: 1 }), 'first');
  await outcome.getByRole('link', { name: 'missing units' }).click();
  await button(outcome, 'Dismiss').click();
  await showsRows(page, [`${MARKUP} Confirmed Short`]);
});

test('a date in the past is asked about again if orders would by now go short', async () => {
  await api.item('GEL', { tracking: 'lot' });
  await api.receive(
    ...['A', 'B'].map((lot, at) => ({ sku: 'GEL', lot, expiresOn: `209${at}-01`, delta: 2 })),
  );
  await api.paid({ GEL: 2 });
  const page = await open('/lots/view?sku=GEL&lot=A');
  const form = await dialog(page, 'Edit');
  await field(form, 'Expiry date').fill('2020-01');
  await button(form, 'Save').click();
  await agree(form);
  await api.paid({ GEL: 2 });
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), '1 order left short');
  expect(await api.stock('GEL')).toMatchObject({ shortfall: 0 });
  await agree(form);
  await submit(form, 'Save');
  expect(await api.stock('GEL')).toMatchObject({ shortfall: 2 });
});

test('a transfer takes orders along, and a write-off and a count ask before they leave one short', async () => {
  await api.item('HOE', {}, 4);
  const order = await api.paid({ HOE: 4 });
  const page = await open(itemPage('HOE'));
  const form = await dialog(page, 'Transfer');
  await field(form, 'Quantity').fill('4');
  await form.getByRole('combobox').selectOption('north');
  await button(form, 'Transfer').click();
  await shows(form.getByRole('alert'), 'tick "Also take units that orders hold"');
  await form.getByLabel('Also take units').check();
  await button(form, 'Transfer').click();
  await agree(form);
  await submit(form, 'Transfer');
  expect(await allocationsOf(order)).toMatchObject([{ location: 'north', quantity: 4 }]);

  await field(await dialog(page, 'Write off', row(page, 'North')), 'Quantity').fill('1');
  await button(form, 'Write off').click();
  await agree(form);
  await field(form, 'Quantity').fill('2');
  await button(form, 'Write off').click();
  await showsRows(form, [/Confirmed 2$/]);
  await agree(form);
  await submit(form, 'Write off');

  await field(await dialog(page, 'Count'), 'Counted: North').fill('1');
  await button(form, 'Save the count').click();
  await agree(form);
  await submit(form, 'Save the count');
  expect(await api.stock('HOE')).toMatchObject({ onHand: 1, shortfall: 3 });
});

test('a preview that gets no answer does not hold up a recall', async () => {
  await api.item('DROPS', { tracking: 'lot' });
  await api.receive({ sku: 'DROPS', lot: 'A', expiresOn: null, delta: 2 });
  const page = await open('/lots/view?sku=DROPS&lot=A');
  await page.route(/dryRun/, (route) => route.abort());
  const form = await dialog(page, 'Recall');
  await shows(form.getByRole('alert'), 'could not say which orders');
  await submit(form, 'Recall the lot');
  expect(await api.stock('DROPS')).toMatchObject({ available: 0 });
});

test('a scanned pack keeps its batch, whose recall shows its orders first and warns at the next scan', async () => {
  await api.item('PEN-3ML', { tracking: 'serial', gtin: '9506000134352' });
  const pack = (serial: string) => `01095060001343521731033110B7\x1d21${serial}`;
  const receiving = await open('/receive');
  await field(receiving, 'Barcode, SKU or name').waitFor();
  await scan(receiving, pack('S1'));
  await button(receiving, 'Receive 1 unit').click();
  await eventually(async () => expect((await api.stock('PEN-3ML')).onHand).toBe(1));
  await api.receive({ sku: 'PEN-3ML', lot: 'S0', expiresOn: '2040-01', delta: 1 });
  const order = await api.paid({ 'PEN-3ML': 1 }, { reference: 'diabetic' });

  const page = await open('/lots?lot=b7');
  await page.getByRole('link', { name: 'Batch B7' }).click();
  const form = await dialog(page, 'Change status');
  await button(form, 'Save').click();
  await showsRows(form, ['diabetic']);
  await agree(form);
  await submit(form, 'Save');
  await shows(page.getByRole('main'), '1 serial number with no batch on record');
  expect(await allocationsOf(order)).toMatchObject([{ lot: 'S0' }]);

  await scan(receiving, pack('S2'));
  await shows(receiving.getByRole('main'), 'This lot is recalled.');
});
