import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import {
  button,
  card,
  dialog,
  download,
  field,
  figure,
  itemPage,
  MARKUP,
  row,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';

const { api, open } = await startConsole();
const itemOf = (sku: string) => ok(api.get(`/v1/items/${encodeURIComponent(sku)}`));

beforeAll(() => ok(api.put('/v1/locations/north', { name: `North ${MARKUP}` })));

test('an item is created once, found by search and edited', async () => {
  const page = await open('/items');
  await shows(page.getByRole('main'), 'No items yet');
  const form = await dialog(page, 'New item');
  await button(form, 'Save').click();
  await field(form, 'Name').fill(`Mug ${MARKUP}`);
  await field(form, 'Safety stock').fill('9999999999');
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), /^Safety stock must be at most/);
  await field(form, 'Safety stock').fill('2');
  await submit(form, 'Save');
  await shows(page.getByRole('heading', { level: 1 }), `Mug ${MARKUP}`);
  expect((await ok(api.get('/v1/items'))).data).toMatchObject([{ sku: 'PRD-0001', safetyStock: 2 }]);

  await dialog(page, 'Edit');
  await field(form, 'Low stock at').fill('5');
  await api.item('PRD-0001', { safetyStock: 9 });
  await submit(form, 'Save');
  // What someone else changed meanwhile stays.
  expect(await itemOf('PRD-0001')).toMatchObject({ lowStockThreshold: 5, safetyStock: 9 });

  await api.item('PLATE', { name: 'Plate' }, 7);
  await page.goto('/items');
  await showsRows(page, ['Plate PLATE In stock 7 0 0 0 7', `Mug ${MARKUP} PRD-0001 Sold out`]);
  await page.keyboard.press('/');
  await page.keyboard.type('mug');
  await showsRows(page, ['PRD-0001']);
  expect(await download(page, 'Export stock')).toMatch(/PLATE,Plate,main,,,7,/);
});

test('a new item cannot overwrite one that has its SKU, and any SKU has a page', async () => {
  const sku = `a/../100% ?#${MARKUP}`;
  await api.item('TAKEN', { name: 'First' });
  const page = await open('/items');
  const form = await dialog(page, 'New item');
  await field(form, 'SKU').fill('TAKEN');
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), 'There is already an item');
  expect(await itemOf('TAKEN')).toMatchObject({ name: 'First' });

  await field(form, 'SKU').fill(sku);
  await button(form, 'Add a component').click();
  await form.getByLabel('Component SKU').fill('TAKEN');
  await submit(form, 'Save');
  await showsRows(card(page, 'Components'), ['First TAKEN Lacking 1 0 0']);
  await page.reload();
  await shows(page.getByRole('heading', { level: 1 }), sku);
});

test('a long list turns its pages, and Back returns to the same one', async () => {
  await Promise.all(Array.from({ length: 52 }, (_, at) => api.item(`PAGED-${100 + at}`)));
  const page = await open('/items?q=paged');
  await button(page, 'Next').click();
  await showsRows(page, ['PAGED-150', 'PAGED-151']);
  await page.getByRole('link', { name: 'PAGED-151' }).click();
  await shows(page.getByRole('heading', { level: 1 }), 'PAGED-151');
  await page.goBack();
  await showsRows(page, ['PAGED-150', 'PAGED-151']);
});

test('the item page says where units are and why they are unavailable; they are written off and transferred', async () => {
  await api.item('PILL', { name: MARKUP, tracking: 'lot', safetyStock: 1 });
  await api.receive(
    { sku: 'PILL', lot: 'OLD', expiresOn: '2020-01-31', delta: 4 },
    { sku: 'PILL', lot: 'GOOD', expiresOn: '2099-01-31', delta: 20 },
  );
  await Promise.all([api.hold({ PILL: 2 }), api.paid({ PILL: 3 })]);
  const page = await open(itemPage('PILL'));
  const stock = card(page, 'Stock by location and lot');
  await showsRows(stock, [
    /main OLD 2020-01-31 .* ago Past expiry 4 0 0/i,
    /main GOOD 2099-01-31 Sellable 20 5 15/i,
  ]);
  await shows(
    card(page, 'Why units are unavailable'),
    'In unpaid holds 2 In paid orders 3 Expired 4 Safety stock 1',
  );

  const form = await dialog(page, 'Write off', row(stock, 'OLD'));
  await field(form, 'Quantity').fill('1');
  await field(form, 'Note').fill(MARKUP);
  await submit(form, 'Write off');

  await dialog(page, 'Transfer', row(stock, 'GOOD'));
  await field(form, 'Quantity').fill('16');
  await form.getByRole('combobox').selectOption('north');
  await button(form, 'Transfer').click();
  await shows(form.getByRole('alert'), '15');
  await field(form, 'Quantity').fill('6');
  await submit(form, 'Transfer');

  await showsRows(stock, [/OLD .* 3 0 0/, /GOOD .* 14 5 9/, /North <img.* GOOD .* 6 0 6/]);
  await shows(row(card(page, 'History'), 'OLD'), `Expired ${MARKUP}`);
  await page.goto('/ledger?sku=PILL&location=north');
  await showsRows(page, [/Transferred PILL North .* GOOD \+6/]);
  expect((await download(page, 'Export')).trim().split('\n')).toHaveLength(2);
});

describe('a count', () => {
  const counted = (form) => form.getByRole('textbox', { name: /^Counted: main/i });
  const leaseEnds = (sku: string) => eventually(async () => expect((await itemOf(sku)).lease).toBeNull());

  test('keeps others out, and cannot undo a shipment made meanwhile', async () => {
    await api.item('BOX', {}, 10);
    const order = await api.paid({ BOX: 3 });
    const page = await open(itemPage('BOX'), { key: (await api.as('warehouse', 'night shift')).key });
    const form = await dialog(page, 'Count');
    await counted(form).fill('9');
    expect((await api.adjust('found', { sku: 'BOX', delta: 1 })).body).toMatchObject({
      code: 'item_leased',
      owner: 'night shift',
    });
    const other = await open(itemPage('BOX'));
    await shows((await dialog(other, 'Count')).getByRole('alert'), 'night shift is counting BOX');

    await ok(api.act(order, 'fulfill'));
    await button(form, 'Save the count').click();
    await shows(form.getByRole('alert'), 'you counted 9 of 10, and now 7 are expected');
    await eventually(async () => expect(await counted(form).inputValue()).toBe(''));
    await counted(form).fill('6');
    await submit(form, 'Save the count');
    await shows(figure(page, 'On hand'), 'On hand 6');
    await leaseEnds('BOX');
  });

  test('survives Back and a reload, and names each lot that must be counted again', async () => {
    await api.item('VIAL', { tracking: 'lot' });
    const lots = ['A', 'B', 'C'];
    await api.receive(...lots.map((lot) => ({ sku: 'VIAL', lot, expiresOn: null, delta: 10 })));
    const page = await open('/items?q=VIAL');
    await page.getByRole('link', { name: 'VIAL' }).click();
    const form = await dialog(page, 'Count');
    for (const at of lots.keys()) await counted(form).nth(at).fill('7');
    await page.keyboard.press('Escape');
    await button(form, 'Keep it').click();
    await page.goBack();
    await shows(page.getByRole('note'), 'Count VIAL is not saved yet');

    const lines = [
      { sku: 'VIAL', lot: 'A', quantity: 10 },
      { sku: 'VIAL', lot: 'B', quantity: 1 },
    ];
    await ok(api.act(await api.paid({ VIAL: 11 }), 'fulfill', { lines }));
    await page.reload();
    await page.getByRole('link', { name: 'Count VIAL' }).click();
    await shows(
      form.getByRole('alert'),
      /B: you counted 7 of 10, and now 9 .* A: you counted 7 of 10, and now 0/,
    );
    expect(await button(form, 'Save the count').isDisabled()).toBe(true);
    await button(form, 'Leave it out').last().click();
    await form.getByRole('textbox', { name: /^Counted: main, B/i }).fill('6');
    await submit(form, 'Save the count');
    await shows(figure(page, 'On hand'), 'On hand 13');
  });

  test('gives its lease up when it is cancelled or its page is left', async () => {
    await api.item('TIN', {}, 1);
    const page = await open(itemPage('TIN'));
    for (const leave of [() => page.keyboard.press('Escape'), () => page.goto('/items')]) {
      await counted(await dialog(page, 'Count')).waitFor();
      expect((await itemOf('TIN')).lease).not.toBeNull();
      await leave();
      await leaseEnds('TIN');
    }
  });

  test('can be ended by an admin, and then stays ended', async () => {
    await api.item('JAR');
    const counter = await open(itemPage('JAR'), { key: (await api.as('warehouse', MARKUP)).key });
    await counter.clock.install();
    await counted(await dialog(counter, 'Count')).fill('4');
    const page = await open(itemPage('JAR'));
    await shows(page.getByRole('alert'), `${MARKUP} is counting`);
    await button(page, 'End the lease').dblclick();
    await leaseEnds('JAR');
    await counter.clock.fastForward(60_000);
    await shows(counter.getByRole('dialog'), 'Your lease has ended');
    expect([(await itemOf('JAR')).lease, await counted(counter).inputValue()]).toEqual([null, '4']);
  });
});
