import { Engine } from '../../src/engine/engine.js';
import { EXPIRE_HOLDS } from '../../src/features/expiry/hold-expiry.js';
import { Sweeps } from '../../src/platform/queue/sweeps.js';
import { openShop, verdictOf } from '../api/fixtures.js';
import { ok, type Response } from '../support/api.js';
import { eventually } from '../support/service.js';
import { REJECT_POISON } from '../support/tables.js';
import { closeGate, overlap } from './fixtures.js';

const { api, app, db } = await openShop({ logLevel: 'silent' });
const sweep = () => app.get(Sweeps).run(EXPIRE_HOLDS);
beforeAll(() => Promise.all(['A', 'B', 'OPENER'].map((sku) => api.item(sku, {}, 100))));

/** Lines the requests up, in order, behind a batch that is held at the gate. */
async function inOneBatch(...requests: (() => Promise<Response>)[]) {
  const gate = await closeGate(db);
  const answers = [api.reserve({ OPENER: 1 })];
  await gate.waiting(1);
  for (const [index, send] of requests.entries()) {
    answers.push(send());
    await eventually(() => expect(app.get(Engine).lanes.checkout.waiting.length).toBe(index + 1));
  }
  await gate.open();
  return (await Promise.all(answers)).slice(1).map(verdictOf);
}

test('a reference can be freed and taken again, twice over', async () => {
  const take = (sku: string) => () => api.reserve({ [sku]: 1 }, { reference: 'again' });
  const lapsed = await ok(take('A')());
  await db.advance(1800);
  const live = await ok(take('A')());
  const [free, pay] = [() => api.act(live, 'release'), () => api.act(lapsed, 'confirm')];
  const TAKEN = '409 reference_in_use';
  expect(
    await inOneBatch(take('B'), free, pay, take('B'), () => api.act(lapsed, 'release'), take('B'), take('A')),
  ).toEqual([TAKEN, '200', '200', TAKEN, '200', '201', TAKEN]);
});

test('a late payment takes a reference that was freed just before it', async () => {
  const lapsed = await api.hold({ A: 1 }, { reference: 'late' });
  await db.advance(1800);
  const live = await api.hold({ B: 1 }, { reference: 'late' });
  expect(
    await inOneBatch(
      () => api.act(live, 'release'),
      () => api.act(lapsed, 'confirm'),
    ),
  ).toEqual(['200', '200']);
});

test('a command that the database rejects fails alone', async () => {
  await db.query(REJECT_POISON);
  await api.item('SHARED', {}, 4);
  const buyers = ['a', 'b', 'poison', 'c', 'd'].map(
    (reference) => () => api.reserve({ SHARED: 1 }, { reference }),
  );
  expect(await inOneBatch(...buyers)).toEqual(['201', '201', '500 internal_error', '201', '201']);
});

describe('a confirm that races the expiry job keeps its stock', () => {
  test.each([
    ['first', false],
    ['second', true],
  ])('when it comes %s', async (sku, late) => {
    await sweep();
    await api.item(sku, {}, 1);
    const hold = await api.hold({ [sku]: 1 }, { ttlSeconds: 60 });
    const confirm = () => ok(api.act(hold, 'confirm'));
    const expire = () => db.advance(60).then(sweep);
    await (late ? overlap(db, expire, confirm) : overlap(db, confirm, expire));
    expect(await api.reservation(hold)).toMatchObject({ status: 'confirmed', late });
    expect(await api.stock(sku)).toMatchObject({ held: 0, committed: 1, available: 0 });
  });
});
