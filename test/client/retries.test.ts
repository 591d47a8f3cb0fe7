import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import {
  type ClientOptions,
  createClient,
  UnknownOutcomeError,
  unwrap,
} from '../../packages/client/src/index.js';
import { ADMIN_KEY, linesOf } from '../support/api.js';
import { eventually, type Service, startService } from '../support/service.js';

type Step = (incoming: IncomingMessage, outgoing: ServerResponse) => void;

let service: Service;
let steps: Step[];
let keys: unknown[];

const forward =
  (then: (answer: IncomingMessage, outgoing: ServerResponse) => void): Step =>
  (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    incoming.pipe(request(service.api.url + url, { method, headers }, (answer) => then(answer, outgoing)));
  };
const pass = forward((answer, outgoing) =>
  answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
);
const loseAnswer = forward((answer, outgoing) => answer.resume().on('end', () => outgoing.destroy()));
const cutAnswer = forward((answer, outgoing) =>
  outgoing.writeHead(answer.statusCode, answer.resume().headers).write('{"id', () => outgoing.destroy()),
);
const hang: Step = () => undefined;
const answer =
  (status: number, headers = {}): Step =>
  (_incoming, outgoing) =>
    outgoing.writeHead(status, headers).end('<html>');

/** Stands between client and service, and treats each request as the next step says. */
const proxy = createServer((incoming, outgoing) => {
  keys.push(incoming.headers['idempotency-key']);
  (steps.shift() ?? pass)(incoming, outgoing);
});

function clientThrough(script: Step[], options: Partial<ClientOptions> = {}) {
  [steps, keys] = [script, []];
  const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  return createClient({ url, key: ADMIN_KEY, ...options });
}

beforeAll(async () => {
  service = await startService();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
});
afterAll(async () => {
  proxy.close().closeAllConnections();
  await service.stop();
});

test('holds once though answers are lost, cut short or turned away', async () => {
  await service.api.item('ONCE', {}, 10);
  const stockhold = clientThrough([loseAnswer, cutAnswer, answer(503), answer(502)]);
  const lines = linesOf({ ONCE: 1 });
  const pending = stockhold.reserve({ lines });
  lines[0].quantity = 2;

  expect(await pending).toMatchObject({ ok: true, replayed: true, data: { status: 'held' } });
  expect(keys).toEqual(Array(5).fill(expect.stringMatching(/^[0-9a-f]{32}$/)));
  expect(new Set(keys).size).toBe(1);
  expect((await service.api.stock('ONCE')).held).toBe(1);
});

test('waits as long as Retry-After asks', async () => {
  const started = performance.now();
  await unwrap(clientThrough([answer(503, { 'retry-after': '1' })]).checkHealth());
  expect(performance.now() - started).toBeGreaterThanOrEqual(1000);
});

test('when retries run out, throws the key that settles the outcome', async () => {
  await service.api.item('UNSURE', {}, 10);
  const stockhold = clientThrough([loseAnswer, loseAnswer], { retries: 1 });
  const cart = { lines: linesOf({ UNSURE: 1 }) };
  const error = await stockhold.reserve(cart).catch((thrown) => thrown);

  expect(error).toBeInstanceOf(UnknownOutcomeError);
  expect(keys).toEqual([error.idempotencyKey, error.idempotencyKey]);
  expect(await stockhold.reserve(cart, { idempotencyKey: error.idempotencyKey })).toMatchObject({
    replayed: true,
  });
});

test('gives up an attempt that gets no answer', async () => {
  const stockhold = clientThrough([hang, hang], { timeoutMs: 100, retries: 1 });
  await expect(stockhold.checkHealth()).rejects.toThrow(
    "Stockhold's checkHealth failed: no answer within 100 ms",
  );
});

test.each([
  ['a 500', answer(500), 'HTTP 500'],
  ["another server's 404", answer(404), 'HTTP 404'],
  ['a 503 that asks for an hour', answer(503, { 'retry-after': '3600' }), 'HTTP 503'],
])('throws at once on %s', async (_name, step, message) => {
  await expect(clientThrough([step]).checkHealth()).rejects.toThrow(message);
  expect(keys).toHaveLength(1);
});

test('does not retry a refusal', async () => {
  expect((await clientThrough([]).reserve({ lines: [] })).refusal.code).toBe('invalid_request');
  expect(keys).toHaveLength(1);
});

test.each([
  ['an attempt', hang],
  ['the wait between attempts', answer(503, { 'retry-after': '30' })],
])(
  'a signal ends %s',
  async (_name, step) => {
    const stop = new AbortController();
    const pending = clientThrough([step]).checkHealth({ signal: stop.signal });
    await eventually(() => expect(keys).toHaveLength(1));
    stop.abort(new Error('the shopper left'));

    await expect(pending).rejects.toThrow('the shopper left');
    expect(keys).toHaveLength(1);
  },
  20_000,
);
