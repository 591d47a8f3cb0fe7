import { createClient } from '../../packages/client/src/index.js';
import { ADMIN_KEY, ok } from '../support/api.js';
import { openShop, times, verdict, withKey } from './fixtures.js';

const { api, lots, db } = await openShop();

const eventCount = async () => (await db.events()).length;

/** Previews a change, sees that nothing happened, makes it, and holds the preview against the events. */
async function foretold(method: string, path: string, body: object) {
  const before = await eventCount();
  const dry = await api.send(method, `${path}?dryRun=true`, body, withKey(undefined));
  expect([dry.status, await eventCount()]).toEqual([200, before]);
  const { preview, id: _, ...answer } = dry.body;
  expect(await ok(api.send(method, path, body))).toMatchObject(answer);

  const told = (await db.events())
    .slice(before)
    .filter(({ type }) => /^reservation/.test(type))
    .flatMap(({ type, data }) => data.lines.map((it) => `${data.id} ${it.sku} ${type} ${it.quantity}`));
  const types = { moved: 'reallocated', short: 'short', covered: 'covered' };
  const listed = preview.orders.flatMap(({ id, lines }) =>
    lines.flatMap((it) =>
      Object.entries(types).flatMap(([key, type]) =>
        it[key] ? `${id} ${it.sku} reservation.${type} ${it[key]}` : [],
      ),
    ),
  );
  expect(listed.sort()).toEqual(told.sort());
  return preview;
}

test('a recall names the orders that would go short first, and a reinstatement those that would be covered', async () => {
  await lots('AMOX', [
    ['A', '2032-01-01', 5],
    ['B', '2033-01-01', 2],
  ]);
  await api.paid({ AMOX: 2 }, { reference: 'paid' });
  await api.hold({ AMOX: 2 }, { reference: 'unpaid' });
  await api.hold({ AMOX: 1 }, { reference: 'overdue', ttlSeconds: 1 });
  await db.setClock('2031-01-15T12:00:05Z');

  expect(await foretold('PATCH', '/v1/items/AMOX/lots/A', { status: 'recalled' })).toMatchObject({
    moved: 1,
    short: 1,
    complete: true,
    orders: [{ reference: 'unpaid', status: 'held' }, { reference: 'paid' }],
  });
  const undone = { status: 'active', note: 'Wrong lot' };
  expect(await foretold('PATCH', '/v1/items/AMOX/lots/A', undone)).toMatchObject({ short: 0, covered: 1 });
  expect((await foretold('POST', '/v1/items/AMOX/lots/B/rename', { to: 'C' })).orders).toEqual([]);
});

test('closing, opening and moving a location to another day', async () => {
  await ok(api.put('/v1/locations/north', { priority: -1 }));
  await lots('IBU', [
    ['A', '2031-01-15', 2, 'north'],
    ['B', '2033-01-01', 1, 'north'],
    ['C', '2033-01-01', 1],
  ]);
  await api.item('MUG', {}, 5);
  await api.receive({ sku: 'MUG', location: 'north', delta: 2 });
  for (let n = 0; n < 2; n++) await api.paid({ IBU: 1, MUG: 1 });
  await api.hold({ IBU: 1 });
  const edit = (body: object) => foretold('PUT', '/v1/locations/north', body);

  expect(await edit({ sellable: false })).toMatchObject({ moved: 2, short: 2, covered: 0 });
  expect(await edit({ sellable: true, onlyWhenNamed: true })).toMatchObject({ covered: 0 });
  expect(await edit({ onlyWhenNamed: false })).toMatchObject({ covered: 2 });
  expect(await edit({ timeZone: 'Pacific/Kiritimati' })).toMatchObject({ moved: 1, short: 1 });
  expect(await edit({ name: 'North' })).toMatchObject({ orders: [], complete: true });
});

test('a write-off and a transfer', async () => {
  await api.item('CUP', {}, 3);
  await times(3, () => api.paid({ CUP: 1 }));
  const lines = [{ sku: 'CUP', quantity: 1 }];
  const lost = { reason: 'lost', lines: [{ sku: 'CUP', delta: -1 }] };

  expect(await foretold('POST', '/v1/stock/adjustments', lost)).toMatchObject({ short: 1 });
  const transfer = { from: 'main', to: 'north', lines, moveOrders: true };
  expect(await foretold('POST', '/v1/stock/transfers', transfer)).toMatchObject({ moved: 1 });
});

test('a dry run is refused as the change would be, uses up no key, and makes no location', async () => {
  const dry = (path: string, body: object) => api.put(`/v1/locations/${path}`, body, withKey('k'));

  expect(await verdict(dry('quarantine?dryRun=true', { sellable: true }))).toBe('400 invalid_request');
  expect(await verdict(dry('south?dryrun=true', {}))).toBe('400 invalid_request');
  expect(await verdict(dry('south?dryRun=true', {}))).toBe('200');
  expect(await verdict(dry('south?dryRun=false', {}))).toBe('201');
});

test('carts beside a dry run do not see what it supposes', async () => {
  await api.item('BUSY', {}, 1_000);
  const answers = await times(40, (n) =>
    n % 2
      ? api.get('/v1/availability?sku=BUSY')
      : api.put('/v1/locations/main?dryRun=true', { sellable: false }),
  );
  expect(new Set(answers.filter((_, n) => n % 2).map((it) => it.body.data[0].available))).toEqual(
    new Set([1_000]),
  );
});

test('it counts more orders than it lists, and the client asks for it with an option', async () => {
  await lots('MANY', [['A', null, 150]]);
  await times(150, () => api.hold({ MANY: 1 }));
  const client = createClient({ url: api.url, key: ADMIN_KEY });
  const { preview } = (await client.editLot('MANY', 'A', { status: 'recalled' }, { dryRun: true })).data;

  expect([preview.short, preview.orders.length]).toEqual([150, 100]);
  expect((await client.putItem('NEVER', {}, { dryRun: true })).refusal.code).toBe('invalid_request');
});
