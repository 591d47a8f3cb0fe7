import { ok } from '../support/api.js';
import { startService } from '../support/service.js';

const { api, stop } = await startService();
afterAll(stop);

test('the levels of many items come by location, with lots added up and kits worked out', async () => {
  await ok(api.put('/v1/locations/north', {}));
  await api.item('PEN', { safetyStock: 1, backorderLimit: 4 }, 7);
  await api.item('AMOX', { tracking: 'lot' });
  await api.item('PAIR', { components: [{ sku: 'PEN', quantity: 2 }] });
  await api.receive(
    { sku: 'AMOX', lot: 'A', expiresOn: '2099-01-01', delta: 3, location: 'north' },
    { sku: 'AMOX', lot: 'B', expiresOn: '2098-01-01', delta: 2, location: 'north' },
  );
  await api.hold({ PEN: 2 });
  await api.paid({ AMOX: 1 });

  const at = (location, onHand = 0, allocated = 0, available = 0) => ({
    location,
    onHand,
    allocated,
    available,
  });
  const { data } = await ok(
    api.get('/v1/stock?sku=PEN&sku=NONE&sku=AMOX&sku=PAIR&location=main&location=north'),
  );
  expect(data).toEqual([
    {
      sku: 'PEN',
      tracking: 'none',
      kit: false,
      available: 4,
      backorderable: 4,
      locations: [at('main', 7, 2, 4), at('north')],
    },
    {
      sku: 'AMOX',
      tracking: 'lot',
      kit: false,
      available: 4,
      backorderable: 0,
      locations: [at('main'), at('north', 5, 1, 4)],
    },
    {
      sku: 'PAIR',
      tracking: 'none',
      kit: true,
      available: 2,
      backorderable: 2,
      locations: [at('main', 3, 1, 2), at('north')],
    },
  ]);
});

test('a confined client reads no levels elsewhere', async () => {
  const shop = await api.as('shop', 'confined');
  await ok(api.put('/v1/clients/confined', { locations: ['main'] }));
  expect((await shop.get('/v1/stock?sku=PEN&location=quarantine')).status).toBe(403);
});
