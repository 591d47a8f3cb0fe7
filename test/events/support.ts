import { once } from 'node:events';
import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { INestApplication } from '@nestjs/common';
import { DeliveryWorker } from '../../src/features/webhooks/delivery-worker.js';
import { type Api, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { eventually } from '../support/service.js';

export const DAY = 24 * 3600;

export interface Received {
  id: string;
  path: string;
  headers: Record<string, string>;
  body: string;
  event: any;
}

/** Gives a status, or nothing to leave the response to the caller. */
type Behaviour = (request: Received, response: ServerResponse) => number | undefined;

export const SILENT: Behaviour = () => undefined;

/** A webhook endpoint on loopback. Change `answer` at any time. */
export async function startReceiver(answer: Behaviour = () => 200, tls?: ServerOptions) {
  const requests: Received[] = [];
  const listener: RequestListener = async (request, response) => {
    const chunks = await request.toArray().catch(() => null);
    if (!chunks) return;
    const body = Buffer.concat(chunks).toString();
    const headers = request.headers as Record<string, string>;
    const event = JSON.parse(body);
    const received = { id: event.id, path: request.url, headers, body, event };
    requests.push(received);
    const status = receiver.answer(received, response);
    if (status) response.writeHead(status).end();
  };
  const server = tls ? createSecureServer(tls, listener) : createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as { port: number };
  const receiver = {
    port,
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${port}/hook`,
    answer,
    requests,
    ids: () => new Set(requests.map(({ id }) => id)),
    received: (count: number) => eventually(() => expect(requests.length).toBeGreaterThanOrEqual(count)),
    stop() {
      server.close().closeAllConnections();
    },
  };
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

export const subscribe = (api: Api, url: string, settings = {}) =>
  ok(api.post('/v1/webhooks', { url, ...settings }));

/** Does the worker's work, for a service that runs no jobs. */
export const deliver = ({ app }: { app: INestApplication }, { id }: { id: string }) =>
  app.get(DeliveryWorker).serve(id, new AbortController().signal);

export const deliveries = async (api: Api, { id }: { id: string }, query = '') =>
  (await ok(api.get(`/v1/webhooks/${id}/deliveries?${query}`))).data;

/** Waits until the webhook reads as `expected`. */
export const webhookShows = (api: Api, { id }: { id: string }, expected: object) =>
  eventually(async () => expect(await ok(api.get(`/v1/webhooks/${id}`))).toMatchObject(expected));

/** Writes many events at once, as the engine would. */
export const addEvents = (db: TestDatabase, count: number, type = 'reservation.held') =>
  db.query(
    `WITH counter AS (UPDATE stockhold.event_counter SET last_id = last_id + $1 RETURNING last_id)
     INSERT INTO stockhold.events (id, created_at, type, body)
     SELECT id, stockhold.clock(), $2, json_build_object('id', gen_random_uuid())
     FROM counter, generate_series(last_id - $1 + 1, last_id) id`,
    [count, type],
  );

export const cursorNow = async (api: Api): Promise<string> =>
  (await ok(api.get('/v1/events?cursor=now'))).nextCursor;

/** Reads the feed to its end. */
export async function follow(api: Api, cursor = '', query = '') {
  const events = [];
  for (let more = true; more;) {
    const page = await ok(api.get(`/v1/events?cursor=${cursor}&${query}`));
    events.push(...page.data);
    [cursor, more] = [page.nextCursor, page.hasMore];
  }
  return { events, cursor };
}

/** Samples by name and labels, as Prometheus would see them. */
export async function scrape(api: Api): Promise<Record<string, number>> {
  const text: string = await ok(api.get('/metrics'));
  return Object.fromEntries(
    [...text.matchAll(/^([^#\n].*) (\S+)$/gm)].map(([, name, value]) => [name, Number(value)]),
  );
}
