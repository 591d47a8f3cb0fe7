import { once } from 'node:events';
import { connect } from 'node:net';
import { Client } from 'undici';
import { ADMIN_KEY } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService } from '../support/service.js';
import { HELD_UNITS } from '../support/tables.js';
import { lockItem, untilWaitedFor } from './item-lock.js';

let service: Awaited<ReturnType<typeof spawnService>>;
afterEach(() => service.stop('SIGKILL'));

test('SIGTERM under load answers every request on a connection that is open', async () => {
  const db = await TestDatabase.create();
  service = await spawnService({ DATABASE_URL: db.url });
  const { api } = service;
  await api.item('BUSY', {}, 1_000_000);
  await api.item('SLOW', {}, 1);

  let acknowledged = 0;
  /** Reserves on one keep-alive connection until told that it will be closed. Any failure throws. */
  const buy = async () => {
    const client = new Client(api.url);
    for (let open = true; open; acknowledged++) {
      const { statusCode, headers, body } = await client.request({
        method: 'POST',
        path: '/v1/reservations',
        headers: {
          authorization: `Bearer ${ADMIN_KEY}`,
          'content-type': 'application/json',
          'idempotency-key': crypto.randomUUID(),
        },
        body: JSON.stringify({ lines: [{ sku: 'BUSY', quantity: 1 }] }),
      });
      await body.dump();
      expect(statusCode).toBe(201);
      open = headers.connection !== 'close';
    }
    await client.close();
  };
  const buyers = Promise.all(Array.from({ length: 16 }, buy));
  const silent = connect(Number(new URL(api.url).port), '127.0.0.1').on('error', () => undefined);
  await once(silent, 'connect');
  const lock = await lockItem(db, 'SLOW');
  const slow = api.reserve({ SLOW: 1 });
  await untilWaitedFor(lock);
  await eventually(() => expect(acknowledged).toBeGreaterThan(200));

  const exit = service.stop('SIGTERM');
  await buyers;
  // A connection that never speaks is dropped; the request that is waiting outlasts it.
  await once(silent.resume(), 'close');
  await lock.end();
  expect((await slow).status).toBe(201);
  expect(await exit).toBe(0);
  expect(await db.query(HELD_UNITS, [['BUSY', 'SLOW']])).toEqual([
    { sku: 'BUSY', held: acknowledged },
    { sku: 'SLOW', held: 1 },
  ]);
});
