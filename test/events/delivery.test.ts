import { Webhook } from 'standardwebhooks';
import { Transport } from '../../src/features/webhooks/transport.js';
import { POLICY } from '../../src/features/webhooks/policy.js';
import { type Api, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { eventually, QUEUES, type Service, startService } from '../support/service.js';
import {
  addEvents,
  cursorNow,
  DAY,
  deliveries,
  follow,
  type Received,
  SILENT,
  startReceiver,
  subscribe,
  webhookShows,
} from './support.js';

describe.each(QUEUES)('webhooks with the queue on %s', (_name, queue) => {
  const settings = { ...queue, role: 'all', webhookAllow: '127.0.0.1' } as const;
  let service: Service;
  let api: Api;
  let db: TestDatabase;
  const cleanUps: (() => unknown)[] = [];

  beforeAll(async () => {
    ({ api, db } = service = await startService(settings));
    await api.item('A', {}, 100_000);
  });
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0)) await cleanUp();
  });
  afterAll(() => service.stop());

  async function endpoint(answer?: Parameters<typeof startReceiver>[0], options = {}) {
    const receiver = await startReceiver(answer);
    const webhook = await subscribe(api, receiver.url, {
      types: ['reservation.held', 'stock.low'],
      ...options,
    });
    cleanUps.push(() => api.delete(`/v1/webhooks/${webhook.id}`), receiver.stop);
    return { receiver, webhook };
  }

  function waitForAnswers(answerMs: number) {
    const transport = Object.assign(service.app.get(Transport), { answerMs });
    cleanUps.push(() => Object.assign(transport, { answerMs: POLICY.answerMs }));
  }

  const attempted = (webhook: { id: string }, attempts: number) =>
    eventually(async () => {
      const [delivery] = await deliveries(api, webhook);
      expect(delivery.attempts).toBe(attempts);
      return delivery;
    });

  test('sends later events of the chosen types, signed, as the feed shows them', async () => {
    await api.hold({ A: 1 });
    const cursor = await cursorNow(api);
    const { receiver, webhook } = await endpoint(undefined, { types: ['reservation.*'] });
    await api.receive({ sku: 'A', delta: 1 });
    await api.paid({ A: 2 }, { reference: 'заказ "1" 💊' });
    await webhookShows(api, webhook, { pending: 0, dead: 0, lastDeliveredAt: expect.any(String) });

    const { events } = await follow(api, cursor, 'types=reservation.*');
    expect(events.map(({ type }) => type)).toEqual(['reservation.held', 'reservation.confirmed']);
    const verifier = new Webhook(webhook.secret);
    expect(receiver.requests.map(({ body, headers }) => verifier.verify(body, headers))).toEqual(events);
    expect([...receiver.ids()]).toEqual(events.map(({ id }) => id));
    expect(await deliveries(api, webhook, 'status=delivered')).toMatchObject(
      events.toReversed().map(({ id, type }) => ({ eventId: id, type, attempts: 1, lastStatus: 200 })),
    );
  });

  test('a receiver that answers 500 and then 200 sees the same id both times', async () => {
    const statuses = [500, 200];
    const { receiver, webhook } = await endpoint(() => statuses.shift());
    await api.hold({ A: 1 });
    const failed = await attempted(webhook, 1);
    expect(failed).toMatchObject({
      status: 'pending',
      lastStatus: 500,
      lastError: 'HTTP 500 Internal Server Error',
    });

    await db.advance(5);
    expect(await attempted(webhook, 2)).toMatchObject({ status: 'delivered', lastError: null });
    expect(receiver.requests.map(({ id }) => id)).toEqual([failed.eventId, failed.eventId]);
    expect(receiver.requests[1].headers['webhook-id']).toBe(receiver.requests[0].headers['webhook-id']);
    expect(receiver.requests[1].body).toBe(receiver.requests[0].body);
    await webhookShows(api, webhook, { failingSince: null, lastError: null });
  });

  test('retries ever more slowly for three days, then is dead until it is sent again', async () => {
    const { receiver, webhook } = await endpoint(() => 500);
    await api.hold({ A: 1 });
    const first = await attempted(webhook, 1);
    const waits = [];
    let delivery = first;
    while (delivery.status === 'pending') {
      waits.push((Date.parse(delivery.nextAttemptAt) - Date.parse(delivery.lastAttemptAt)) / 1000);
      await db.advance(waits.at(-1));
      delivery = await attempted(webhook, delivery.attempts + 1);
    }
    const growing = waits.slice(0, waits.findIndex((wait) => wait > 4 * 3600) + 1);
    expect(growing).toEqual(growing.toSorted((a, b) => a - b));
    expect(growing.length).toBeGreaterThan(7);
    expect(Math.max(...waits)).toBeLessThanOrEqual(6 * 3600);
    const days = (Date.parse(delivery.lastAttemptAt) - Date.parse(first.lastAttemptAt)) / 1000 / DAY;
    expect(days).toBeCloseTo(3, 2);
    expect(await deliveries(api, webhook, 'status=dead')).toMatchObject([
      { id: first.id, nextAttemptAt: null },
    ]);

    receiver.answer = () => 204;
    expect(await ok(api.post(`/v1/deliveries/${first.id}/retry`))).toMatchObject({ status: 'pending' });
    expect(await attempted(webhook, delivery.attempts + 1)).toMatchObject({ status: 'delivered' });
  });

  test('an endpoint that is down costs few requests and rows; its events end dead and can all be sent again', async () => {
    const { receiver, webhook } = await endpoint((_request, response) => void response.destroy(), {
      types: ['reservation.held'],
    });
    await addEvents(db, 50, 'stock.low');
    await addEvents(db, 2_500);
    await webhookShows(api, webhook, { pending: 2_500, failingSince: expect.any(String) });
    const [{ rows }] = await db.query(
      'SELECT count(*) AS rows FROM stockhold.deliveries WHERE webhook_id = $1',
      [webhook.id],
    );
    expect(Math.max(rows, receiver.requests.length)).toBeLessThan(POLICY.roundSize);
    expect(await deliveries(api, webhook, 'status=pending&limit=1')).toMatchObject([{ attempts: 0 }]);

    await db.advance(2 * DAY);
    await addEvents(db, 3);
    await db.advance(DAY + 60);
    await webhookShows(api, webhook, { pending: 3, dead: 2_500 });
    expect((await deliveries(api, webhook, 'status=dead&limit=1'))[0].lastError).toMatch(/closed|reset/i);

    receiver.answer = () => 200;
    expect(await ok(api.post(`/v1/webhooks/${webhook.id}/deliveries/retry`))).toEqual({ count: 2_500 });
    await webhookShows(api, webhook, { pending: 0, dead: 0 });
    expect(receiver.ids().size).toBe(2_503);
  });

  test('events that an endpoint rejects do not hold back the others', async () => {
    const { webhook } = await endpoint(({ event }) => (event.type === 'stock.low' ? 422 : 200));
    await addEvents(db, 100, 'stock.low');
    await addEvents(db, 5);
    await eventually(async () => expect(await deliveries(api, webhook, 'status=delivered')).toHaveLength(5));
    await webhookShows(api, webhook, { pending: 100 });
  });

  test('silent endpoints, more of them than database connections, delay no other', async () => {
    waitForAnswers(600_000);
    const silent = [];
    for (let count = 0; count < 12; count++) silent.push(await endpoint(SILENT));
    const { receiver } = await endpoint();
    await api.hold({ A: 1 });
    for (const it of silent) await it.receiver.received(1);
    await addEvents(db, 300);
    await receiver.received(301);
    // Each is still waiting for its first answer.
    for (const it of silent) await webhookShows(api, it.webhook, { pending: 301, lastError: null });
    expect(silent.map((it) => it.receiver.requests.length)).toEqual(silent.map(() => 1));
  });

  test('gives up on an answer that never comes', async () => {
    waitForAnswers(200);
    const { webhook } = await endpoint(SILENT);
    await api.hold({ A: 1 });
    expect(await attempted(webhook, 1)).toMatchObject({
      lastStatus: null,
      lastError: 'no answer within 0.2 s',
    });
  });

  test('follows no redirect', async () => {
    const { receiver, webhook } = await endpoint((_request, response) => {
      response.setHeader('location', '/elsewhere');
      return 307;
    });
    await api.hold({ A: 1 });
    expect((await attempted(webhook, 1)).lastError).toMatch(/307.*redirects are not followed/);
    expect(receiver.requests.map(({ path }) => path)).not.toContain('/elsewhere');
  });

  test('signs with both secrets while a rotation overlaps, then with the new one', async () => {
    const { receiver, webhook } = await endpoint(undefined, { types: ['reservation.held'] });
    const { secret } = await ok(api.post(`/v1/webhooks/${webhook.id}/rotate-secret`));
    const verify = (key: string, { body, headers }: Received) => new Webhook(key).verify(body, headers);
    await api.hold({ A: 1 });
    await attempted(webhook, 1);
    await db.advance(DAY);
    await api.hold({ A: 1 });
    await receiver.received(2);

    const [during, after] = receiver.requests;
    expect([verify(webhook.secret, during), verify(secret, during)]).toEqual([during.event, during.event]);
    expect(verify(secret, after)).toEqual(after.event);
    expect(() => verify(webhook.secret, after)).toThrow('No matching signature');
  });

  test("a paused webhook keeps its events, and on resuming gets each reservation's in order", async () => {
    const order: string[] = [];
    const { webhook } = await endpoint(
      ({ event }, response) => {
        order.push(`${event.type} begins`);
        setTimeout(() => response.end(() => order.push(`${event.type} ends`)), 20);
        return undefined;
      },
      { enabled: false, types: ['reservation.held', 'reservation.confirmed'] },
    );
    await api.paid({ A: 1 });
    await db.advance(4 * DAY);
    await webhookShows(api, webhook, { pending: 2, dead: 0 });
    expect(order).toEqual([]);
    await ok(api.patch(`/v1/webhooks/${webhook.id}`, { enabled: true }));
    await webhookShows(api, webhook, { pending: 0, dead: 0 });
    expect(order.map((step) => step.slice(12))).toEqual([
      'held begins',
      'held ends',
      'confirmed begins',
      'confirmed ends',
    ]);
  });

  test('two workers send each event once', async () => {
    const second = await startService(settings, db);
    cleanUps.push(second.stop);
    const { receiver, webhook } = await endpoint(undefined, { types: ['reservation.held'] });
    for (let burst = 1; burst <= 4; burst++) {
      await addEvents(db, 300);
      await receiver.received(burst * 300 - 150);
    }
    await webhookShows(api, webhook, { pending: 0 });
    expect([receiver.requests.length, receiver.ids().size]).toEqual([1_200, 1_200]);
  });
});
