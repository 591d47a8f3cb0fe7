import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { ok } from '../support/api.js';
import {
  button,
  card,
  dialog,
  download,
  MARKUP,
  row,
  shows,
  showsRows,
  startConsole,
  submit,
} from './browser.js';
import { loseAnswers, signIn } from './mishaps.js';

const { api, db, open } = await startConsole();

const choose = (page: Page, text: string, name = `${MARKUP}.csv`) =>
  page.getByLabel('Stock file').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });

async function begin(text: string, figures: 'Counts' | 'Deliveries' | 'Item settings') {
  const page = await open('/imports');
  await choose(page, text);
  await page.getByRole('radio', { name: figures }).check();
  return page;
}

const select = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true });
const checked = (page: Page) => shows(page.getByRole('status'), 'Checked');

test('an empty shop answers a few questions, creates its warehouse on the spot, and sees the dates', async () => {
  const rows = Array.from({ length: 200 }, (_, at) => `P${at},Back room,L1,03/04/2099,4`);
  const page = await begin(['SKU,Warehouse,Lot,Goed tot,Qty', ...rows].join('\n'), 'Deliveries');
  const questions = card(page, '3. Questions');
  await shows(questions, /Back room.*199 more like it/);
  expect(await button(page, 'Import').isDisabled()).toBe(true);
  await submit(await dialog(page, 'Create Back room'), 'Save');
  for (const answer of ['Create the unknown items', 'Goed tot: Expiry date', 'Dates are day, month, year']) {
    await button(page, answer).waitFor();
    expect(await questions.innerText()).not.toMatch(/option|\w=|createItems/);
    await button(page, answer).click();
  }
  await shows(row(card(page, '4. Preview'), 'P0'), 'P0 2 Back room L1 2099-04-03 0 4 +4');
  expect((await ok(api.get('/v1/items'))).data).toEqual([]);

  await button(page, 'Import 200 rows').dblclick();
  await shows(page.getByRole('main'), /Completed.*200 of 200 rows applied/);
  expect((await api.stock('P7')).lots).toMatchObject([
    { location: 'back-room', expiresOn: '2099-04-03', onHand: 4 },
  ]);
  await page.goto('/imports');
  await showsRows(page, [/^<img.*\.csv .* Completed Deliveries admin 200 0/]);
});

test('headings of any language are mapped by choosing, with a column for each warehouse', async () => {
  await api.item('COUNTED', {}, 40);
  await ok(api.put('/v1/locations/bod', {}));
  const page = await begin('Vare;Butikk;Skur\nCOUNTED;25;3\n', 'Counts');
  await select(page, 'Butikk').selectOption('sku');
  await select(page, 'Vare').selectOption('sku');
  await select(page, 'Location counted in Butikk').selectOption('main');
  await select(page, 'Location counted in Skur').selectOption('bod');
  await showsRows(card(page, '4. Preview'), ['bod 0 3 +3', 'Main 40 25 −15']);
  await button(page, 'Import 1 row').click();
  await page.getByLabel('Yes, remove 15 units').check();
  expect(await api.stock('COUNTED')).toMatchObject({ onHand: 40 });
  await button(page, 'Import 1 row').click();
  await shows(page.getByRole('main'), 'Completed');
  expect(await api.stock('COUNTED')).toMatchObject({ onHand: 28 });
});

test('a mended count keeps its options and its time, so that sales made since stand', async () => {
  await Promise.all([api.item('A', {}, 10), api.item('B', {}, 10)]);
  const page = await begin('sku,qty\nA,many\nB,lots\n', 'Counts');
  await page.getByLabel('Leave out the rows').check();
  await shows(page.getByRole('status'), 'No row of this file can be imported');
  expect(await button(page, 'Import').isDisabled()).toBe(true);

  await ok(api.act(await api.paid({ A: 2, B: 3 }), 'fulfill'));
  await choose(page, 'sku,qty\nA,11\nB,lots\n');
  await button(page, 'Import 1 row').click();
  await shows(page.getByRole('main'), 'Completed');
  const rejected = await download(page, 'Download them');
  await button(page, 'Import them, once mended').click();
  await choose(page, rejected.replace('lots', '12'), 'rejected.csv');
  await button(page, 'Import 1 row').click();
  await shows(page.getByRole('main'), /Completed.*rejected.csv/);
  expect([(await api.stock('A')).onHand, (await api.stock('B')).onHand]).toEqual([9, 9]);
});

test('what was previewed is imported once, through a change on disk, a lost answer and a new sign-in', async () => {
  await api.item('ONCE');
  await using dir = await mkdtempDisposable(join(tmpdir(), 'stockhold-test-'));
  const path = join(dir.path, 'delivery.csv');
  await writeFile(path, 'sku,qty\nONCE,50\n');
  const page = await open('/imports');
  await page.getByLabel('Stock file').setInputFiles(path);
  await page.getByRole('radio', { name: 'Deliveries' }).check();
  await checked(page);
  await writeFile(path, 'sku,qty\nONCE,7777\n');

  await loseAnswers(page);
  await button(page, 'Import 1 row').click();
  await shows(page.getByRole('alert'), 'may or may not be saved');
  await page.unrouteAll();
  await db.query('DELETE FROM stockhold.sessions');
  await page.reload();
  await signIn(page);
  const [answer] = await Promise.all([
    page.waitForResponse((it) => it.request().method() === 'POST' && it.url().includes('/v1/imports')),
    button(page, 'Send again').click(),
  ]);
  await shows(page.getByRole('main'), 'Completed');
  expect([answer.headers()['idempotent-replayed'], (await api.stock('ONCE')).onHand]).toEqual(['true', 50]);
  expect((await ok(api.get('/v1/imports'))).data.filter((it) => it.fileName === 'delivery.csv')).toHaveLength(
    1,
  );
});

test('a file of item settings is mapped, shown change by change, and comes back out', async () => {
  await api.item('TUNED', { safetyStock: 1 }, 5);
  const page = await begin('sku,Buffer\nTUNED,4\n', 'Item settings');
  await page.getByRole('combobox', { name: 'Buffer', exact: true }).selectOption('safety_stock');
  await showsRows(card(page, '4. Preview'), ['TUNED 2 Safety stock 1 4']);
  await button(page, 'Import 1 row').click();
  await shows(page.getByRole('main'), /Import of item settings Completed/);
  expect(await api.stock('TUNED')).toMatchObject({ onHand: 5, available: 1 });
  await page.goto('/items');
  expect(await download(page, 'Export settings')).toMatch(/^TUNED,.*,4,/m);
});
