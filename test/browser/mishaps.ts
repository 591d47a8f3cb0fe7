import type { Page } from 'playwright-core';
import { ADMIN_KEY } from '../support/api.js';

/** Types codes as a scanner does: a key every 5 ms, FNC1 as Ctrl+], and Enter after each. */
export async function scan(page: Page, ...codes: string[]) {
  const device = await page.context().newCDPSession(page);
  for (const code of codes) {
    const keys = [...code].map((key) =>
      key === '\x1d' ? { key: ']', code: 'BracketRight', modifiers: 2 } : { key, text: key },
    );
    const start = Date.now() - 5 * keys.length;
    // Sent together, with their own times, so that a busy machine does not slow the scanner.
    await Promise.all(
      [...keys, { key: 'Enter', text: '\r', windowsVirtualKeyCode: 13 }].flatMap((key, at) =>
        (['keyDown', 'keyUp'] as const).map((type) =>
          device.send('Input.dispatchKeyEvent', { ...key, type, timestamp: (start + 5 * at) / 1000 }),
        ),
      ),
    );
  }
  await device.detach();
}

/** Until `page.unrouteAll()`, writes reach the service, and a proxy's error comes back in place of their answers. */
export const loseAnswers = (page: Page) =>
  page.route(
    ({ pathname, searchParams }) =>
      pathname.startsWith('/v1/') && !pathname.endsWith('/lease') && !searchParams.has('dryRun'),
    async (route) => {
      if (route.request().method() === 'GET') return route.continue();
      await route.fetch({ headers: { ...route.request().headers(), 'sec-fetch-site': 'same-origin' } });
      await route.fulfill({ status: 500, body: 'Proxy error' });
    },
  );

export async function signIn(page: Page, key = ADMIN_KEY) {
  const field = page.getByLabel('API key', { exact: true });
  await field.fill(key);
  await field.press('Enter');
}
