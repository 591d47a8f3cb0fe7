import { Api, linesOf, ok } from '../support/api.js';
import { startService } from '../support/service.js';
import { NO_ID, operationsOf, verdict } from './fixtures.js';

const { api, stop } = await startService();
afterAll(stop);

/** Who may call what. Written out, so that a route cannot grant itself more by a slip in its own declaration. */
const ALLOWED: Record<string, string[]> = {
  anyone: ['GET /healthz', 'GET /readyz'],
  'read checkout shop warehouse admin': ['GET /v1/reservations', 'GET /v1/reservations/{id}'],
  'checkout shop admin': [
    'POST /v1/reservations',
    'PUT /v1/reservations/{id}/lines',
    'POST /v1/reservations/{id}/extend',
    'POST /v1/reservations/{id}/confirm',
    'POST /v1/reservations/{id}/amend',
  ],
  'read warehouse admin': [
    'GET /metrics',
    'GET /v1/items/{sku}/lots/{lot}/trace',
    'GET /v1/items/{sku}/batches/{batch}',
    'GET /v1/items/{sku}/batches/{batch}/trace',
    'GET /v1/lots',
    'GET /v1/movements',
    'GET /v1/audit',
    'GET /v1/exports/items.csv',
    'GET /v1/exports/stock.csv',
    'GET /v1/exports/movements.csv',
    'GET /v1/exports/summary.csv',
    'GET /v1/movements/summary',
    'GET /v1/exports/trace.csv',
    'GET /v1/imports',
    'GET /v1/imports/{id}',
    'GET /v1/imports/{id}/remarks',
    'GET /v1/imports/{id}/rejected.csv',
    'GET /v1/overview',
    'GET /v1/item-names',
    'POST /v1/session',
    'DELETE /v1/session',
  ],
  'warehouse admin': [
    'POST /v1/imports',
    'POST /v1/incoming',
    'PATCH /v1/incoming/{id}',
    'POST /v1/incoming/{id}/cancel',
    'POST /v1/incoming/{id}/receive',
    'PATCH /v1/items/{sku}/lots/{lot}',
    'PATCH /v1/items/{sku}/batches/{batch}',
    'PUT /v1/items/{sku}/lots/{lot}',
    'POST /v1/items/{sku}/lots/{lot}/rename',
    'PUT /v1/items/{sku}/lease',
    'DELETE /v1/items/{sku}/lease',
  ],
  'read checkout till shop warehouse admin': [
    'GET /v1/availability',
    'GET /v1/availability/changes',
    'POST /v1/availability',
  ],
  'read till shop warehouse admin': ['GET /v1/scan'],
  'read shop warehouse admin': [
    'GET /v1/locations',
    'GET /v1/items',
    'GET /v1/items/{sku}',
    'GET /v1/items/{sku}/stock',
    'GET /v1/stock',
    'GET /v1/incoming',
    'GET /v1/incoming/{id}',
    'GET /v1/events',
    'GET /v1/session',
  ],
  'shop warehouse admin': [
    'POST /v1/reservations/{id}/fulfill',
    'POST /v1/reservations/{id}/unfulfill',
    'POST /v1/stock/adjustments',
    'POST /v1/stock/transfers',
  ],
  'shop admin': [
    'PUT /v1/locations/{code}',
    'PUT /v1/items/{sku}',
    'POST /v1/items',
    'POST /v1/items/{sku}/rename',
  ],
  'checkout shop warehouse admin': ['POST /v1/reservations/{id}/release'],
  'till shop warehouse admin': ['POST /v1/reservations/{id}/returns'],
  'till admin': ['POST /v1/sales'],
  admin: [
    'GET /v1/clients',
    'PUT /v1/clients/{name}',
    'POST /v1/clients/{name}/expire-holds',
    'GET /v1/keys',
    'POST /v1/keys',
    'DELETE /v1/keys/{id}',
    'GET /v1/webhooks',
    'POST /v1/webhooks',
    'GET /v1/webhooks/{id}',
    'PATCH /v1/webhooks/{id}',
    'DELETE /v1/webhooks/{id}',
    'POST /v1/webhooks/{id}/rotate-secret',
    'GET /v1/webhooks/{id}/deliveries',
    'POST /v1/webhooks/{id}/deliveries/retry',
    'POST /v1/webhooks/{id}/deliveries/discard',
    'POST /v1/deliveries/{id}/retry',
  ],
};

test('every route admits the scopes that it should and no others', async () => {
  const scopes = ['read', 'checkout', 'till', 'shop', 'warehouse', 'admin'];
  const callers = await Promise.all(scopes.map((scope) => api.as(scope)));
  const found: Record<string, string> = {};
  for (const { method, path } of operationsOf(await ok(api.get('/openapi.json')))) {
    const call = (caller: Api) => verdict(caller.send(method, path.replace(/{\w+}/g, NO_ID)));
    const [none, wrong, ...answers] = await Promise.all(
      [new Api(api.url, null), new Api(api.url, 'sh_wrong'), ...callers].map(call),
    );
    expect([path, wrong]).toEqual([path, none]);
    const admitted = scopes.filter((_, at) => !/^40[13]/.test(answers[at])).join(' ');
    found[`${method} ${path}`] = none === '401 unauthorized' ? admitted : 'anyone';
  }
  expect(found).toEqual(
    Object.fromEntries(
      Object.entries(ALLOWED).flatMap(([who, routes]) => routes.map((route) => [route, who])),
    ),
  );
});

test("a checkout key reaches only its own client's reservations", async () => {
  const [shop, rotated, rival] = await Promise.all(
    ['shop', 'shop', 'rival'].map((client) => api.as('checkout', client)),
  );
  await api.item('A', {}, 5);
  const hold = await shop.hold({ A: 1 });
  const path = `/v1/reservations/${hold.id}`;
  for (const attempt of [
    rival.get(path),
    rival.put(`${path}/lines`, { lines: linesOf({ A: 2 }) }),
    rival.act(hold, 'extend', { ttlSeconds: 1 }),
    rival.act(hold, 'confirm'),
    rival.act(hold, 'release'),
    rival.act(hold, 'amend'),
  ])
    expect(await verdict(attempt)).toBe('404 not_found');
  expect((await ok(rival.get('/v1/reservations?sku=A'))).data).toEqual([]);
  expect((await ok(rotated.get('/v1/reservations'))).data).toEqual([hold]);
});

test('a shop key makes and names locations, and cannot close one', async () => {
  const shop = await api.as('shop');
  const put = (edit: object) => verdict(shop.put('/v1/locations/depot', edit));
  expect(await put({ name: 'Depot', priority: 5 })).toBe('201');
  expect(await put({ name: 'Main depot', priority: 5 })).toBe('200');
  expect(await put({ sellable: false })).toBe('403 forbidden');
});

test('the description and its page are open, and an unknown route is a problem like any other', async () => {
  const stranger = new Api(api.url, null);
  expect((await stranger.get('/docs')).body).toContain('swagger-ui');
  const { headers, body } = await stranger.get('/v1/nothing');
  expect([headers.get('content-type'), body]).toMatchObject([
    expect.stringMatching(/^application\/problem\+json/),
    { status: 404, code: 'not_found' },
  ]);
});
