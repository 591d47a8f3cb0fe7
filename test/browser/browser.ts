import { readFile } from 'node:fs/promises';
import type { BrowserContext, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { launchChromium } from '../../bench/chromium.js';
import { ADMIN_KEY } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService } from '../support/service.js';

/** Goes into every name that a test gives. If a page took it for HTML, the image would show. */
export const MARKUP = `<img src=x onerror="alert(1)"><b>&amp;</b>`;

export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

/**
 * The built service and a browser, for one test file. Every test fails if a page broke its content security
 * policy, threw, asked another origin for anything, or turned a user's text into an element.
 */
export async function startConsole() {
  const db = await TestDatabase.create();
  const [service, browser] = await Promise.all([
    spawnService({ DATABASE_URL: db.url, STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1' }),
    launchChromium(),
  ]);
  const { api } = service;
  const faults: string[] = [];
  const contexts: BrowserContext[] = [];
  afterEach(async () => {
    await Promise.all(contexts.splice(0).map((context) => context.close()));
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(() => Promise.all([browser.close(), service.stop()]));

  /** A page in a browser of its own, signed in with `key` unless that is null. */
  async function open(
    path: string,
    { key = ADMIN_KEY, ...options }: BrowserContextOptions & { key?: string | null } = {},
  ) {
    const context = await browser.newContext({
      baseURL: api.url,
      locale: 'en-GB',
      reducedMotion: 'reduce',
      ...options,
    });
    contexts.push(context);
    context.setDefaultTimeout(25_000);
    if (key) await context.request.post('/v1/session', { headers: { authorization: `Bearer ${key}` } });
    const page = await context.newPage();
    await page.exposeFunction('reportFault', (fault: string) => faults.push(fault));
    await page.addInitScript(`
      addEventListener('securitypolicyviolation', (it) => reportFault('CSP: ' + it.effectiveDirective));
      new MutationObserver(() => document.querySelector('img[src=x]') && reportFault('markup became HTML'))
        .observe(document, { subtree: true, childList: true });`);
    page.on('pageerror', (error) => faults.push(String(error)));
    const own = options.baseURL ?? api.url;
    page.on('request', (request) => new URL(request.url()).origin !== own && faults.push(request.url()));
    await page.goto(path);
    return page;
  }
  return { api, db, open, faults };
}

type Scope = Page | Locator;

export const button = (scope: Scope, name: string | RegExp) =>
  scope.getByRole('button', { name, exact: true });
export const field = (scope: Scope, name: string) => scope.getByRole('textbox', { name, exact: true });
export const card = (page: Page, title: string) =>
  page.locator('section', { has: page.getByRole('heading', { name: title, exact: true }) });
export const row = (scope: Scope, text: string) => scope.locator('tbody tr', { hasText: text });

/** Presses a button and returns the dialog that it opens. */
export async function dialog(page: Page, name: string, within: Scope = page) {
  await button(within, name).click();
  return page.getByRole('dialog');
}

/** Submits a dialog with a double click, as all the tests do, and waits for it to close. */
export async function submit(form: Locator, name: string | RegExp) {
  await button(form, name).dblclick();
  await form.waitFor({ state: 'detached' });
}

const tidy = (text: string) => text.replace(/\s+/g, ' ').trim();

export const shows = (where: Locator, text: string | RegExp) =>
  eventually(async () => expect(tidy((await where.allInnerTexts()).join(' '))).toMatch(text), 25_000);

/** Waits until the table has just these rows, each as its cells' text. */
export const showsRows = (scope: Scope, rows: (string | RegExp)[]) =>
  eventually(
    async () =>
      expect((await scope.locator('tbody tr').allInnerTexts()).map(tidy)).toEqual(
        rows.map((it) => (it instanceof RegExp ? expect.stringMatching(it) : expect.stringContaining(it))),
      ),
    25_000,
  );

export const figure = (page: Page, label: string) => page.getByRole('group', { name: label, exact: true });

export async function download(page: Page, name: string) {
  const [file] = await Promise.all([page.waitForEvent('download'), button(page, name).click()]);
  return readFile(await file.path(), 'utf8');
}

export const itemPage = (sku: string) => `/items/view?${new URLSearchParams({ sku })}`;
