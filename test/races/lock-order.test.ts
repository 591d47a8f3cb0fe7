import { lockItem, untilWaitedFor } from '../faults/item-lock.js';
import { linesOf, ok, type Response } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { LOCK_ITEM } from '../support/tables.js';
import { LOCK_TIME_OUT, spawnWithout } from './fixtures.js';

// An index happens to give rows in an order. The second process may read them as they lie in the table.
const INDEXES_ONLY = /set_config\('enable_(seqscan|bitmapscan)', 'off', true\),/;

let db: TestDatabase;
let processes: Awaited<ReturnType<typeof spawnWithout>>[];
beforeAll(async () => {
  db = await TestDatabase.create();
  // A batch that waits 80 ms for an item starts afresh, which would hide a deadlock. Here batches wait for ever.
  const removals = [LOCK_TIME_OUT, new RegExp(`${LOCK_TIME_OUT.source}|${INDEXES_ONLY.source}`)];
  processes = await Promise.all(removals.map((sql) => spawnWithout(db, 'api', sql)));
});
afterAll(() => Promise.all(processes.map((it) => it.stop('SIGKILL'))));

/** Which of two items a request locks first. While it is kept waiting for one, the other is locked or not. */
async function firstLocked([one, other]: string[], send: () => Promise<Response>) {
  const lock = await lockItem(db, one);
  const answer = ok(send());
  await untilWaitedFor(lock);
  const otherIsFree = (await db.query(`${LOCK_ITEM} SKIP LOCKED`, [other])).length > 0;
  await lock.end();
  await answer;
  return otherIsFree ? one : other;
}

test.each([
  ['A1', 'A2'],
  ['B2', 'B1'],
])('%s and the newer %s are locked in one order, however a request comes to need them', async (...skus) => {
  const { api: admin } = processes[0];
  for (const sku of skus) await admin.item(sku, {}, 100);

  const firsts: Record<string, string> = {};
  for (const [a, b] of [skus, skus.toReversed()]) {
    const kit = `KIT-${a}`;
    await admin.item(kit, { components: linesOf({ [a]: 1 }) });
    // An edit moves the row to the end of the table.
    await admin.item(b, { name: 'Edited' });
    await db.query('ANALYZE');
    for (const [index, { api }] of processes.entries()) {
      const hold = await api.hold({ [a]: 1, [b]: 1 });
      const small = await api.hold({ [a]: 1 });
      const requests = {
        cart: () => api.reserve({ [a]: 1, [b]: 1 }),
        kit: () => api.reserve({ [kit]: 1, [b]: 1 }),
        payment: () => api.act(hold, 'confirm'),
        change: () => api.put(`/v1/reservations/${small.id}/lines`, { lines: linesOf({ [b]: 1 }) }),
        receipt: () => api.adjust('received', { sku: a, delta: 1 }, { sku: b, delta: 1 }),
      };
      for (const [name, send] of Object.entries(requests))
        firsts[`${name} of ${a}, ${b} in process ${index}`] = await firstLocked(skus, send);
    }
  }
  const [first] = Object.values(firsts);
  expect(Object.entries(firsts).filter(([, sku]) => sku !== first)).toEqual([]);
});
