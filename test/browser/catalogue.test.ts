import { ok } from '../support/api.js';
import {
  button,
  card,
  dialog,
  field,
  figure,
  itemPage,
  MARKUP,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';

const { api, open } = await startConsole();
const heading = (page) => page.getByRole('heading', { level: 1 });

test("an item gets a case's barcode and a limit per customer, is renamed, and is paused", async () => {
  await api.item('SPRAY', {}, 5);
  await api.item('OTHER');
  const page = await open(itemPage('SPRAY'));
  const form = await dialog(page, 'Edit');
  await button(form, 'Add a barcode').click();
  await field(form, 'Further barcode').fill('9506000134352');
  await field(form, 'Units in its pack').fill('12');
  await field(form, 'Limit per customer').fill('2');
  await field(form, 'Within days').fill('30');
  await submit(form, 'Save');
  await shows(card(page, 'Details'), /9506000134352 \(12 units\) Limit per customer 2 within 30 days/);

  await field(await dialog(page, 'Rename'), 'New SKU').fill('OTHER');
  await button(form, 'Rename').click();
  await shows(form.getByRole('alert'), 'OTHER');
  await field(form, 'New SKU').fill(MARKUP);
  await submit(form, 'Rename');
  await shows(heading(page), MARKUP);

  await (await dialog(page, 'Pause or retire')).getByRole('radio', { name: 'Paused' }).check();
  await submit(form, 'Save');
  await shows(card(page, 'Why units are unavailable'), 'Paused or retired 5');
  expect(await api.stock(MARKUP)).toMatchObject({ available: 0, onHand: 5 });
});

test('a mistyped lot is renamed, and is merged into one that exists only once that is agreed', async () => {
  await api.item('TABS', { tracking: 'lot' });
  await api.receive(
    ...['RIGHT', 'TYPO'].map((lot) => ({ sku: 'TABS', lot, expiresOn: '2099-01', delta: 3 })),
  );
  const page = await open('/lots/view?sku=TABS&lot=TYPO');
  const form = await dialog(page, 'Rename or merge');
  await field(form, 'Right code').fill('WRONG');
  await submit(form, 'Rename');
  await shows(heading(page), 'Lot WRONG');

  await field(await dialog(page, 'Rename or merge'), 'Right code').fill('RIGHT');
  await button(form, 'Merge the lots').click();
  await shows(form.getByRole('alert'), 'It has 3 units on hand');
  expect((await api.stock('TABS')).lots).toHaveLength(2);
  await form.getByRole('checkbox').check();
  await submit(form, 'Merge the lots');
  await shows(figure(page, 'On hand'), 'On hand 6');
});

test('a lot is recalled before it arrives', async () => {
  await api.item('SYRUP', { name: 'Cough syrup', tracking: 'lot' });
  const page = await open('/lots');
  const form = await dialog(page, 'New lot');
  await form.getByLabel('Item', { exact: true }).fill('cough');
  await page.getByRole('option', { name: 'Cough syrup (SYRUP)' }).click();
  await field(form, 'Lot or serial').fill('N7');
  await field(form, 'Expiry date').fill('2099-01');
  await form.getByLabel('Status').selectOption('recalled');
  await submit(form, 'Save');
  await shows(heading(page), 'Lot N7');
  await api.receive({ sku: 'SYRUP', lot: 'N7', delta: 4 });
  expect(await api.stock('SYRUP')).toMatchObject({ onHand: 4, available: 0 });
});

test('balances past the first page of the stock read are listed, found and counted', async () => {
  await api.item('METER', { tracking: 'serial' });
  const serials = Array.from({ length: 1_010 }, (_, at) => ({
    sku: 'METER',
    lot: `S${1_000 + at}`,
    expiresOn: null,
    delta: 1,
  }));
  for (const lines of [serials.slice(0, 500), serials.slice(500)]) await api.receive(...lines);
  const { nextCursor } = await ok(api.get('/v1/items/METER/stock?limit=1000'));
  const { lot } = (await ok(api.get(`/v1/items/METER/stock?cursor=${nextCursor}`))).lots.at(-1);

  const page = await open(itemPage('METER'));
  const stock = card(page, 'Stock by location and lot');
  await button(stock, 'Show all').click();
  await shows(stock, '1–10 of 1,010');
  await stock.getByRole('searchbox').fill(lot);
  await showsRows(stock, [lot]);
  const form = await dialog(page, 'Count');
  await field(form, 'Find a lot or location').fill(lot);
  await form.getByRole('textbox', { name: /^Counted/ }).fill('0');
  await submit(form, 'Save the count');
  await shows(figure(page, 'On hand'), '1,009');
});
