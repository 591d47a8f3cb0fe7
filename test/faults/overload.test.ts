import { Engine } from '../../src/engine/engine.js';
import { reserve } from '../../src/inventory/commands/reserve.js';
import { startService } from '../support/service.js';
import { untilWaitedFor } from './item-lock.js';

test('past the waiting line, requests get 503 with Retry-After and do nothing; then service recovers', async () => {
  const { app, api, db, stop } = await startService();
  await api.item('HOT', {}, 1_000_000);
  const engine = app.get(Engine);
  const lines = [{ sku: 'HOT', quantity: 1 }];
  const send = (key: string) => api.post('/v1/reservations', { lines }, { 'idempotency-key': key });

  // The database is as slow as can be: the batch in flight cannot commit.
  const lock = await db.connect();
  await lock.query('BEGIN; SELECT FROM stockhold.event_counter FOR UPDATE');
  const admitted: Promise<unknown>[] = [send('first')];
  try {
    await untilWaitedFor(lock);
    // Not over HTTP, since thousands of sockets are more than some systems allow.
    while (!engine.lanes.checkout.waiting.full) admitted.push(engine.result(reserve({ lines }, 600)));

    const keys = Array.from({ length: 20 }, (_, at) => `excess-${at}`);
    for (const { status, headers, body } of await Promise.all(keys.map(send))) {
      expect([status, body.code, headers.get('retry-after')]).toEqual([503, 'overloaded', '1']);
    }
    expect((await api.get('/readyz')).status).toBe(200);
    expect(await api.stock('HOT')).toMatchObject({ held: 0 });

    await lock.end();
    await Promise.all(admitted);
    expect(await api.stock('HOT')).toMatchObject({ held: admitted.length });
    for (const { status } of await Promise.all(keys.map(send))) expect(status).toBe(201);
    expect(await api.stock('HOT')).toMatchObject({ held: admitted.length + keys.length });
  } finally {
    await lock.end();
    await stop();
  }
});
