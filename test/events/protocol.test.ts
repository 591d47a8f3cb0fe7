// What Standard Webhooks asks of a sender.
import { execFileSync } from 'node:child_process';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Webhook } from 'standardwebhooks';
import { type Api, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { type Service, spawnService, startService } from '../support/service.js';
import { addEvents, deliver, deliveries, startReceiver, subscribe, webhookShows } from './support.js';

let service: Service;
let api: Api;
let db: TestDatabase;
const cleanUps: (() => unknown)[] = [];

beforeAll(async () => {
  ({ api, db } = service = await startService({ webhookAllow: '127.0.0.1', logLevel: 'silent' }));
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});
afterAll(() => service.stop());

async function endpoint(...settings: Parameters<typeof startReceiver>) {
  const receiver = await startReceiver(...settings);
  const webhook = await subscribe(api, receiver.url);
  cleanUps.push(() => api.delete(`/v1/webhooks/${webhook.id}`), receiver.stop);
  return { receiver, webhook };
}

async function send(webhook: { id: string }, count = 1) {
  await addEvents(db, count);
  await deliver(service, webhook);
}

const waitOf = ({ nextAttemptAt, lastAttemptAt }) =>
  (Date.parse(nextAttemptAt) - Date.parse(lastAttemptAt)) / 1000;

test('410 pauses the webhook, which loses nothing and can be resumed', async () => {
  const { receiver, webhook } = await endpoint(() => (receiver.requests.length === 1 ? 200 : 410));
  await send(webhook, 100);
  await webhookShows(api, webhook, { enabled: false, pending: 99, lastError: 'HTTP 410 Gone' });
  const sent = receiver.requests.length;
  expect(sent).toBeLessThan(40);
  await db.advance(3600);
  await send(webhook);
  expect(receiver.requests).toHaveLength(sent);

  receiver.answer = () => 200;
  const resumed = await ok(api.patch(`/v1/webhooks/${webhook.id}`, { enabled: true }));
  expect(resumed).toMatchObject({ enabled: true, failingSince: null, lastError: null });
  await deliver(service, webhook);
  await webhookShows(api, webhook, { pending: 0, dead: 0 });
  expect(receiver.ids().size).toBe(101);
});

test('a 410 from a URL that has just been replaced pauses nothing', async () => {
  const { receiver, webhook } = await endpoint((_request, response) => {
    void api
      .patch(`/v1/webhooks/${webhook.id}`, { url: `${receiver.url}/new` })
      .then(() => response.writeHead(410).end());
    return undefined;
  });
  await send(webhook);
  await webhookShows(api, webhook, { enabled: true, pending: 1 });
});

// The endpoint's clock is years out.
const date = 'Sun, 06 Nov 1994 08:00:00 GMT';

test.each([
  [429, '600', 600],
  [502, '600', 600],
  [504, '600', 600],
  [500, '600', 600],
  [503, 'Sun, 06 Nov 1994 08:10:00 GMT', 600],
  [503, 'Sunday, 06-Nov-94 08:10:00 GMT', 600],
  [503, 'Sun Nov  6 08:10:00 1994', 600],
  [503, '99999999999999999999', 3600],
  [429, 'soon', 5],
  [429, 'Sun, 06 Nov 1994 07:00:00 GMT', 5],
  [502, undefined, 5],
  [504, undefined, 5],
])('%i with Retry-After: %s rests the endpoint for %i s', async (status, retryAfter, seconds) => {
  const { receiver, webhook } = await endpoint((_request, response) => {
    response.setHeader('date', date);
    if (retryAfter) response.setHeader('retry-after', retryAfter);
    return status;
  });
  await send(webhook);
  await addEvents(db, 1);
  const [untried, failed] = await deliveries(api, webhook);
  expect([waitOf(failed), untried.nextAttemptAt]).toEqual([seconds, failed.nextAttemptAt]);
  receiver.answer = () => 200;
  await db.advance(seconds);
  await deliver(service, webhook);
  await webhookShows(api, webhook, { pending: 0 });
});

test('deliveries that fail together are retried at different times', async () => {
  const { webhook } = await endpoint(() => 500);
  await send(webhook, 12);
  const waits = (await deliveries(api, webhook)).map(waitOf);
  expect(new Set(waits).size).toBeGreaterThan(5);
  expect(waits.filter((wait) => wait < 4 || wait > 5)).toEqual([]);
});

test('webhook-id tells apart events that have one id, after a restore or in two installations', async () => {
  const receiver = await startReceiver();
  const [one, two] = [
    await startService({ webhookAllow: '127.0.0.1' }),
    await startService({ webhookAllow: '127.0.0.1' }),
  ];
  cleanUps.push(receiver.stop, one.stop, two.stop);
  async function firstEvent(of: Service, at: string) {
    // As a backup from before any event would leave it.
    await of.db.query(`DELETE FROM stockhold.events; UPDATE stockhold.event_counter SET last_id = 0`);
    const webhook = await subscribe(of.api, receiver.url);
    await addEvents(of.db, 1);
    await of.db.query('UPDATE stockhold.events SET created_at = $1', [at]);
    await deliver(of, webhook);
  }
  await firstEvent(one, '2031-03-31T10:00:00Z');
  await firstEvent(two, '2031-03-31T10:00:00Z');
  await firstEvent(one, '2031-03-31T11:00:00Z');
  const ids = receiver.requests.map(({ headers }) => headers['webhook-id']);
  expect([[...receiver.ids()], new Set(ids).size]).toEqual([['1'], 3]);
  expect(ids.join('')).toMatch(/^[\w-]+$/);
});

test('over HTTPS, an event goes only to an endpoint whose certificate is trusted and its own', async () => {
  await using dir = await mkdtempDisposable(join(tmpdir(), 'stockhold-test-'));
  const [good, misnamed, unknown] = ['IP:127.0.0.1', 'DNS:other.example', 'IP:127.0.0.1'].map(
    (name, index) => {
      const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=${index}`;
      return execFileSync('openssl', [...options.split(' '), '-addext', `subjectAltName=${name}`], {
        stdio: 'pipe',
      });
    },
  );
  const authorities = join(dir.path, 'trusted.pem');
  await writeFile(authorities, [good, misnamed]);
  const endpoints = [];
  for (const pem of [good, misnamed, unknown])
    endpoints.push(await endpoint(undefined, { key: pem, cert: pem }));
  const worker = await spawnService(
    { DATABASE_URL: db.url, STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1', NODE_EXTRA_CA_CERTS: authorities },
    ['serve', '--role', 'worker'],
  );
  cleanUps.push(() => worker.stop());
  await addEvents(db, 1);

  await webhookShows(api, endpoints[0].webhook, { pending: 0 });
  await webhookShows(api, endpoints[1].webhook, { lastError: expect.stringContaining('does not match') });
  await webhookShows(api, endpoints[2].webhook, { lastError: expect.stringMatching(/self.signed/) });
  expect(endpoints.map(({ receiver }) => receiver.requests.length)).toEqual([1, 0, 0]);
  const [{ body, headers, event }] = endpoints[0].receiver.requests;
  expect(new Webhook(endpoints[0].webhook.secret).verify(body, headers)).toEqual(event);
});
