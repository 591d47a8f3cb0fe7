import type { Page } from 'playwright-core';
import { startReceiver, webhookShows } from '../events/support.js';
import { Api, ok } from '../support/api.js';
import {
  button,
  card,
  dialog,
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

describe('an import', () => {
  const choose = (page: Page, text: string) =>
    page
      .getByLabel('Stock file')
      .setInputFiles({ name: `${MARKUP}.csv`, mimeType: 'text/csv', buffer: Buffer.from(text) });

  test('is previewed, mended by its options, and applied once', async () => {
    await api.item('KNOWN', {}, 5);
    const page = await open('/imports');
    await choose(
      page,
      `SKU,Label,Warehouse,Qty\nKNOWN,,Back room,3\nFRESH,"${MARKUP.replaceAll('"', '""')}",Back room,4\n`,
    );
    await shows(page.getByRole('status'), 'Mend the problems');
    expect(await button(page, /^Import/).isDisabled()).toBe(true);

    await page.getByRole('combobox', { name: 'Back room' }).selectOption('main');
    await showsRows(card(page, '1 problem'), [/^Row 3 .*FRESH/]);
    await page.getByRole('combobox', { name: 'Label' }).selectOption('name');
    await page.getByLabel('Create unknown items').check();
    await page.getByRole('radio', { name: 'Deliveries' }).check();
    await showsRows(card(page, 'Changes'), [/KNOWN 2 main 5 8 \+3/i, /FRESH 3 main 0 4 \+4/i]);
    expect(await api.stock('KNOWN')).toMatchObject({ onHand: 5 });

    await button(page, 'Import 2 rows').dblclick();
    await shows(page.getByRole('main'), /Completed.*2 of 2 rows applied/);
    expect(await page.getByRole('progressbar').getAttribute('aria-valuenow')).toBe('100');
    expect((await ok(api.get('/v1/items'))).data).toMatchObject([
      { sku: 'FRESH', name: MARKUP, stock: { onHand: 4 } },
      { sku: 'KNOWN', stock: { onHand: 8 } },
    ]);
    await page.goto('/imports');
    await showsRows(page, ['Completed Deliveries admin 2 0']);
  });

  test('of a file with unknown headings says so, and reads it once they are given', async () => {
    await api.item('COUNTED', {}, 40);
    const page = await open('/imports');
    await choose(page, 'Vare;Antall\nCOUNTED;25\n');
    await shows(page.getByRole('alert'), /column/);
    await button(page, 'How to read the file').click();
    await page.getByLabel('Column meanings').fill('Vare=sku\nAntall=on_hand');
    await shows(figure(page, 'Units removed'), '15');
    await button(page, 'Import 1 row').click();
    await shows(page.getByRole('main'), 'Completed');
    expect(await api.stock('COUNTED')).toMatchObject({ onHand: 25 });
  });
});

test('a location is added and closed, and a new one cannot overwrite it', async () => {
  const page = await open('/locations');
  const form = await dialog(page, 'New location');
  await field(form, 'Name').fill(MARKUP);
  await field(form, 'Code').fill('main');
  await button(form, 'Save').click();
  await shows(form.getByRole('alert'), 'already a location');
  await field(form, 'Code').fill('shed');
  await submit(form, 'Save');

  await dialog(page, 'Edit', row(page, 'shed'));
  await form.getByLabel('Sell from this location').uncheck();
  await submit(form, 'Save');
  await shows(row(page, 'shed'), `${MARKUP} shed Not selling`);
});

test('a key is made once, shown once and revoked', async () => {
  const page = await open('/keys');
  const form = await dialog(page, 'New key');
  await field(form, 'Client').fill(MARKUP);
  await form.getByRole('radio', { name: 'Read' }).check();
  await button(form, 'Create').dblclick();
  const reader = new Api(api.url, await field(form, 'API key').inputValue());
  await button(form, 'Done').click();
  await showsRows(page, [`${MARKUP} Read`]);
  expect(await page.content()).not.toContain(reader.key);
  expect((await reader.get('/v1/items')).status).toBe(200);

  await submit(await dialog(page, 'Revoke'), 'Revoke');
  await showsRows(page, []);
  expect((await reader.get('/v1/items')).status).toBe(401);
});

test('a webhook is made, its dead delivery is found and sent again, and it is rotated and deleted', async () => {
  const receiver = await startReceiver(() => 500);
  try {
    await api.item('HOOKED', {}, 1);
    const page = await open('/webhooks');
    const form = await dialog(page, 'New webhook');
    await field(form, 'URL').fill(receiver.url);
    await field(form, 'Description').fill(MARKUP);
    await form.getByPlaceholder('All events').fill('held');
    await page.getByRole('option', { name: 'reservation.held' }).click();
    await field(form, 'URL').click();
    await button(form, 'Create').dblclick();
    const secret = await field(form, 'Signing secret').inputValue();
    const { data: webhooks } = await ok(api.get('/v1/webhooks'));
    expect(webhooks).toMatchObject([{ types: ['reservation.held'] }]);

    await api.hold({ HOOKED: 1 });
    await webhookShows(api, webhooks[0], { failingSince: expect.any(String) });
    await db.advance(4 * 86_400);
    await webhookShows(api, webhooks[0], { dead: 1 });
    // By now the first session has run out.
    const later = await open('/');
    await later.getByRole('link', { name: 'Dead webhook deliveries' }).click();
    await later.getByRole('link', { name: receiver.url }).click();
    await showsRows(later, [/reservation.held .* Dead .*500/]);
    receiver.answer = () => 200;
    await button(later, 'Retry all dead').dblclick();
    await showsRows(later, ['Delivered']);

    const rotation = await dialog(later, 'Rotate secret');
    await button(rotation, 'Rotate').dblclick();
    const rotated = await field(rotation, 'Signing secret').inputValue();
    expect([rotated.slice(0, 6), rotated === secret]).toEqual(['whsec_', false]);
    await button(rotation, 'Done').click();
    await submit(await dialog(later, 'Delete'), 'Delete');
    await shows(later.getByRole('main'), 'No webhooks yet');
  } finally {
    receiver.stop();
  }
});
