import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { launch } from 'puppeteer-core';
import { ADMIN_KEY, ok } from '../support/api.js';
import { eventually } from '../support/service.js';
import { button, dialog, field, itemPage, shows, startConsole, submit } from './browser.js';
import { signIn } from './mishaps.js';

const { api, open } = await startConsole();

test('behind a proxy that ends TLS, the cookie is Secure and writes work', async () => {
  await api.item('PROXIED', {}, 3);
  const options =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=127.0.0.1';
  const pem = execFileSync('openssl', options.split(' '), { stdio: 'pipe' });
  const proxy = createServer({ key: pem, cert: pem }, (asked, reply) => {
    const { method, headers } = asked;
    asked.pipe(
      request(api.url + asked.url, { method, headers }, (answer) =>
        answer.pipe(reply.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    const baseURL = `https://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
    const page = await open(itemPage('PROXIED'), { key: null, baseURL, ignoreHTTPSErrors: true });
    await signIn(page);
    const form = await dialog(page, 'Write off');
    await field(form, 'Quantity').fill('1');
    await submit(form, 'Write off');
    expect(await api.stock('PROXIED')).toMatchObject({ onHand: 2 });
    expect(await page.context().cookies()).toMatchObject([
      { secure: true, httpOnly: true, sameSite: 'Strict' },
    ]);
  } finally {
    proxy.close().closeAllConnections();
  }
});

// Playwright drives only its own build of Firefox.
test('in Firefox, a delivery is scanned in, survives a reload and is saved', async () => {
  await api.item('SYRUP', { tracking: 'lot', gtin: '9506000134352' });
  await using browser = await launch({
    browser: 'firefox',
    executablePath: process.env.FIREFOX_PATH,
    timeout: 90_000,
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const errors: unknown[] = [];
  page.on('pageerror', (error) => errors.push(error));
  const says = (text: string) => page.waitForSelector(`::-p-text(${text})`);

  await page.goto(`${api.url}/receive`);
  await page.locator('input[name=key]').click();
  await page.evaluate(`document.activeElement.value = '${ADMIN_KEY}'`);
  await Promise.all([page.waitForNavigation(), page.keyboard.press('Enter')]);
  await says('Nothing scanned yet');
  await page.locator('h1 ::-p-text(Receive)').click();
  // The driver cannot keep a scanner's pace on a busy machine, so the page makes the keys itself.
  const code = '(01)09506000134352(17)310300(10)A/1';
  await page.evaluate(`for (const key of [...'${code}', 'Enter'])
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }))`);
  await says('lot A/1: 1');
  await page.locator('input[aria-label^=Barcode]').click();
  await page.evaluate(`document.execCommand('insertText', false, '${code}')`);
  await page.keyboard.press('Enter');
  await says('lot A/1: 2');
  await page.reload();
  await page.locator('::-p-text(Receive 2 units)').click();
  await says('Nothing scanned yet');
  expect((await api.stock('SYRUP')).lots).toMatchObject([{ lot: 'A/1', expiresOn: '2031-03-31', onHand: 2 }]);

  await page.goto(api.url + itemPage('SYRUP'));
  await says('Sellable');
  expect(errors).toEqual([]);
}, 180_000);

test('an address that was guessed gives a page, and the queue board asks no other host for anything', async () => {
  const page = await open('/queues', { key: null });
  await signIn(page, (await api.as('read')).key);
  await shows(page.getByRole('main'), 'needs the admin scope');
  for (const [path, text] of [
    ['/login', 'Overview'],
    ['/settings', 'Locations'],
    ['/stock/list', 'There is no such page'],
  ]) {
    await page.goto(path);
    await shows(page.getByRole('main'), text);
  }
  expect((await api.get('/stock/list')).body).toMatchObject({ code: 'not_found' });
  expect((await api.get('/v1/stock/list', { accept: 'text/html' })).body).toMatchObject({
    code: 'not_found',
  });
  await shows((await open('/queues')).locator('body'), 'sweeps');
});

describe('the examples in /docs', () => {
  test('are all well formed', async () => {
    const { paths } = await ok(api.get('/openapi.json'));
    const caller = await api.as('admin', 'examples');
    const faults = [];
    for (const [template, methods] of Object.entries<any>(paths)) {
      for (const [method, { parameters, requestBody }] of Object.entries<any>(methods)) {
        const given = (place: string) =>
          parameters.filter((it) => it.in === place && (it.required || it.example));
        const path = template.replace(
          /{(\w+)}/g,
          (_, name) =>
            given('path').find((it) => it.name === name).example ??
            (name === 'id' ? crypto.randomUUID() : ''),
        );
        const query = new URLSearchParams(given('query').map(({ name, example }) => [name, example]));
        const sent = Object.values<any>(requestBody?.content ?? {}).find((it) => it.example)?.example;
        const headers = typeof sent === 'string' ? { 'content-type': 'text/csv' } : {};
        const { status, body } = await caller.send(method.toUpperCase(), `${path}?${query}`, sent, headers);
        if (status === 400 || path.includes('//')) faults.push([method, template, body.detail]);
      }
    }
    expect(faults).toEqual([]);
  });

  test('run as they are, each time', async () => {
    await api.delete('/v1/items/MUG/lease?force=true');
    await api.item('MUG');
    const before = (await api.stock('MUG')).onHand;
    const page = await open('/docs#/stock/adjustStock');
    await button(page, 'Try it out').click();
    for (const times of [1, 2]) {
      await button(page, 'Execute').click();
      await eventually(async () => expect((await api.stock('MUG')).onHand).toBe(before + 10 * times));
    }
  });
});
