import { readFileSync } from 'node:fs';
import { Queues } from '../../src/platform/queue/queues.js';
import { Api, ok } from '../support/api.js';
import { QUEUES, type Service, startService } from '../support/service.js';
import { scrape, subscribe } from './support.js';

const doc = (name: string) => readFileSync(new URL(`../../docs/${name}`, import.meta.url), 'utf8');

describe.each(QUEUES)('monitoring with the queue on %s', (_name, queue) => {
  let service: Service;
  let api: Api;
  let webhook: { id: string };

  beforeAll(async () => {
    ({ api } = service = await startService({ ...queue, webhookAllow: '127.0.0.1' }));
    // No worker runs until the last test, which first deletes it.
    webhook = await subscribe(api, `${api.url}/unused`);
    await api.item('A', {}, 2);
    for (let count = 0; count < 3; count++) await api.reserve({ A: 1 }, { ttlSeconds: 60 });
    await new Api(api.url, null).reserve({ A: 1 });
    await service.db.advance(100);
  });
  afterAll(() => service.stop());

  test('counts requests, refusals, batches and what is waiting', async () => {
    const metrics = await scrape(await api.as('read'));
    expect(metrics).toMatchObject({
      'stockhold_requests_total{route="reserve",status="201"}': 2,
      'stockhold_requests_total{route="reserve",status="409"}': 1,
      'stockhold_refusals_total{code="insufficient_stock"}': 1,
      'stockhold_refusals_total{code="unauthorized"}': 1,
      'stockhold_refusals_total{code="internal_error"}': 0,
      'stockhold_batch_size_sum{lane="checkout"}': 3,
      'stockhold_lock_wait_seconds_count{lane="checkout"}': 3,
      stockhold_overdue_holds: 2,
      stockhold_database_up: 1,
      stockhold_queue_up: 1,
      [`stockhold_dead_deliveries{webhook="${webhook.id}"}`]: 0,
    });
    expect(metrics[`stockhold_webhook_lag_seconds{webhook="${webhook.id}"}`]).toBeGreaterThanOrEqual(100);
  });

  test('a job is old from when it fell due', async () => {
    const jobs = service.app.get(Queues).queue('webhooks');
    const oldest = async () => (await scrape(api))['stockhold_queue_oldest_job_seconds{queue="webhooks"}'];
    const ago = (seconds: number) => ({ timestamp: Date.now() - seconds * 1000 });
    await jobs.add('later', {}, { ...ago(5_000), delay: 9_000_000 });
    expect(await oldest()).toBe(0);
    await jobs.add('waiting', {}, ago(1_000));
    await jobs.add('newer', {});
    expect(await oldest()).toBeCloseTo(1_000, -2);
    await jobs.add('overdue', {}, { ...ago(3_000), delay: 1_000_000 });
    expect(await oldest()).toBeCloseTo(2_000, -2);
    await jobs.drain(true);
  });

  test('the manual lists every metric, and the alert rules name only ones that exist', async () => {
    const namesIn = (text: string) => new Set(text.match(/\bstockhold_\w+/g));
    const text = await ok(api.get('/metrics'));
    expect(namesIn(doc('monitoring.md'))).toEqual(namesIn(text.match(/^# TYPE .*/gm).join()));
    const alerted = [...namesIn(doc('alerts.yml'))];
    expect(alerted.length).toBeGreaterThan(5);
    expect([...namesIn(text)]).toEqual(expect.arrayContaining(alerted));
  });

  test('the queue board is for admins, and changes nothing', async () => {
    const [stranger, warehouse] = [new Api(api.url, null), await api.as('warehouse')];
    const page: string = await ok(api.get('/queues'));
    const script = `/queues/${/src="(static\/[^"]+)"/.exec(page)[1]}`;
    for (const path of ['/queues', '/queues/api/queues', '/%71ueues/api/queues', script]) {
      const answers = await Promise.all([stranger, warehouse, api].map((caller) => caller.get(path)));
      expect(answers.map(({ status }) => status)).toEqual([401, 403, 200]);
    }
    expect((await api.put('/queues/api/queues/sweeps/pause')).status).toBe(403);
    expect((await ok(api.get('/queues/api/queues'))).queues).toMatchObject([
      { name: 'sweeps', isPaused: false },
      { name: 'webhooks' },
    ]);
  });

  test('a worker serves metrics, to those with a key', async () => {
    await ok(api.delete(`/v1/webhooks/${webhook.id}`));
    const worker = await startService({ ...queue, role: 'worker' }, service.db);
    const [metrics, { status }] = [
      await scrape(worker.api),
      await new Api(worker.api.url, null).get('/metrics'),
    ];
    await worker.stop();
    expect(metrics).toMatchObject({
      stockhold_queue_up: 1,
      process_resident_memory_bytes: expect.any(Number),
    });
    expect(status).toBe(401);
  });
});
