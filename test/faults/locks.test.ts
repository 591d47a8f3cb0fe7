import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { eventually, type Service, startService } from '../support/service.js';
import { Node } from './deployment.js';
import { lockItem, untilWaitedFor } from './item-lock.js';

let service: Service;

beforeAll(async () => {
  // No superuser, who could end anyone's transaction.
  const server = new URL(process.env.TEST_POSTGRES_URL);
  await new TestDatabase(server.href).query('CREATE ROLE shopkeeper LOGIN CREATEDB');
  server.username = 'shopkeeper';
  service = await startService({}, await TestDatabase.create(server.href));
});
afterAll(() => service.stop());

test('a locked item stalls no other, and its own commands finish afterwards', async () => {
  const { api, db } = service;
  await api.item('STUCK', {}, 20);
  await api.item('FREE', {}, 100);
  await api.item('BOX', { components: [{ sku: 'STUCK', quantity: 1 }] });
  const earlier = await api.hold({ STUCK: 1 });

  const lock = await lockItem(db, 'STUCK');
  let answered = 0;
  const waiting = [
    api.reserve({ STUCK: 2 }),
    api.reserve({ FREE: 1, STUCK: 1 }),
    api.reserve({ BOX: 1 }),
    api.act(earlier, 'confirm'),
    api.adjust('received', { sku: 'STUCK', delta: 5 }),
  ].map((pending) => ok(pending).finally(() => answered++));
  await untilWaitedFor(lock);

  await Promise.all(Array.from({ length: 30 }, () => api.paid({ FREE: 1 })));
  await api.receive({ sku: 'FREE', delta: 1 });
  expect(await api.stock('STUCK')).toMatchObject({ onHand: 20, held: 1 });
  expect(answered).toBe(0);

  await lock.end();
  await Promise.all(waiting);
  expect(await api.stock('STUCK')).toMatchObject({ onHand: 25, held: 4, committed: 1 });
});

describe('a frozen process', () => {
  let node: Node;

  beforeAll(async () => {
    node = await (await Node.create('api', service.db.url)).start();
  });
  afterAll(() => node.close());

  test.each(['between statements', 'in mid-message'])('loses its locks when stopped %s', async (sku) => {
    const { api } = service;
    await api.item(sku, {}, 1);
    const reserve = () =>
      node.process.api.post(
        '/v1/reservations',
        { lines: [{ sku, quantity: 1 }] },
        { 'idempotency-key': sku },
      );
    const caught = node.proxy.catchNextCommit();
    const frozen = reserve();
    const batch = await caught;
    node.signal('SIGSTOP');
    if (sku === 'in mid-message') batch.stopInMidMessage();

    await api.hold({ [sku]: 1 });

    // Awake again, it cannot commit what it decided on the strength of the lost lock.
    node.signal('SIGCONT');
    batch.resume();
    expect((await frozen).body.code).toBe('unavailable');
    await eventually(async () => expect((await reserve()).body.code).toBe('insufficient_stock'));
    expect(await api.stock(sku)).toMatchObject({ onHand: 1, held: 1 });
  });
});

test('a transaction outside the engine that stalls on an item is ended', async () => {
  const { api, db } = service;
  await api.item('REPAIRED', {}, 1);
  const lock = await lockItem(db, 'REPAIRED');
  await lock.query(`SET application_name = 'stockhold'`);
  await api.hold({ REPAIRED: 1 });
  await expect(lock.query('COMMIT')).rejects.toThrow();
});
