import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Log } from '../../platform/log.js';
import { Queues } from '../../platform/queue/queues.js';
import { within } from '../../platform/time.js';
import { DeliveryWorker } from './delivery-worker.js';
import { DUE } from './delivery-worker.sql.js';
import { POLICY } from './policy.js';
import { Transport } from './transport.js';

export const WEBHOOKS_QUEUE = 'webhooks';

const LOOK_MS = 250;
/** A job that nobody has begun by now was lost, or the queue is down. */
const QUEUE_PATIENCE_MS = 1_500;
const SHUTDOWN_GRACE_MS = 2_000;

/** Queues one job for each endpoint that has something to send. The job names the endpoint and nothing else. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly stopping = new AbortController();
  private readonly running = new Map<string, Promise<void>>();
  private waitingSince = new Map<string, number>();

  constructor(
    private readonly database: Database,
    private readonly queues: Queues,
    private readonly worker: DeliveryWorker,
    private readonly transport: Transport,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.queues.working) return;
    this.queues.work<{ webhookId: string }>(WEBHOOKS_QUEUE, (job) => this.serve(job.data.webhookId), {
      concurrency: POLICY.endpoints,
    });
    void this.watch();
  }

  /** Records what was delivered and gives up the claims, so that the next process repeats and waits for nothing. */
  async onModuleDestroy(): Promise<void> {
    this.stopping.abort();
    const finished = Promise.allSettled(this.running.values());
    await within(SHUTDOWN_GRACE_MS, finished);
    await this.transport.close();
    await within(SHUTDOWN_GRACE_MS, finished);
  }

  private async watch(): Promise<void> {
    const { signal } = this.stopping;
    while (!signal.aborted) {
      await this.dispatch().catch(this.report);
      await sleep(LOOK_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  private async dispatch(): Promise<void> {
    const due = await this.database.query<{ id: string }[]>(DUE);
    const now = performance.now();
    this.waitingSince = new Map(due.map(({ id }) => [id, this.waitingSince.get(id) ?? now]));
    for (const [webhookId, since] of this.waitingSince) {
      if (now - since > QUEUE_PATIENCE_MS) this.serve(webhookId).catch(this.report);
      // A failed job that was kept would keep its id, and so bar the next one.
      else
        this.queues.remind(
          WEBHOOKS_QUEUE,
          'deliver',
          { webhookId },
          { jobId: webhookId, removeOnFail: true },
        );
    }
  }

  private async serve(webhookId: string): Promise<void> {
    const { signal } = this.stopping;
    if (signal.aborted || this.running.has(webhookId)) return;
    this.waitingSince.delete(webhookId);
    const run = this.worker.serve(webhookId, signal).finally(() => this.running.delete(webhookId));
    this.running.set(webhookId, run);
    await run;
  }

  private readonly report = (err: unknown): void => {
    if (!this.stopping.signal.aborted) this.log.sparingly('cannot send webhooks', err);
  };
}
