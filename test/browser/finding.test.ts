import { ok } from '../support/api.js';
import { button, card, download, MARKUP, PHONE, row, shows, showsRows, startConsole } from './browser.js';
import { scan } from './mishaps.js';

const { api, db, open } = await startConsole();

test('one box finds orders, items, lots and barcodes, however they are typed', async () => {
  await api.item('SYRUP', { name: `Cough ${MARKUP}`, tracking: 'lot', gtin: '9506000134352' });
  await api.item('OLD', { name: 'Cough drops', status: 'retired' });
  await api.receive({ sku: 'SYRUP', lot: 'BAD/1', expiresOn: '2099-03-31', delta: 5 });
  const { id } = await api.paid({ SYRUP: 1 }, { reference: 'ORD-1001' });
  const page = await open('/locations');
  const box = page.getByRole('searchbox', { name: 'Search orders' });
  await box.waitFor();
  await page.keyboard.press('Control+K');
  await page.keyboard.type('cough');
  await showsRows(card(page, 'Items'), ['OLD Retired', `Cough ${MARKUP} SYRUP In stock`]);
  expect(await box.evaluate((it) => it.matches(':focus'))).toBe(true);

  for (const [text, title, found] of [
    ['ord-1001', 'Orders', 'ORD-1001'],
    ['bad/1', 'Lots', 'BAD/1'],
    [id, 'Orders', 'ORD-1001'],
    ['09506000134352', 'Barcode', 'SYRUP'],
    [`#${id.slice(-8)}`, 'Orders', 'ORD-1001'],
  ]) {
    await box.fill(text);
    await box.press('Enter');
    await shows(page.getByRole('main'), `Search ${text}`);
    await shows(card(page, title), found);
  }
  await scan(page, '010950600013435210BAD/1\x1d17990331');
  await card(page, 'Barcode').getByRole('link', { name: 'BAD/1' }).click();
  await shows(page.getByRole('heading', { level: 1 }), 'Lot BAD/1');

  const phone = await open('/', PHONE);
  await phone.getByRole('searchbox').fill('nothing like it');
  await shows(phone.getByRole('main'), 'Nothing matches');
});

test("the lists' own searches are as forgiving, and the ledger names orders by their reference", async () => {
  const page = await open('/reservations?q=1001');
  await showsRows(page, ['ORD-1001']);
  await page.goto('/items?q=09506000134352');
  await showsRows(page, ['SYRUP']);
  await page.goto('/ledger?kind=confirmed');
  await showsRows(page, [/^Confirmed ORD-1001 SYRUP/]);
  await page.goto('/reservations?client=nobody');
  await shows(page.getByRole('main'), /Client: nobody Nothing matches/);
  await button(page, 'Remove the filter: Client').click();
  await showsRows(page, ['ORD-1001']);
});

test('each line of "Needs attention" counts the rows that it opens, wherever the browser is', async () => {
  const inDays = (days: number) => new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
  await api.item('PILL', { tracking: 'lot', minShelfLifeDays: 90, lowStockThreshold: 50 });
  await api.receive(
    ...[-1, 0, 30, 31, 60, 400].map((days) => ({
      sku: 'PILL',
      lot: `D${days}`,
      expiresOn: inDays(days),
      delta: 1,
    })),
    { sku: 'PILL', lot: 'D400', location: 'quarantine', delta: 1 },
  );
  const page = await open('/', { timezoneId: 'Pacific/Kiritimati' });
  const lines = card(page, 'Needs attention').getByRole('link');
  await shows(lines, /quarantine 1 .* short-dated lots 5/);
  for (const text of await lines.allInnerTexts()) {
    const [label, count] = text.split(/\n+/);
    await lines.getByText(label).click();
    await showsRows(page, Array(Number(count)).fill(''));
    await page.goBack();
  }
});

test("a month ends at the main location's midnight, and its rows lead to their movements", async () => {
  await ok(api.put('/v1/locations/main', { timeZone: 'Asia/Kolkata' }));
  await api.item('SOAP', { name: MARKUP }, 10);
  await ok(api.act(await api.paid({ SOAP: 3 }), 'fulfill'));
  const month = new Date().toLocaleDateString('sv', { timeZone: 'Asia/Kolkata' }).slice(0, 7);
  const next = new Date(month);
  next.setUTCMonth(next.getUTCMonth() + 1);
  // An hour into the next month there, and still this one in UTC.
  await db.advance(Math.round((next.getTime() - Date.now()) / 1000 - 4.5 * 3600));
  await ok(api.adjust('damaged', { sku: 'SOAP', delta: -1 }));

  const page = await open('/month-end?sku=soap', { timezoneId: 'America/Lima' });
  await showsRows(page, [`${MARKUP} SOAP 7 −1 6`]);
  await page.getByLabel('Month', { exact: true }).selectOption(month);
  await showsRows(page, [`${MARKUP} SOAP 0 +10 −3 7`]);
  expect(await download(page, 'Closing stock')).toMatch(/^SOAP,.*,main,,,7\b/m);
  expect(await download(page, 'Summary')).toMatch(/^SOAP,.*,7\s*$/m);
  await row(page, 'SOAP').getByRole('link').click();
  await showsRows(page, ['Fulfilled', 'Confirmed', 'Held', 'Received']);
});
