import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Locator, Page } from 'playwright-core';
import { ADMIN_KEY, ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { button, dialog, field, figure, itemPage, MARKUP, PHONE, shows, startConsole } from './browser.js';
import { signIn } from './mishaps.js';

const { api, open, faults } = await startConsole();
const heading = (page: Page) => page.getByRole('heading', { level: 1 });

test('signing in leaves the key nowhere that a script can read, and signing out ends the session', async () => {
  const page = await open('/items', { key: null });
  await signIn(page, 'wrong');
  await shows(page.getByRole('alert'), /key/);
  await signIn(page, (await api.as('checkout')).key);
  await shows(page.getByRole('alert'), 'A checkout key cannot use the console');
  await page.evaluate('window.typedHere = true');
  await signIn(page, ADMIN_KEY);
  await shows(heading(page), 'Items');

  const [cookie] = await page.context().cookies();
  const readable = await page.evaluate(`(async () => JSON.stringify([
    document.cookie, localStorage, sessionStorage, await indexedDB.databases(), history.state, location.href,
    document.documentElement.outerHTML, await (await fetch('/v1/session')).text()]))()`);
  const found = (text: string) => String(readable).includes(text);
  expect([ADMIN_KEY, cookie.value, 'Search by name'].map(found)).toEqual([false, false, true]);
  // The variables of the page into which the key was typed are gone with it.
  expect(await page.evaluate('window.typedHere')).toBeUndefined();

  await button(page, 'Sign out').click();
  await shows(heading(page), 'Sign in');
  const replayed = await api.get('/v1/session', {
    authorization: undefined,
    cookie: `${cookie.name}=${cookie.value}`,
  });
  expect(replayed.status).toBe(401);
});

test('a read key is offered no writes, and is signed out when it is revoked', async () => {
  await api.item('SEEN', {}, 1);
  const { id, secret } = await ok(api.post('/v1/keys', { client: MARKUP, scope: 'read' }));
  const page = await open('/keys', { key: secret });
  await shows(page.getByRole('main'), 'needs the admin scope');
  await page.goto(itemPage('SEEN'));
  await shows(figure(page, 'On hand'), '1');
  expect(await page.getByRole('main').getByRole('button').count()).toBe(0);
  await ok(api.delete(`/v1/keys/${id}`));
  await shows(heading(page), 'Sign in');
});

test('the policy stops a script or style that finds its way into the page', async () => {
  const page = await open('/items');
  await shows(heading(page), 'Items');
  await page.evaluate(`for (const [name, textContent] of [['script', 'window.ran = true'], ['style', 'body { display: none }']]) {
    document.body.append(Object.assign(document.createElement(name), { textContent }));
  }`);
  await eventually(() => expect(faults).toEqual(['CSP: script-src-elem', 'CSP: style-src-elem']));
  faults.length = 0;
  expect([await page.evaluate('window.ran'), await heading(page).isVisible()]).toEqual([undefined, true]);
});

// Another port of the same host is the hard case: the browser sends it the SameSite cookie.
test('a page of another origin cannot write with the cookie, read, or frame the console', async () => {
  await api.item('KEPT', {}, 1);
  const hold = await api.hold({ KEPT: 1 });
  const release = `${api.url}/v1/reservations/${hold.id}/release`;
  const site = createServer((_request, response) => {
    response.setHeader('content-type', 'text/html');
    response.end(
      `<form method="post" action="${release}"><button>Send</button></form><iframe src="${api.url}/items"></iframe>`,
    );
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const own = await open('/items');
  const other = await own.context().newPage();
  try {
    await other.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
    expect(other.frames().map((frame) => frame.url())).not.toContain(`${api.url}/items`);
    const read = `fetch('${api.url}/v1/items', { credentials: 'include' }).then(() => 'read', () => 'withheld')`;
    expect(await other.evaluate(read)).toBe('withheld');
    await other.evaluate(
      `fetch('${release}', { method: 'POST', mode: 'no-cors', credentials: 'include' }).catch(() => {})`,
    );
    const [posted] = await Promise.all([
      other.waitForResponse(
        (response) => response.request().isNavigationRequest() && response.url() === release,
      ),
      button(other, 'Send').click(),
    ]);
    // Not 401: the cookie did arrive.
    expect(posted.status()).toBe(403);
    expect(await api.reservation(hold)).toMatchObject({ status: 'held' });

    expect(await own.evaluate(`fetch('${release}', { method: 'POST' }).then((it) => it.status)`)).toBe(200);
  } finally {
    site.close().closeAllConnections();
  }
});

test('a write-off, a receipt and a shipment need only the keyboard, and Enter pressed twice acts once', async () => {
  await api.item('KEYED', {}, 9);
  const page = await open('/locations');
  async function press(target: Locator) {
    await target.waitFor();
    for (let tabs = 0; !(await target.evaluate((it) => it.matches(':focus'))); tabs++) {
      expect(tabs).toBeLessThan(60);
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('Enter');
  }
  await press(page.getByRole('link', { name: 'Items' }));
  await press(page.getByRole('link', { name: 'KEYED' }));
  await press(button(page, 'Write off'));
  await page.locator('[role=dialog] input:focus').waitFor();
  await page.keyboard.type('2\n\n');
  await shows(figure(page, 'On hand'), 'On hand 7');
  expect((await ok(api.get('/v1/movements?sku=KEYED'))).data.map(({ delta }) => delta)).toEqual([-2, 9]);

  const order = await api.paid({ KEYED: 1 }, { reference: 'by-keyboard' });
  await press(page.getByRole('main').getByRole('link', { name: 'Receive' }));
  await press(field(page, 'Barcode, SKU or name'));
  await press(button(page, 'Receive 1 unit').and(page.locator(':enabled')));
  await shows(page.getByRole('main'), 'Nothing scanned yet');
  await press(page.getByRole('link', { name: 'Pick list' }));
  await press(page.getByRole('link', { name: 'by-keyboard' }));
  await press(button(page, 'Fulfil'));
  await press(button(page, 'All as listed'));
  await press(button(page, 'Ship 1 unit'));
  await eventually(async () => expect(await api.reservation(order)).toMatchObject({ status: 'fulfilled' }));
  expect(await api.stock('KEYED')).toMatchObject({ onHand: 7 });
});

test('every page fits a phone, whatever the length of its names', async () => {
  const [sku, lot] = ['S'.repeat(128), 'L'.repeat(128)];
  await api.item(sku, { name: MARKUP + 'N'.repeat(400), tracking: 'lot' });
  await api.receive({ sku, lot, expiresOn: '2099-01', delta: 1_000_000_000 });
  const order = await api.paid({ [sku]: 1 }, { reference: 'R'.repeat(128) });
  const page = await open('/', PHONE);
  async function expectFit() {
    await heading(page).waitFor();
    await eventually(async () => expect(await page.locator('[aria-busy=true]').count()).toBe(0));
    const widest = await page.evaluate('document.documentElement.scrollWidth');
    expect([page.url(), widest]).toEqual([page.url(), PHONE.viewport.width]);
  }
  await expectFit();
  const sections = await page
    .locator('nav a:not([target])')
    .evaluateAll((links) => links.map((it) => it.getAttribute('href')));
  for (const path of [
    ...sections,
    `/reservations/${order.id}`,
    `/picking/wave?orders=${order.id}`,
    `/lots/view?sku=${sku}&lot=${lot}`,
    itemPage(sku),
  ]) {
    await page.goto(path);
    await expectFit();
  }
  expect(sections.length).toBeGreaterThan(10);

  const form = await dialog(page, 'Write off');
  await field(form, 'Quantity').fill('1');
  await button(form, 'Write off').tap();
  await shows(figure(page, 'On hand'), '999,999,999');
  await button(page, 'Menu').tap();
  await page.getByRole('link', { name: 'Pick list' }).tap();
  await shows(heading(page), 'Pick list');
}, 120_000);
