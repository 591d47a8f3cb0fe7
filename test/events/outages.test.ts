import { Redis } from 'ioredis';
import { ok } from '../support/api.js';
import { TestDatabase } from '../support/database.js';
import { startRedis } from '../support/servers.js';
import { eventually, QUEUES, spawnService, startService } from '../support/service.js';
import {
  addEvents,
  deliveries,
  type Receiver,
  scrape,
  SILENT,
  startReceiver,
  subscribe,
  webhookShows,
} from './support.js';

const WORKING = { role: 'all', webhookAllow: '127.0.0.1', logLevel: 'silent' } as const;
const cleanUps: (() => unknown)[] = [];
let receiver: Receiver;

function kept<T extends { stop(): unknown }>(thing: T): T {
  cleanUps.unshift(() => thing.stop());
  return thing;
}

beforeEach(async () => {
  receiver = kept(await startReceiver());
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
});

test('no delivery is lost when Redis is emptied, or down', async () => {
  const redis = kept(await startRedis());
  const { api, db } = kept(await startService({ ...WORKING, redisUrl: redis.url }));
  const webhook = await subscribe(api, receiver.url);
  receiver.answer = () => 500;
  await addEvents(db, 5);
  await eventually(async () => expect((await deliveries(api, webhook))[0].lastStatus).toBe(500));
  await addEvents(db, 600);

  const client = new Redis(redis.url);
  await client.flushall();
  await client.quit();
  receiver.answer = () => 200;
  await db.advance(60);
  await webhookShows(api, webhook, { pending: 0, dead: 0 });

  await redis.crash();
  await addEvents(db, 600);
  await webhookShows(api, webhook, { pending: 0, dead: 0 });
  expect(receiver.ids().size).toBe(1_205);
  expect(await scrape(api)).toMatchObject({ stockhold_queue_up: 0, stockhold_database_up: 1 });
  await redis.start();
  await eventually(async () => expect((await scrape(api)).stockhold_queue_up).toBe(1));
});

describe.each(QUEUES)('with the queue on %s', (_name, queue) => {
  test.each(['SIGKILL', 'SIGTERM'] as const)(
    'a delivery cut off by %s is made by another worker, and the log holds no secret',
    async (signal) => {
      const db = await TestDatabase.create();
      const first = kept(
        await spawnService({
          DATABASE_URL: db.url,
          REDIS_URL: queue.redisUrl,
          STOCKHOLD_WEBHOOK_ALLOW: '127.0.0.1',
          STOCKHOLD_LOG_LEVEL: 'debug',
        }),
      );
      const webhook = await subscribe(first.api, `${receiver.url}?token=hidden`);
      await ok(first.api.post(`/v1/webhooks/${webhook.id}/rotate-secret`));
      receiver.answer = () => 500;
      await addEvents(db, 1);
      await eventually(() => expect(first.output()).toContain('a webhook has begun to fail'));
      receiver.answer = SILENT;
      await addEvents(db, 1);
      await eventually(() => expect(receiver.ids()).toContain('2'));

      expect(await first.stop(signal)).toBe(signal === 'SIGTERM' ? 0 : null);
      expect(first.output()).not.toMatch(/whsec_|hidden/);
      receiver.answer = () => 200;
      const { api } = kept(await startService({ ...WORKING, ...queue }, db));
      await db.advance(60);
      await webhookShows(api, webhook, { pending: 0, dead: 0 });
      expect(receiver.requests.filter(({ id }) => id === '2')).toHaveLength(2);
    },
  );
});
