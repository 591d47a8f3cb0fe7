import { linesOf, ok } from '../support/api.js';
import { DAY, openShop, times, verdict, withKey } from './fixtures.js';

const { api, db, lots } = await openShop();
const reserve = (sku: string, key: string, by = api, quantity = 1) =>
  by.post('/v1/reservations', { lines: [{ sku, quantity }] }, withKey(key));

const lines = linesOf({ A: 1 });
const held = async (action: string) => `reservations/${(await api.hold({ A: 3 })).id}/${action}`;
const paid = async (action: string) => `reservations/${(await api.paid({ A: 3 })).id}/${action}`;
async function shipped() {
  const { id } = await ok(api.act(await api.paid({ A: 3 }), 'fulfill'));
  return `reservations/${id}/returns`;
}

beforeAll(async () => {
  await api.item('A', {}, 1000);
  await lots('LOT', [['L', null, 1]]);
});

describe.each<[string, boolean, string, () => string | Promise<string>, object?]>([
  ['reserve', true, 'POST', () => 'reservations', { lines }],
  ['a change of cart', false, 'PUT', () => held('lines'), { lines }],
  ['extend', false, 'POST', () => held('extend'), { ttlSeconds: 60 }],
  ['confirm', false, 'POST', () => held('confirm'), undefined],
  ['a whole release', false, 'POST', () => held('release'), undefined],
  ['a release of lines', true, 'POST', () => held('release'), { lines }],
  ['a whole fulfil', false, 'POST', () => paid('fulfill'), undefined],
  ['a fulfil of lines', true, 'POST', () => paid('fulfill'), { lines }],
  ['a return', true, 'POST', shipped, { lines }],
  [
    'an adjustment',
    true,
    'POST',
    () => 'stock/adjustments',
    { reason: 'found', lines: [{ sku: 'A', delta: 1 }] },
  ],
  ['a transfer', true, 'POST', () => 'stock/transfers', { from: 'main', to: 'quarantine', lines }],
  ['a generated item', true, 'POST', () => 'items', {}],
  ['a new item', false, 'PUT', () => 'items/NEW', {}],
  ['a new location', false, 'PUT', () => 'locations/new', {}],
  ['a recall', false, 'PATCH', () => 'items/LOT/lots/L', { status: 'recalled' }],
  ['the end of a lease', false, 'DELETE', () => 'items/LOT/lease', undefined],
])('%s', (name, required, method, pathOf, body) => {
  test('acts once for twins and for a later retry, all of which get one answer', async () => {
    const path = `/v1/${await pathOf()}`;
    const send = () => api.send(method, path, body, withKey(name));
    const twins = await times(4, send);
    const events = await db.events();
    const answers = [...twins, await send()];
    expect(answers[0].status).toBeLessThan(300);
    for (const answer of answers)
      expect([answer.status, answer.body]).toEqual([answers[0].status, answers[0].body]);
    expect(answers.filter((it) => it.headers.get('idempotent-replayed') === 'true')).toHaveLength(4);
    expect(await db.events()).toEqual(events);
  });

  test(required ? 'needs a key' : 'needs no key', async () => {
    const answer = await verdict(api.send(method, `/v1/${await pathOf()}`, body, withKey(undefined)));
    expect(answer).toMatch(required ? '400 idempotency_key_required' : /^20/);
  });
});

test('key order, white space and quotes round the key make no difference', async () => {
  const first = await ok(reserve('A', 'spelling'));
  const respelt = ' { "lines" : [ {"quantity":1.0, "sku":"\\u0041"} ] }';
  expect(await ok(api.post('/v1/reservations', respelt, withKey('"spelling"')))).toEqual(first);
});

test('a key cannot be used for another body, reservation or route', async () => {
  await ok(reserve('A', 'used'));
  await ok(api.post(`/v1/${await held('confirm')}`, {}, withKey('confirmed')));
  for (const reuse of [
    reserve('A', 'used', api, 2),
    api.put('/v1/locations/other', {}, withKey('used')),
    api.post(`/v1/${await held('confirm')}`, {}, withKey('confirmed')),
  ])
    expect(await verdict(reuse)).toBe('422 idempotency_key_reused');
});

test('a key may have 255 characters', async () => {
  expect(await verdict(reserve('A', 'k'.repeat(255)))).toBe('201');
  expect(await verdict(reserve('A', 'k'.repeat(256)))).toBe('400 invalid_request');
});

test('a refusal is forgotten, so its key works once the cause has gone', async () => {
  await api.item('NONE');
  expect(await verdict(reserve('NONE', 'again'))).toBe('409 insufficient_stock');
  await api.receive({ sku: 'NONE', delta: 1 });
  expect(await verdict(reserve('NONE', 'again'))).toBe('201');
});

test("keys belong to a client, whose API keys share them within each one's scope", async () => {
  const [shop, rotated, reader, other] = await Promise.all([
    api.as('checkout', 'shop'),
    api.as('checkout', 'shop'),
    api.as('read', 'shop'),
    api.as('checkout', 'other'),
  ]);
  const { id } = await ok(reserve('A', 'shared', shop));
  expect((await ok(reserve('A', 'shared', rotated))).id).toBe(id);
  expect((await ok(reserve('A', 'shared', other))).id).not.toBe(id);
  expect(await verdict(reserve('A', 'shared', reader))).toBe('403 forbidden');
});

test("a new API key's secret is neither stored nor replayed", async () => {
  const create = () => ok(api.post('/v1/keys', { client: 'x', scope: 'read' }, withKey('secret')));
  const first = await create();
  expect(await create()).toEqual({ ...first, secret: null });
  const stored = await db.query(
    'SELECT i::text FROM stockhold.idempotency i UNION ALL SELECT k::text FROM stockhold.api_keys k',
  );
  expect(JSON.stringify(stored)).not.toContain(first.secret);
});

test('a receipt by barcode is replayed after its GTIN has been taken away', async () => {
  await api.item('SCAN', { gtin: '4006381333931' });
  const body = { reason: 'received', lines: [{ barcode: '4006381333931', delta: 1 }] };
  const first = await ok(api.post('/v1/stock/adjustments', body, withKey('scan')));
  await api.item('SCAN', { gtin: null });
  expect(await ok(api.post('/v1/stock/adjustments', body, withKey('scan')))).toEqual(first);
});

test('a replay gives the first answer a week later, though the hold has expired', async () => {
  const first = await ok(reserve('A', 'week'));
  await db.advance(7 * DAY - 60);
  expect(await ok(reserve('A', 'week'))).toEqual(first);
});
