import { PRUNE } from '../../src/features/retention/retention.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { type Api, linesOf, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { type Service, startService } from '../support/service.js';
import {
  addEvents,
  cursorNow,
  DAY,
  deliver,
  deliveries,
  follow,
  scrape,
  startReceiver,
  subscribe,
  webhookShows,
} from './support.js';

let service: Service;
let api: Api;
let db: TestDatabase;

beforeEach(async () => {
  ({ api, db } = service = await startService({ webhookAllow: '127.0.0.1' }));
});
afterEach(() => service.stop());

async function pruneAfter(days: number) {
  await db.advance(days * DAY);
  await service.app.get(Sweeps).run(PRUNE);
}
const rowsIn = async (table: string) => (await db.query(`SELECT count(*) FROM stockhold.${table}`))[0].count;

test('idempotency records last a week, events a month, and the ledger for ever', async () => {
  const oldCursor = await cursorNow(api);
  await api.item('A', {}, 5);
  const reserve = () =>
    api.post('/v1/reservations', { lines: linesOf({ A: 1 }) }, { 'idempotency-key': 'k' });
  await ok(reserve());
  await addEvents(db, 12_000);
  const [caughtUp, movements] = [await cursorNow(api), await rowsIn('movements')];

  await pruneAfter(6.99);
  expect((await reserve()).headers.get('idempotent-replayed')).toBe('true');
  await pruneAfter(23);
  expect([await rowsIn('idempotency'), await rowsIn('events')]).toEqual([0, 12_002]);

  await addEvents(db, 1, 'stock.low');
  await pruneAfter(0.02);
  expect([await rowsIn('events'), await rowsIn('movements')]).toEqual([1, movements]);
  expect((await api.get(`/v1/events?cursor=${oldCursor}`)).body).toMatchObject({
    status: 410,
    code: 'cursor_expired',
    detail: expect.stringContaining('30 days'),
  });
  for (const cursor of ['', caughtUp])
    expect((await follow(api, cursor)).events).toMatchObject([{ type: 'stock.low' }]);
});

test('nothing is pruned that a webhook has yet to try', async () => {
  const receiver = await startReceiver();
  await addEvents(db, 2);
  const webhook = await subscribe(api, receiver.url);
  await addEvents(db, 3);
  await pruneAfter(40);
  expect(await rowsIn('events')).toBe(3);
  await deliver(service, webhook);
  receiver.stop();
  expect(receiver.requests).toHaveLength(3);
  await pruneAfter(31);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([0, 0]);
});

test('a paused webhook shows its backlog, and keeps its own events and no others', async () => {
  const receiver = await startReceiver();
  const webhook = await subscribe(api, receiver.url, { types: ['stock.*'], enabled: false });
  for (let count = 0; count < 3; count++) {
    await addEvents(db, 4_000);
    await addEvents(db, 2, 'stock.low');
  }
  await pruneAfter(40);
  expect(await rowsIn('events')).toBe(6);
  expect((await follow(api)).events).toEqual([]);
  await webhookShows(api, webhook, { pending: 6, missed: 0 });
  const [metrics, label] = [await scrape(api), `{webhook="${webhook.id}"}`];
  expect(metrics[`stockhold_webhook_lag_seconds${label}`] / DAY).toBeCloseTo(40);
  expect(metrics).toMatchObject({
    [`stockhold_webhook_paused${label}`]: 1,
    [`stockhold_pending_deliveries${label}`]: 6,
  });

  await ok(api.patch(`/v1/webhooks/${webhook.id}`, { enabled: true }));
  await deliver(service, webhook);
  receiver.stop();
  expect(receiver.ids().size).toBe(6);
  await pruneAfter(31);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([0, 0]);
});

test.each([false, true])(
  'a backlog is cut at 90 days, and the loss is counted (enabled: %s)',
  async (enabled) => {
    const webhook = await subscribe(api, `${api.url}/unused`, { types: ['stock.low'], enabled });
    await addEvents(db, 6_000, 'stock.low');
    await addEvents(db, 10);
    await pruneAfter(89);
    await webhookShows(api, webhook, { pending: 6_000, missed: 0 });
    await addEvents(db, 1, 'stock.low');
    await pruneAfter(2);
    await webhookShows(api, webhook, { pending: 1, missed: 6_000 });
    expect(await rowsIn('events')).toBe(1);
    expect((await scrape(api))[`stockhold_missed_deliveries{webhook="${webhook.id}"}`]).toBe(6_000);
  },
);

test('events that were kept for a webhook go once it is deleted or no longer takes them', async () => {
  const paused = (type: string) => subscribe(api, `${api.url}/unused`, { types: [type], enabled: false });
  const [deleted, edited] = [await paused('stock.low'), await paused('stock.out')];
  await addEvents(db, 6_000, 'stock.low');
  await addEvents(db, 5, 'stock.out');
  await pruneAfter(40);
  await ok(api.delete(`/v1/webhooks/${deleted.id}`));
  await pruneAfter(0);
  expect(await rowsIn('events')).toBe(5);
  await ok(api.patch(`/v1/webhooks/${edited.id}`, { types: ['lot.*'] }));
  await pruneAfter(0);
  expect(await rowsIn('events')).toBe(0);
});

test('an endpoint that fails for 30 days is paused, but not one that fails once after a quiet month', async () => {
  const receiver = await startReceiver(() => 500);
  const webhook = await subscribe(api, receiver.url);
  for (const [days, events, enabled] of [
    [0, 1, true],
    [3, 0, true],
    [40, 1, true],
    [3, 0, false],
  ] as const) {
    await db.advance(days * DAY);
    await addEvents(db, events);
    await deliver(service, webhook);
    await webhookShows(api, webhook, { enabled, lastError: 'HTTP 500 Internal Server Error' });
  }
  receiver.stop();
});

test('a pending or dead delivery keeps its own event and no other, until it is sent or discarded', async () => {
  const receiver = await startReceiver(({ event }) => (event.type === 'stock.low' ? 500 : 200));
  const webhook = await subscribe(api, receiver.url);
  await addEvents(db, 2, 'stock.low');
  await addEvents(db, 10);
  await deliver(service, webhook);
  await pruneAfter(40);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([2, 2]);
  expect((await follow(api)).events).toEqual([]);

  await deliver(service, webhook);
  await pruneAfter(400);
  const dead = await deliveries(api, webhook, 'status=dead');
  expect(dead).toHaveLength(2);
  receiver.answer = () => 200;
  await ok(api.post(`/v1/deliveries/${dead[0].id}/retry`));
  await deliver(service, webhook);
  receiver.stop();
  expect(await ok(api.post(`/v1/webhooks/${webhook.id}/deliveries/discard`))).toEqual({ count: 1 });
  expect(await deliveries(api, webhook)).toMatchObject([{ status: 'delivered' }, { status: 'discarded' }]);
  await pruneAfter(31);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([0, 0]);
});

test("a deleted webhook's deliveries go, and another's stay", async () => {
  const receiver = await startReceiver(() => 500);
  const [deleted, kept] = [
    await subscribe(api, receiver.url),
    await subscribe(api, receiver.url, { types: ['stock.low'] }),
  ];
  await addEvents(db, 1, 'stock.low');
  await addEvents(db, 2);
  await Promise.all([deliver(service, deleted), deliver(service, kept)]);
  receiver.stop();
  await pruneAfter(40);
  await ok(api.delete(`/v1/webhooks/${deleted.id}`));
  await pruneAfter(0);
  expect([await rowsIn('webhooks'), await rowsIn('events'), await rowsIn('deliveries')]).toEqual([1, 1, 1]);
  expect(await deliveries(api, kept)).toMatchObject([{ type: 'stock.low', status: 'pending' }]);
});
