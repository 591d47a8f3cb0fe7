import { ok } from '../support/api.js';
import { startService } from '../support/service.js';

const { api, db, stop } = await startService();
afterAll(stop);

const listed = async (path: string, name: string) =>
  (await ok(api.get(`/v1/${path}`))).data.map((it) => it[name]);
const counts = async () => (await ok(api.get('/v1/overview'))).counts;

test("a lot is short-dated by its item's shelf life and its location's day, in the list and the count alike", async () => {
  await db.setClock('2031-03-01T20:00:00Z');
  await ok(api.put('/v1/locations/main', { timeZone: 'UTC' }));
  await ok(api.put('/v1/locations/auckland', { timeZone: 'Pacific/Auckland' }));
  await api.item('STRICT', { tracking: 'lot', minShelfLifeDays: 90 });
  await api.item('PLAIN', { tracking: 'lot' });
  await api.receive(
    ...[
      ['PLAIN', 'TODAY', '2031-03-01', 'main'],
      ['PLAIN', 'GONE-THERE', '2031-03-01', 'auckland'],
      ['PLAIN', 'DAY-31', '2031-04-01', 'main'],
      ['PLAIN', 'DAY-30-THERE', '2031-04-01', 'auckland'],
      ['STRICT', 'DAY-60', '2031-04-30', 'main'],
      ['STRICT', 'DAY-120', '2031-06-29', 'main'],
      ['STRICT', 'DAY-121', '2031-06-30', 'main'],
    ].map(([sku, lot, expiresOn, location]) => ({ sku, lot, expiresOn, location, delta: 1 })),
  );
  const path = 'lots?shortDated=true';
  expect(await listed(path, 'lot')).toEqual(['GONE-THERE', 'TODAY', 'DAY-30-THERE', 'DAY-60', 'DAY-120']);
  expect(await listed(path, 'daysLeft')).toEqual([-1, 0, 30, 60, 120]);
  expect(await counts()).toMatchObject({ shortDatedLots: 5 });
});

test('an item is listed and counted while units of it wait in quarantine', async () => {
  await api.item('BACK');
  await api.receive({ sku: 'BACK', location: 'quarantine', delta: 1 });
  expect([await listed('items?attention=quarantine', 'sku'), (await counts()).quarantineItems]).toEqual([
    ['BACK'],
    1,
  ]);
  await ok(api.adjust('damaged', { sku: 'BACK', location: 'quarantine', delta: -1 }));
  expect([await listed('items?attention=quarantine', 'sku'), (await counts()).quarantineItems]).toEqual([
    [],
    0,
  ]);
});

test('a lot is found by part of its code in any case, and an item by any form of its GTIN', async () => {
  await api.item('FOUND', { tracking: 'lot', gtin: '4006381333931' });
  await api.receive({ sku: 'FOUND', lot: 'BAD/1', expiresOn: null, delta: 1 });
  for (const q of ['bad/1', 'Bad']) expect(await listed(`lots?q=${q}`, 'lot')).toEqual(['BAD/1']);
  expect(await listed('lots?q=%25', 'lot')).toEqual([]);
  expect(await listed('items?q=04006381333931', 'sku')).toEqual(['FOUND']);
});

test('a reservation says that a refund is due once its late payment has been refused', async () => {
  await api.item('LAST', {}, 1);
  const hold = await api.hold({ LAST: 1 }, { ttlSeconds: 60 });
  await db.advance(61);
  await api.paid({ LAST: 1 });
  expect(await api.reservation(hold)).not.toHaveProperty('refundDue');
  expect((await api.act(hold, 'confirm')).body).toMatchObject({ code: 'reservation_expired' });
  expect(await api.reservation(hold)).toMatchObject({ status: 'expired', refundDue: true });
});
