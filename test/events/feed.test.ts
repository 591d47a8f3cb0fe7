import { cursorOf } from '../../src/platform/http/page.js';
import { type Api, ok } from '../support/api.js';
import { type Service, startService } from '../support/service.js';
import { addEvents, cursorNow, follow } from './support.js';

let service: Service;
let api: Api;

beforeAll(async () => {
  ({ api } = service = await startService());
});
afterAll(() => service.stop());

test('an empty feed gives a cursor that finds the first event', async () => {
  const page = await ok(api.get('/v1/events'));
  expect(page).toEqual({ data: [], nextCursor: expect.any(String), hasMore: false });
  await api.item('FIRST', {}, 1);
  const { events, cursor } = await follow(api, page.nextCursor);
  expect(events).toMatchObject([
    {
      id: '1',
      type: 'stock.adjusted',
      createdAt: expect.stringMatching(/Z$/),
      data: { lines: [{ sku: 'FIRST' }] },
    },
  ]);
  expect(await follow(api, cursor)).toEqual({ events: [], cursor });
});

test('a reader that follows the cursor while three services write misses nothing and sees each story in order', async () => {
  const others = await Promise.all([startService({}, service.db), startService({}, service.db)]);
  const apis = [api, ...others.map((other) => other.api)];
  const skus = ['X', 'Y', 'Z'];
  for (const sku of skus) await api.item(sku, {}, 2);
  let cursor = await cursorNow(api);
  const { length: before } = await service.db.events();

  const held: string[] = [];
  const shopper = async (_: unknown, index: number) => {
    for (let turn = index; turn < index + 12; turn++) {
      const { status, body } = await apis[turn % 3].reserve({ [skus[index % 3]]: 1 });
      if (status !== 201) continue;
      held.push(body.id);
      await ok(apis[(turn + 1) % 3].act(body, 'confirm'));
      await ok(apis[(turn + 2) % 3].act(body, 'release'));
    }
  };
  let writing = true;
  const shopping = Promise.all(Array.from({ length: 12 }, shopper)).finally(() => (writing = false));
  const seen = [];
  for (let last = false; !last;) {
    last = !writing;
    const read = await follow(api, cursor, 'limit=7');
    seen.push(...read.events);
    cursor = read.cursor;
  }
  await shopping;
  await Promise.all(others.map((other) => other.stop()));

  expect(seen.map(({ id }) => Number(id))).toEqual(
    (await service.db.events()).slice(before).map(({ id }) => id),
  );
  const story = (about: (data: any) => boolean) =>
    seen
      .filter(({ data }) => about(data))
      .map(({ type }) => type)
      .join(' ');
  expect(new Set(held.map((id) => story((data) => data.id === id)))).toEqual(
    new Set(['reservation.held reservation.confirmed reservation.released']),
  );
  for (const sku of skus) expect(story((data) => data.sku === sku)).toMatch(/^(stock.out stock.back ?)+$/);
});

test('filters by type, and finds a rare event behind a long run of others', async () => {
  const cursor = await cursorNow(api);
  await addEvents(service.db, 1, 'lot.expired');
  await addEvents(service.db, 100_001);
  await addEvents(service.db, 1, 'stock.out');
  const { events } = await follow(api, cursor, 'types=lot.*&types=stock.out');
  expect(events.map(({ type }) => type)).toEqual(['lot.expired', 'stock.out']);
});

test('a page of large events is cut short, and the rest follow', async () => {
  const cursor = await cursorNow(api);
  await addEvents(service.db, 12, 'stock.adjusted');
  await service.db.query(`
    UPDATE stockhold.events SET body = (SELECT json_build_object('lines', json_agg(md5(n::text))) FROM generate_series(1, 12000) n)
    WHERE id > (SELECT last_id - 12 FROM stockhold.event_counter)`);
  const page = await ok(api.get(`/v1/events?cursor=${cursor}`));
  expect(page.data.length).toBeLessThan(12);
  expect(page.data.length + (await follow(api, page.nextCursor)).events.length).toBe(12);
});

test.each([
  ['cursor=12', 400, /cursor is not one/],
  [`cursor=${cursorOf([10 ** 9])}`, 410, /past the newest event/],
  ['types=order.paid', 400, /must be one of reservation.held/],
  ['limit=1001', 400, /at most 1000/],
])('refuses %s', async (query, status, detail) => {
  expect((await api.get(`/v1/events?${query}`)).body).toMatchObject({
    status,
    detail: expect.stringMatching(detail),
  });
});

test("a checkout key cannot read other clients' events", async () => {
  expect((await (await api.as('checkout')).get('/v1/events')).status).toBe(403);
  expect((await (await api.as('read')).get('/v1/events')).status).toBe(200);
});
