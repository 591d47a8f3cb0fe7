import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import {
  type Client,
  createClient,
  followEvents,
  unwrap,
  verifyWebhook,
  WebhookVerificationError,
} from '../../packages/client/src/index.js';
import { ADMIN_KEY } from '../support/api.js';
import { type Service, startService } from '../support/service.js';

let service: Service;
let stockhold: Client;

beforeAll(async () => {
  service = await startService({ role: 'all', webhookAllow: '127.0.0.1' });
  stockhold = createClient({ url: service.api.url, key: ADMIN_KEY });
  await service.api.item('A', {}, 100);
});
afterAll(() => service.stop());

const hold = (reference: string) => service.api.hold({ A: 1 }, { reference });
const fromNow = async () => ({
  cursor: (await unwrap(stockhold.listEvents({ cursor: 'now' }))).nextCursor,
  types: ['reservation.held' as const],
  limit: 2,
});

test('looping over the feed ends at its newest event', async () => {
  const query = await fromNow();
  for (const reference of ['a', 'b', 'c']) await hold(reference);
  const seen = [];
  for await (const event of stockhold.listEvents(query)) seen.push(event.data.reference);

  expect(seen).toEqual(['a', 'b', 'c']);
});

test('a follower gets new events through an outage, and another resumes from its cursor', async () => {
  let failures = 0;
  const fetchOrFail = (request: Request) =>
    failures-- > 0 ? Promise.reject(new Error('down')) : fetch(request);
  const flaky = createClient({ url: service.api.url, key: ADMIN_KEY, retries: 0, fetch: fetchOrFail });
  const query = await fromNow();
  const stop = new AbortController();
  const seen = [];
  await hold('first');
  for await (const { events, cursor } of followEvents(flaky, query, {
    signal: stop.signal,
    intervalMs: 10,
  })) {
    seen.push(...events.map((event) => event.data.reference));
    query.cursor = cursor;
    if (seen.length > 1) {
      stop.abort();
    } else {
      await hold('second');
      failures = 2;
    }
  }
  await hold('third');
  const { value } = await followEvents(stockhold, query).next();

  expect(seen).toEqual(['first', 'second']);
  expect(value.events).toMatchObject([{ data: { reference: 'third' } }]);
});

test('a follower ends quietly when stopped in mid-request, and throws when refused', async () => {
  const stop = new AbortController();
  const step = followEvents(stockhold, {}, { signal: stop.signal }).next();
  stop.abort();

  expect(await step).toMatchObject({ done: true });
  await expect(followEvents(stockhold, { cursor: 'forged' }).next()).rejects.toMatchObject({
    refusal: { code: 'invalid_request' },
  });
});

test("verifies the service's deliveries, and rejects altered ones", async () => {
  const receiver = createServer();
  await once(receiver.listen(0, '127.0.0.1'), 'listening');
  const delivered = new Promise<[Buffer, IncomingHttpHeaders]>((resolve) =>
    receiver.on('request', async (request, response) => {
      resolve([await buffer(request), request.headers]);
      response.end();
    }),
  );
  const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}`;
  const { secret } = await unwrap(stockhold.createWebhook({ url, types: ['reservation.held'] }));
  const { id } = await hold('signé');
  const [body, headers] = await delivered;
  receiver.close().closeAllConnections();

  const event = { type: 'reservation.held', data: { id, reference: 'signé' } };
  expect(verifyWebhook(secret, body, headers)).toMatchObject(event);
  expect(verifyWebhook(secret, String(body), new Headers(headers as any))).toMatchObject(event);
  expect(() => verifyWebhook(secret, String(body).replace('held', 'paid'), headers)).toThrow(
    WebhookVerificationError,
  );
  expect(() => verifyWebhook('whsec_b3RoZXI=', body, headers)).toThrow(WebhookVerificationError);
  expect(() => verifyWebhook(secret, body, {})).toThrow(WebhookVerificationError);
});
