import { Engine } from '../../src/engine/engine.js';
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

describe.each([
  ['balance', 'item_id', (sku) => `item_id = (SELECT id FROM stockhold.items WHERE sku = '${sku}')`],
  ['reservation', 'version', (_sku, id) => `id = '${id}'`],
  ['allocation', 'item_id', (_sku, id) => `reservation_id = '${id}'`],
])('a locked %s', (kind, column, where) => {
  test.each(['COMMIT', 'ROLLBACK'])('stalls only the commands that change it, until %s', async (end) => {
    const { api, db } = service;
    const [stuck, free] = [`${kind}-${end}`, `${kind}-${end}-free`];
    await Promise.all([api.item(stuck, {}, 20), api.item(free, {}, 100)]);
    const hold = await api.hold({ [stuck]: 1 });

    const lock = await db.connect();
    await lock.query(
      `BEGIN; UPDATE stockhold.${kind}s SET ${column} = ${column} WHERE ${where(stuck, hold.id)}`,
    );
    let answered = false;
    const payment = ok(api.act(hold, 'confirm')).finally(() => (answered = true));
    const parked = () => service.app.get(Engine).lanes.checkout.blocked.parked.length;
    await eventually(() => expect(parked()).toBe(1));

    await Promise.all(Array.from({ length: 30 }, () => api.paid({ [free]: 1 })));
    // Other orders for the same item have rows of their own, though not a balance.
    if (kind !== 'balance') await ok(api.act(await api.paid({ [stuck]: 1 }), 'release'));
    expect(answered).toBe(false);

    await lock.query(end);
    await Promise.all([payment, lock.end()]);
    expect(await api.stock(stuck)).toMatchObject({ onHand: 20, held: 0, committed: 1 });
  });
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
  await lock.query(`SET application_name = 'stockhold-service'`);
  await api.hold({ REPAIRED: 1 });
  await expect(lock.query('COMMIT')).rejects.toThrow();
});
