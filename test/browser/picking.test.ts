import { execFileSync } from 'node:child_process';
import { ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { button, card, dialog, row, shows, showsRows, startConsole, submit } from './browser.js';
import { scan } from './mishaps.js';

const { api, open } = await startConsole();

const numbers = (count: number) => Array.from({ length: count }, (_, at) => 100 + at);

test('a wave stays as it is while it is shipped, and the next picker takes the orders after it', async () => {
  await api.item('SWAB', {}, 100);
  for (const number of numbers(23)) await api.paid({ SWAB: 2 }, { reference: `W-${number}` });
  const page = await open('/picking?size=10');
  await showsRows(page, ['W-100 to W-109 10 20', 'W-110 to W-119 10 20', 'W-120 to W-122 3 6']);
  await page.getByRole('link', { name: 'W-100 to' }).click();
  const form = await dialog(page, 'Fulfil', card(page, '1. W-100'));
  await button(form, 'All as listed').waitFor();
  await scan(page, 'SWAB', 'SWAB');
  await submit(form, 'Ship 2 units');
  await shows(card(page, '1. W-100'), 'Fulfilled');

  const second = await open(page.url());
  await showsRows(card(second, 'From the shelves'), ['SWAB 20 2']);
  await button(second, 'Next wave').click();
  await shows(second.getByRole('main'), /Wave from W-110.*10\. W-119/);
  await button(second, 'Next wave').click();
  await shows(second.getByRole('main'), /Wave from W-120.*6 units in 3 orders/);
  await button(second, 'Next wave').click();
  await shows(second.getByRole('alert'), 'No paid order follows');

  await second.goto('/picking?location=nowhere');
  await shows(second.getByRole('main'), 'There is no such location');
  expect(await second.getByRole('combobox', { name: 'Location' }).inputValue()).toBe('nowhere');
});

test('the printed sheet of a large wave has every shelf, and every line and lot of each order, in black', async () => {
  await ok(api.put('/v1/locations/north', {}));
  const all = numbers(240);
  await Promise.all(all.map((at) => api.item(`P${at}`, { name: `Product ${at}`, tracking: 'lot' })));
  await api.receive(
    ...all.map((at) => ({
      sku: `P${at}`,
      location: 'north',
      lot: `L${at}`,
      expiresOn: '2099-01-31',
      delta: 9,
    })),
  );
  const orders = [...Map.groupBy(all, (at) => Math.floor(at / 10)).values()];
  for (const lines of orders)
    await api.paid(Object.fromEntries(lines.map((at) => [`P${at}`, 7])), { reference: `ORDER-${lines[0]}` });

  const page = await open('/picking?location=north', { colorScheme: 'dark' });
  await row(page, 'ORDER-100').getByRole('link').click();
  await shows(card(page, '24. ORDER-330'), 'Product 339');
  await eventually(async () => expect(await button(page, 'Print').isEnabled()).toBe(true));
  const text = execFileSync('pdftotext', ['-layout', '-', '-'], {
    input: await page.pdf(),
    encoding: 'utf8',
  });
  const [shelves, ...printed] = text.split(/\d+\. ORDER-\d+/);
  const lotsIn = (part: string) => [...part.matchAll(/L(\d+) +2099-01-31 +7\b/g)].map(([, at]) => Number(at));
  expect([lotsIn(shelves), ...printed.map(lotsIn)]).toEqual([all, ...orders]);
  expect(text.match(/Product \d+/g)).toHaveLength(2 * all.length);
  expect(text).not.toMatch(/Fulfil|Next wave|Sign out/);

  await page.emulateMedia({ media: 'print' });
  const colours = `[...new Set([...document.querySelectorAll('main *')].map((it) => getComputedStyle(it).color))]`;
  expect(await page.evaluate(colours)).toEqual(['rgb(0, 0, 0)']);
});
