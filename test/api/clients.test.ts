import { ok } from '../support/api.js';
import { openShop, times, verdict, withKey } from './fixtures.js';

const { api } = await openShop();
const eventsOf = async (type: string) =>
  (await ok(api.get(`/v1/events?types=${type}&limit=1000`))).data.map((event) => event.data);

test('an edit changes the settings given, and says who changed what', async () => {
  await ok(api.put('/v1/locations/east', {}));
  await api.as('checkout', 'keyed');
  const open = { name: 'market', locations: null, maxHoldSeconds: null };
  const confined = { ...open, locations: ['east', 'main'] };
  const brief = { ...confined, maxHoldSeconds: 60 };

  expect(await ok(api.put('/v1/clients/market', { locations: ['main', 'east', 'main'] }))).toEqual(confined);
  expect(await ok(api.put('/v1/clients/market', { maxHoldSeconds: 60 }))).toEqual(brief);
  expect(await ok(api.put('/v1/clients/market', {}))).toEqual(brief);
  expect((await ok(api.get('/v1/clients'))).data).toEqual([
    { ...open, name: 'admin' },
    { ...open, name: 'keyed' },
    brief,
  ]);
  expect(await ok(api.put('/v1/clients/market', { locations: null, maxHoldSeconds: null }))).toEqual(open);
  expect(await eventsOf('client.changed')).toEqual(
    [
      [open, confined],
      [confined, brief],
      [brief, open],
    ].map(([before, after]) => ({ name: 'market', client: 'admin', before, after })),
  );
});

test.each([
  ['422 unknown_location', 'odd', { locations: ['main', 'nowhere'] }],
  ['400 invalid_request', 'odd', { locations: [] }],
  ['400 invalid_request', 'odd', { maxHoldSeconds: 0 }],
  ['400 invalid_request', 'system', {}],
])('refuses with %s an edit of %s to %j', async (expected, name, edit) => {
  expect(await verdict(api.put(`/v1/clients/${name}`, edit))).toBe(expected);
  expect((await ok(api.get('/v1/clients'))).data.map((it) => it.name)).not.toContain(name);
});

test('edits of items and locations are announced, unless they change nothing', async () => {
  const manager = await api.as('admin', 'manager');
  await api.item('MUG', { name: 'Mug' });
  await ok(api.put('/v1/locations/west', {}));
  for (let round = 0; round < 2; round++) {
    await manager.item('MUG', { safetyStock: 2 });
    await ok(manager.put('/v1/locations/west', { sellable: false }));
  }
  expect(await eventsOf('item.changed')).toMatchObject([
    { sku: 'MUG', client: 'manager', before: { name: 'Mug', safetyStock: 0 }, after: { safetyStock: 2 } },
  ]);
  expect((await eventsOf('location.changed')).filter((it) => it.code === 'west')).toMatchObject([
    { client: 'manager', before: { sellable: true }, after: { sellable: false } },
  ]);
});

test("ending a client's holds spares paid orders and other clients, and a late payment still works", async () => {
  const [leaked, other] = [await api.as('checkout', 'leaked'), await api.as('checkout', 'other')];
  await api.item('PEN', {}, 600);
  const [late] = await times(520, () => leaked.hold({ PEN: 1 }));
  await leaked.paid({ PEN: 3 });
  await other.hold({ PEN: 2 });
  const expire = () => ok(api.post('/v1/clients/leaked/expire-holds', undefined, withKey('once')));

  expect(await expire()).toEqual({ expired: 520 });
  expect(await api.stock('PEN')).toMatchObject({ held: 2, committed: 3 });
  expect(await eventsOf('reservation.expired')).toHaveLength(520);
  expect((await ok(api.get('/v1/movements?sku=PEN&limit=1'))).data).toMatchObject([
    { kind: 'expired', client: 'admin' },
  ]);
  expect(await ok(leaked.act(late, 'confirm'))).toMatchObject({ status: 'confirmed', late: true });

  const since = await leaked.hold({ PEN: 1 });
  expect(await expire()).toEqual({ expired: 520 });
  expect((await api.reservation(since)).status).toBe('held');
  expect(await verdict(api.post('/v1/clients/leakde/expire-holds'))).toBe('404 not_found');
});
