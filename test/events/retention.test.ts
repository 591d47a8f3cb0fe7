import { PRUNE } from '../../src/features/retention/retention.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { Courier } from '../../src/features/webhooks/courier.js';
import { type Api, linesOf, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { type Service, startService } from '../support/service.js';
import { addEvents, cursorNow, DAY, deliveries, follow, startReceiver, subscribe } from './support.js';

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
const deliver = ({ id }: { id: string }) => service.app.get(Courier).serve(id, new AbortController().signal);
const rowsIn = async (table: string) => (await db.query(`SELECT count(*) FROM stockhold.${table}`))[0].count;

test('idempotency records last a week, events a month, and the ledger for ever', async () => {
  const oldCursor = await cursorNow(api);
  await api.item('A', {}, 5);
  const reserve = () =>
    api.post('/v1/reservations', { lines: linesOf({ A: 1 }) }, { 'idempotency-key': 'k' });
  await ok(reserve());
  await addEvents(db, 2_500);
  const [caughtUp, movements] = [await cursorNow(api), await rowsIn('movements')];

  await pruneAfter(6.99);
  expect((await reserve()).headers.get('idempotent-replayed')).toBe('true');
  await pruneAfter(23);
  expect([await rowsIn('idempotency'), await rowsIn('events')]).toEqual([0, 2_502]);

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
  await deliver(webhook);
  receiver.stop();
  expect(receiver.requests).toHaveLength(3);
  await pruneAfter(31);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([0, 0]);
});

test('a pending or dead delivery keeps its own event and no other, until it is sent or discarded', async () => {
  const receiver = await startReceiver(({ event }) => (event.type === 'stock.low' ? 500 : 200));
  const webhook = await subscribe(api, receiver.url);
  await addEvents(db, 2, 'stock.low');
  await addEvents(db, 10);
  await deliver(webhook);
  await pruneAfter(40);
  expect([await rowsIn('events'), await rowsIn('deliveries')]).toEqual([2, 2]);
  expect((await follow(api)).events).toEqual([]);

  await deliver(webhook);
  await pruneAfter(400);
  const dead = await deliveries(api, webhook, 'status=dead');
  expect(dead).toHaveLength(2);
  receiver.answer = () => 200;
  await ok(api.post(`/v1/deliveries/${dead[0].id}/retry`));
  await deliver(webhook);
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
  await Promise.all([deliver(deleted), deliver(kept)]);
  receiver.stop();
  await pruneAfter(40);
  await ok(api.delete(`/v1/webhooks/${deleted.id}`));
  await pruneAfter(0);
  expect([await rowsIn('webhooks'), await rowsIn('events'), await rowsIn('deliveries')]).toEqual([1, 1, 1]);
  expect(await deliveries(api, kept)).toMatchObject([{ type: 'stock.low', status: 'pending' }]);
});
