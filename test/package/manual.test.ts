import { mkdtempDisposableSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ADMIN_KEY, ok } from '../support/api.js';
import { startService } from '../support/service.js';
import { root, run } from './shell.js';

const textOf = (page: string) => readFileSync(join(root, 'docs', page), 'utf8');
const blocksOf = (page: string) =>
  [...textOf(page).matchAll(/^```sh\n(.*?)^```/gms)]
    .map(([, code]) => code)
    .filter((code) => /\bapi [A-Z(]|^api\(|^load /m.test(code));
const [API_FUNCTION] = blocksOf('api.md');

/** Runs a page's examples in order on an empty service, and fails at the first refusal. */
async function follow(page: string, check: (api) => Promise<void> = async () => {}) {
  const { api, stop } = await startService({ role: 'all' });
  using folder = mkdtempDisposableSync(join(tmpdir(), 'stockhold-manual-'));
  try {
    const setUp = [
      `set -euo pipefail`,
      `URL=${api.url} KEY=${ADMIN_KEY}`,
      'curl() { command curl --fail-with-body "$@"; }',
    ];
    await run(folder.path, 'bash', '-c', [...setUp, API_FUNCTION, ...blocksOf(page)].join('\n'));
    expect(await api.audit()).toMatchObject({ ok: true });
    await check(api);
  } finally {
    await stop();
  }
}

const pages = readdirSync(join(root, 'docs')).filter((page) => page.endsWith('.md'));

test.each(pages.filter((page) => page !== 'go-live.md' && blocksOf(page).length > 0))(
  'the examples in %s run',
  (page) => follow(page),
);

test('the go-live page leaves the opening stock, with the oversold order short', () =>
  follow('go-live.md', async (api) => {
    expect(await api.stock('KETTLE')).toMatchObject({ onHand: 3, committed: 3, shortfall: 1 });
    expect(await api.stock('IBU-200')).toMatchObject({ available: 40 });
    expect((await ok(api.get('/v1/reservations?short=true&client=web-shop'))).data).toMatchObject([
      { reference: '1002' },
    ]);
  }));

test('every link in the manual leads to a page and heading that exist', () => {
  const anchorsOf = (page: string) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = pages.flatMap((page) =>
    [...textOf(page).matchAll(/\]\(([\w-]+\.md)?(?:#([\w-]+))?\)/g)]
      .filter(
        ([, target = page, anchor]) =>
          !pages.includes(target) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(([link]) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});
