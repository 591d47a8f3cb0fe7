import { ADMIN_KEY, Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';

let service: Service;
let other: Service;

beforeAll(async () => {
  service = await startService();
  other = await startService({}, service.db);
});
afterAll(() => Promise.all([service.stop(), other.stop()]));

async function signIn(api = service.api, headers = {}) {
  const setCookie = (await api.post('/v1/session', undefined, headers)).headers.get('set-cookie');
  return { setCookie, cookie: setCookie.split(';')[0] };
}

const browser = ({ api } = service) => new Api(api.url, null);
const statusAt = async (where: Service, cookie: string) =>
  (await browser(where).get('/v1/session', { cookie })).status;
const OWN_PAGE = { 'sec-fetch-site': 'same-origin' };

test('the cookie is hidden from scripts and other sites, and neither it nor the table holds a secret', async () => {
  const { setCookie, cookie } = await signIn();
  expect(setCookie).toMatch(/; HttpOnly/);
  expect(setCookie).toMatch(/; SameSite=Strict/);
  expect(setCookie).not.toMatch(/; Secure/);
  expect(setCookie).not.toContain(ADMIN_KEY);
  const stored = JSON.stringify(await service.db.query('SELECT * FROM stockhold.sessions'));
  expect(stored).not.toContain(cookie.split('=')[1]);
  expect((await signIn(service.api, { origin: 'https://stock.example' })).setCookie).toMatch(/; Secure/);
});

test("a session has its key's client and scope, in every process", async () => {
  const { cookie } = await signIn(await service.api.as('read', 'auditor'));
  expect(await ok(browser(other).get('/v1/session', { cookie }))).toMatchObject({
    client: 'auditor',
    scope: 'read',
  });
  expect((await browser().put('/v1/items/A', {}, { cookie, ...OWN_PAGE })).body.code).toBe('forbidden');
});

test('only a key that may read signs in, and a session cannot renew itself', async () => {
  const { cookie } = await signIn();
  const attempts = await Promise.all([
    new Api(service.api.url, 'wrong').post('/v1/session'),
    (await service.api.as('checkout')).post('/v1/session'),
    browser().post('/v1/session', undefined, { cookie, ...OWN_PAGE }),
  ]);
  expect(attempts.map(({ status, headers }) => [status, headers.get('set-cookie')])).toEqual([
    [401, null],
    [403, null],
    [401, null],
  ]);
});

test('a made-up cookie, or a good one beside a bad key, is refused', async () => {
  const { cookie } = await signIn();
  expect(await statusAt(service, `${cookie}x`)).toBe(401);
  expect(await statusAt(service, `${cookie.split('=')[0]}=%00%`)).toBe(401);
  expect((await new Api(service.api.url, 'wrong').get('/v1/session', { cookie })).status).toBe(401);
});

test("a write by cookie must come from the console's own origin", async () => {
  const { cookie } = await signIn();
  const write = async (headers) =>
    (await browser().put('/v1/locations/main', {}, { cookie, ...headers })).status;
  expect(await write(OWN_PAGE)).toBe(200);
  expect(await write({ origin: service.api.url })).toBe(200);
  for (const headers of [
    {},
    { 'sec-fetch-site': 'cross-site' },
    { 'sec-fetch-site': 'same-site', origin: service.api.url },
    { origin: other.api.url },
    { origin: 'null' },
  ]) {
    expect([headers, await write(headers)]).toEqual([headers, 403]);
  }
});

test('signing out ends that session everywhere, and no other', async () => {
  const [{ cookie }, kept] = [await signIn(), await signIn()];
  const { status, headers } = await browser().delete('/v1/session', { cookie, ...OWN_PAGE });
  expect([status, headers.get('set-cookie')]).toEqual([204, expect.stringContaining('Max-Age=0')]);
  expect([await statusAt(other, cookie), await statusAt(other, kept.cookie)]).toEqual([401, 200]);
});

test('revoking a key ends its sessions at once', async () => {
  const key = await ok(service.api.post('/v1/keys', { client: 'leaver', scope: 'admin' }));
  const { cookie } = await signIn(new Api(service.api.url, key.secret));
  expect(await statusAt(other, cookie)).toBe(200);
  await ok(service.api.delete(`/v1/keys/${key.id}`));
  expect(await statusAt(other, cookie)).toBe(401);
});

test.each([['x'.repeat(32)], [undefined]])(
  'changing the admin key to %s ends only its sessions',
  async (adminKey) => {
    const [admin, clerk] = [await signIn(), await signIn(await service.api.as('warehouse'))];
    const changed = await startService({ adminKey }, service.db);
    try {
      expect([await statusAt(changed, admin.cookie), await statusAt(changed, clerk.cookie)]).toEqual([
        401, 200,
      ]);
    } finally {
      await changed.stop();
    }
  },
);

test('a session ends after 12 hours, and its row goes at a later sign-in', async () => {
  const { cookie } = await signIn();
  await service.db.advance(11.9 * 3600);
  expect(await statusAt(service, cookie)).toBe(200);
  await service.db.advance(0.2 * 3600);
  expect(await statusAt(service, cookie)).toBe(401);
  await signIn();
  expect(await service.db.query('SELECT FROM stockhold.sessions')).toHaveLength(1);
});

test('a page that shows another name than the cookie has is refused', async () => {
  const { cookie } = await signIn(await service.api.as('read', 'Zoë'));
  const showing = async (name: string) =>
    (await browser().get('/v1/items', { cookie, 'session-client': encodeURIComponent(name) })).status;
  expect([await showing('Zoë'), await showing('Ann')]).toEqual([200, 401]);
});

test('keys are listed by client, and the last admin key cannot be revoked, even by two at once', async () => {
  const own = await startService();
  const keys = [];
  for (const client of ['c', 'B', 'a'])
    keys.push(await ok(own.api.post('/v1/keys', { client, scope: 'admin' })));
  const first = await ok(own.api.get('/v1/keys?limit=2'));
  const second = await ok(own.api.get(`/v1/keys?cursor=${first.nextCursor}`));
  expect([...first.data, ...second.data].map(({ client }) => client)).toEqual(['a', 'B', 'c']);

  const bare = await startService({ adminKey: undefined }, own.db);
  try {
    const answers = await Promise.all(
      keys.map(({ id, secret }) => new Api(bare.api.url, secret).delete(`/v1/keys/${id}`)),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([204, 204, 409]);
  } finally {
    await Promise.all([own.stop(), bare.stop()]);
  }
});
