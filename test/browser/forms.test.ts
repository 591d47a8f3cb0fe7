import type { Locator, Page } from 'playwright-core';
import { ok } from '../support/api.js';
import { button, dialog, field, itemPage, row, shows, startConsole } from './browser.js';
import { loseAnswers, signIn } from './mishaps.js';

const { api, db, open } = await startConsole();

const fill = (values: Record<string, string>) => async (form: Locator) => {
  for (const [name, value] of Object.entries(values))
    await form.getByRole('textbox', { name }).first().fill(value);
};

const stocked = async (sku: string) => {
  await api.item(sku, {}, 4);
  return itemPage(sku);
};

async function order(sku: string, ...steps: string[]) {
  await api.item(sku, {}, 4);
  const hold = await api.hold({ [sku]: 2 });
  for (const step of steps) await ok(api.act(hold, step));
  return `/reservations/${hold.id}`;
}

async function lot(sku: string, edit = {}) {
  await api.item(sku, { tracking: 'lot' });
  await api.receive({ sku, lot: 'A', expiresOn: null, delta: 1 });
  await ok(api.patch(`/v1/items/${sku}/lots/A`, edit));
  return `/lots/view?sku=${sku}&lot=A`;
}

const HOOK = 'http://127.0.0.1:1/never-sent';
const webhook = async () =>
  `/webhooks/${(await ok(api.post('/v1/webhooks', { url: HOOK, enabled: false }))).id}`;

async function transfer(form: Locator) {
  await fill({ Quantity: '4' })(form);
  await form.getByRole('combobox').selectOption('quarantine');
}

async function delivery(sku: string) {
  await api.item(sku);
  const { id } = await ok(
    api.post('/v1/incoming', { expectedOn: '2099-01-01', lines: [{ sku, quantity: 2 }] }),
  );
  return `/incoming/${id}`;
}

async function expectation(form: Locator) {
  await form.getByLabel('SKU', { exact: true }).fill('EXPECTED');
  await fill({ 'Expected on': '2099-01-01', Quantity: '2' })(form);
}

async function earlyLot(form: Locator) {
  await form.getByLabel('Item', { exact: true }).fill('EARLY');
  await fill({ Lot: 'B', 'Expiry date': '2099-01' })(form);
}

async function pausedHook(form: Locator) {
  await fill({ URL: HOOK })(form);
  await form.getByLabel('Send deliveries').uncheck();
}

const FORMS: [
  button: string,
  where: () => string | Promise<string>,
  enter?: (form: Locator) => Promise<void>,
][] = [
  ['New item', () => '/items', fill({ Name: 'New', SKU: 'NEW' })],
  ['Edit', () => stocked('EDITED'), fill({ Name: 'Edited' })],
  ['Count', () => stocked('COUNTED'), fill({ 'Counted: main': '3' })],
  // These two empty the row that their button is in.
  ['Write off', () => stocked('LOST'), fill({ Quantity: '4' })],
  ['Transfer', () => stocked('MOVED'), transfer],
  ['Extend', () => order('EXTENDED')],
  ['Mark as paid', () => order('PAID')],
  ['Release', () => order('RELEASED'), fill({ Quantity: '1' })],
  ['Fulfil', () => order('SHIPPED', 'confirm'), fill({ Quantity: '2' })],
  ['Return', () => order('RETURNED', 'confirm', 'fulfill'), fill({ Quantity: '1' })],
  ['Amend', () => order('AMENDED', 'confirm'), fill({ Quantity: '3' })],
  ['Undo shipment', () => order('UNDONE', 'confirm', 'fulfill'), fill({ Quantity: '1' })],
  // These two take away the subject of their page.
  ['Rename', () => stocked('RENAMED'), fill({ 'New SKU': 'NAMED' })],
  ['Rename or merge', () => lot('MISTYPED'), fill({ 'Right code': 'B' })],
  ['Pause or retire', () => stocked('PAUSED'), (form) => form.getByLabel('Paused').check()],
  ['New lot', () => lot('EARLY').then(() => '/lots'), earlyLot],
  ['Recall', () => lot('RECALLED'), fill({ Reason: 'Notice 7' })],
  ['Put back on sale', () => lot('RESTORED', { status: 'quarantined' }), fill({ Reason: 'Passed' })],
  ['Edit', () => lot('DATED'), fill({ 'Expiry date': '2099-01' })],
  ['Expect a delivery', () => stocked('EXPECTED').then(() => '/incoming'), expectation],
  ['Receive', () => delivery('ARRIVED'), (form) => button(form, 'All as listed').click()],
  ['Change the date', () => delivery('DELAYED'), fill({ 'Expected on': '2099-02-01' })],
  ['Cancel the rest', () => delivery('CANCELLED')],
  ['New location', () => '/locations', fill({ Code: 'shed' })],
  ['New key', () => '/keys', fill({ Client: 'once' })],
  ['Edit', () => '/clients', fill({ 'Longest hold': '5' })],
  ['End holds', () => '/clients'],
  ['Revoke', () => '/keys'],
  ['New webhook', () => '/webhooks', pausedHook],
  ['Rotate secret', webhook],
  ['Delete', webhook],
];

const isWrite = (response) =>
  response.request().method() !== 'GET' && !/\/(lease|session)$|dryRun/.test(response.url());

async function signInAgain(page: Page) {
  await db.query('DELETE FROM stockhold.sessions');
  // The page may notice by itself first.
  await button(page, 'Send again')
    .dispatchEvent('click', {}, { timeout: 1_000 })
    .catch(() => undefined);
  await signIn(page);
}

test('every form outlives a lost answer and an expired sign-in, and acts once', async () => {
  const page = await open('/');
  for (const [name, where, enter] of FORMS) {
    await page.goto(await where());
    await button(page, name).last().click();
    const form = page.getByRole('dialog');
    await enter?.(form);
    await loseAnswers(page);
    await form.locator('[type=submit]').click();
    await shows(form.getByRole('alert'), 'may or may not be saved');
    await page.unrouteAll();

    await signInAgain(page);
    const [answer] = await Promise.all([page.waitForResponse(isWrite), button(form, 'Send again').click()]);
    expect([name, answer.ok(), answer.headers()['idempotent-replayed']]).toEqual([name, true, 'true']);
    await form.locator('form').waitFor({ state: 'detached' });
  }
  expect(await page.evaluate('Object.keys(localStorage).filter((key) => !key.includes("lease"))')).toEqual(
    [],
  );
}, 240_000);

test('a form that was not yet sent is there after signing in, and so is the lease of a count', async () => {
  const page = await open(await stocked('SHELF'));
  const form = await dialog(page, 'Count');
  await fill({ 'Counted: main': '3', Note: 'Top shelf' })(form);
  await db.query('DELETE FROM stockhold.sessions');
  await page.reload();
  await signIn(page);
  expect(await field(form, 'Note').inputValue()).toBe('Top shelf');
  await button(form, 'Save the count').click();
  await shows(row(page, 'Counted'), /Top shelf.*−1/);
});

test('a refusal stays on screen when the page changes under its form', async () => {
  const path = await order('RACED', 'confirm');
  const page = await open(path);
  const form = await dialog(page, 'Fulfil');
  await button(form, 'All as listed').click();
  await ok(api.post(`/v1${path}/fulfill`));
  await button(form, 'Ship 2 units').click();
  await shows(page.locator('main'), 'Fulfilled');
  await shows(form.getByRole('alert'), 'is fulfilled');
});
