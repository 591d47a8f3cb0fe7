import { setImmediate as nextTurn } from 'node:timers/promises';
import { Engine } from '../../src/engine/engine.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { Shedder } from '../../src/hosts/server/shedder.js';
import { ok } from '../support/api.js';
import { eventually, startService } from '../support/service.js';
import { untilWaitedFor } from './item-lock.js';

const expectOverloaded = ({ status, headers, body }) =>
  expect([status, body.code, headers.get('retry-after')]).toEqual([503, 'overloaded', '1']);

test('past the waiting line, the flooding client’s carts and then its payments get 503 and do nothing', async () => {
  const { app, api, db, stop } = await startService();
  await api.item('HOT', {}, 1_000_000);
  await api.item('CHOSEN', {}, 3);
  const other = await api.as('checkout');
  const [early, late] = [await api.hold({ CHOSEN: 1 }), await api.hold({ CHOSEN: 1 })];
  const engine = app.get(Engine);
  const { waiting } = engine.lanes.checkout;
  const lines = [{ sku: 'HOT', quantity: 1 }];
  const send = (key: string) => api.post('/v1/reservations', { lines }, { 'idempotency-key': key });

  // The database is as slow as can be: the batch in flight cannot commit.
  const lock = await db.connect();
  await lock.query('BEGIN; SELECT FROM stockhold.event_counter FOR UPDATE');
  const admitted: Promise<unknown>[] = [send('first')];
  // Not over HTTP, since thousands of sockets are more than some systems allow.
  const addCart = () => admitted.push(engine.result(reserve({ lines }, 600), { client: 'admin' }));
  try {
    await untilWaitedFor(lock);
    while (!waiting.isCrowdedFor('admin')) addCart();
    const keys = Array.from({ length: 100 }, (_, at) => `excess-${at}`);
    (await Promise.all(keys.map(send))).forEach(expectOverloaded);

    const { length } = waiting;
    const payment = ok(api.act(early, 'confirm'));
    await eventually(() => expect(waiting.length).toBe(length + 1));
    while (!waiting.isFullFor('admin')) addCart();
    expectOverloaded(await api.act(late, 'confirm'));
    const neighbour = ok(other.reserve({ CHOSEN: 1 }));
    await eventually(() => expect(waiting.length).toBe(2_001));
    expect((await api.get('/readyz')).status).toBe(200);
    expect(await api.stock('HOT')).toMatchObject({ held: 0 });

    await lock.end();
    await Promise.all([payment, neighbour, ...admitted]);
    expect(await api.stock('CHOSEN')).toMatchObject({ held: 2, committed: 1 });
    expect(await api.stock('HOT')).toMatchObject({ held: admitted.length });
    for (const { status } of await Promise.all(keys.map(send))) expect(status).toBe(201);
    expect(await api.stock('HOT')).toMatchObject({ held: admitted.length + keys.length });
  } finally {
    await lock.end();
    await stop();
  }
});

test('the excess is answered in order, a few at a time, and no more than 10,000 are kept waiting', async () => {
  const shedder = new Shedder();
  const answered: number[] = [];
  const all = Array.from({ length: 12_000 }, (_, at) => at);
  for (const at of all) shedder.defer(() => answered.push(at));
  await nextTurn();
  expect(answered.length).toBe(2_000);
  await nextTurn();
  expect(answered.length).toBe(2_016);
  await eventually(() => expect(answered).toEqual(all));
});

test("a second's refusals are asked back 500 at a time, over at most five seconds", () => {
  const shedder = new Shedder();
  const waits = Array.from({ length: 4_000 }, () => shedder.secondsToWait(0));
  expect([0, 499, 500, 1_999, 2_000, 3_999].map((at) => waits[at])).toEqual([1, 1, 2, 4, 5, 5]);
  expect(shedder.secondsToWait(1_000)).toBe(1);
});

test('a cart that came while the line was crowded is served if there is room by its turn', async () => {
  const { app, api, stop } = await startService();
  await api.item('A', {}, 1);
  const looks = [true, false];
  app.get(Engine).lanes.checkout.waiting.isCrowdedFor = () => looks.shift();
  const { status } = await api.reserve({ A: 1 }).finally(stop);
  expect([status, looks]).toEqual([201, []]);
});
