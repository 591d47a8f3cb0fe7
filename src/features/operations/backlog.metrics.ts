import { Injectable } from '@nestjs/common';
import type { Queue } from 'bullmq';
import { Gauge, Registry } from 'prom-client';
import { Database } from '../../platform/database/database.js';
import { Log } from '../../platform/log.js';
import { Queues } from '../../platform/queue/queues.js';
import { within } from '../../platform/time.js';
import { measureOverdueHolds } from '../../store/reservations.js';
import { countOf, PENDING_COUNT, rowsThatAre, UNTRIED } from '../webhooks/backlog.js';
import { POLICY } from '../webhooks/policy.js';
import { QUEUE_NAMES } from './queue-names.js';

const GAUGES = {
  stockhold_database_up: 'Whether PostgreSQL answered this scrape.',
  stockhold_overdue_holds: 'Holds past their deadline that no worker has marked expired.',
  stockhold_oldest_overdue_hold_seconds: 'How long the first of them has been overdue.',
  stockhold_webhook_lag_seconds: "The age of a webhook's oldest pending event.",
  stockhold_webhook_paused: 'Whether a webhook is paused.',
  stockhold_pending_deliveries: 'Deliveries still to be made.',
  stockhold_missed_deliveries: 'Events that were pruned before a webhook had tried them.',
  stockhold_dead_deliveries: 'Deliveries that ran out of retries.',
  stockhold_queue_up: 'Whether the job queue answered this scrape.',
  stockhold_queue_jobs: 'Jobs in a queue, by state.',
  stockhold_queue_oldest_job_seconds: 'How long the first job that is due has waited for a worker.',
};

type Name = keyof typeof GAUGES;
type Sample = [name: Name, value: number, labels?: Record<string, string>];

/** A scrape answers even when a store does not, which is when it matters most. */
const ANSWER_MS = 3_000;

const secondsSince = (instant: string): string =>
  `coalesce(extract(epoch FROM stockhold.clock() - ${instant}), 0)`;

const OLDEST_PENDING = `(SELECT created_at FROM stockhold.events WHERE id = coalesce(
  (SELECT min(event_id) FROM ${rowsThatAre('pending')}), (SELECT min(id) FROM ${UNTRIED})))`;

type WebhookBacklog = { id: string } & Record<'paused' | 'lag' | 'pending' | 'dead' | 'missed', number>;

const WEBHOOKS = `
  SELECT id, (NOT enabled)::int AS paused, missed, ${secondsSince(OLDEST_PENDING)} AS lag,
         ${PENDING_COUNT} AS pending, ${countOf(rowsThatAre('dead'))} AS dead
  FROM stockhold.webhooks w WHERE NOT deleted`;

async function samplesOf(queue: Queue): Promise<Sample[]> {
  const counts = await queue.getJobCounts('waiting', 'active', 'delayed', 'failed');
  // Only a worker moves a delayed job to the waiting list, so with none running the oldest is a delayed one.
  const first = [...(await queue.getWaiting(0, 0)), ...(await queue.getDelayed(0, 0))];
  const waits = first.map((job) => (Date.now() - job.timestamp - (job.opts.delay ?? 0)) / 1000);
  return [
    ...Object.entries(counts).map(([state, count]): Sample => [
      'stockhold_queue_jobs',
      count,
      { queue: queue.name, state },
    ]),
    ['stockhold_queue_oldest_job_seconds', Math.max(0, ...waits), { queue: queue.name }],
  ];
}

/** Work that is waiting, read from the stores at each scrape. Every process reports the same. */
@Injectable()
export class BacklogMetrics {
  private readonly reading = new Map<Name, Promise<Sample[] | undefined>>();

  constructor(
    private readonly database: Database,
    private readonly queues: Queues,
    private readonly log: Log,
  ) {}

  /** From a new registry each time, so that a figure which could not be read is absent and not stale. */
  async read(): Promise<string> {
    const samples = await Promise.all([
      this.ask('stockhold_database_up', () => this.fromDatabase()),
      this.queues.present ? this.ask('stockhold_queue_up', () => this.fromQueues()) : [],
    ]);
    const registry = new Registry();
    for (const [name, value, labels = {}] of samples.flat()) {
      const gauge =
        (registry.getSingleMetric(name) as Gauge | undefined) ??
        new Gauge({ name, help: GAUGES[name], labelNames: Object.keys(labels), registers: [registry] });
      gauge.set(labels, value);
    }
    return registry.metrics();
  }

  /** Scrapes share a read that is under way, or they would pile up on a store that is down. */
  private async ask(up: Name, read: () => Promise<Sample[]>): Promise<Sample[]> {
    let reading = this.reading.get(up);
    if (!reading) {
      reading = read()
        .catch((err: unknown) => {
          this.log.sparingly(`cannot read metrics, so ${up} is 0`, err);
          return undefined;
        })
        .finally(() => this.reading.delete(up));
      this.reading.set(up, reading);
    }
    const samples = await within(ANSWER_MS, reading);
    return [[up, samples ? 1 : 0], ...(samples ?? [])];
  }

  private async fromDatabase(): Promise<Sample[]> {
    const holds = await measureOverdueHolds(this.database.manager, POLICY.countUpTo);
    const webhooks = await this.database.query<WebhookBacklog[]>(WEBHOOKS);
    return [
      ['stockhold_overdue_holds', holds.count],
      ['stockhold_oldest_overdue_hold_seconds', holds.age],
      ...webhooks.flatMap(({ id: webhook, paused, lag, pending, dead, missed }): Sample[] => [
        ['stockhold_webhook_lag_seconds', lag, { webhook }],
        ['stockhold_webhook_paused', paused, { webhook }],
        ['stockhold_pending_deliveries', pending, { webhook }],
        ['stockhold_dead_deliveries', dead, { webhook }],
        ['stockhold_missed_deliveries', missed, { webhook }],
      ]),
    ];
  }

  private async fromQueues(): Promise<Sample[]> {
    return (await Promise.all(QUEUE_NAMES.map((name) => samplesOf(this.queues.queue(name))))).flat();
  }
}
