import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import {
  type BackendFactory,
  createPostgresBackend,
  createRedisBackend,
  type RedisQueueBackend,
  type JobsOptions,
  type Processor,
  Queue,
  Worker,
  type WorkerOptions,
} from 'bullmq';
import { Redis } from 'ioredis';
import { Config } from '../config.js';
import { Database } from '../database/database.js';
import { Failure } from '../failure.js';
import { Log } from '../log.js';
import { within } from '../time.js';
import { redisAddress } from './redis-address.js';

const RETRY_MS = 1_000;
/** Jobs that may be on their way to a queue that does not answer. */
const MAX_PENDING = 1_000;
const CLOSE_MS = 3_000;
const ANSWER_MS = 2_000;

/**
 * BullMQ, on Redis when one is set and on PostgreSQL otherwise. A job is only ever a reminder to look
 * at the database, so losing one delays work and loses none.
 */
@Injectable()
export class Queues implements BeforeApplicationShutdown {
  /** False behind a pooler with no Redis: the PostgreSQL queue needs sessions of its own. Sweeps then do all the work. */
  readonly present: boolean;
  private readonly queues = new Map<string, Queue>();
  /** Each with the way to start its replacement. */
  private readonly workers = new Map<Worker, () => void>();
  private readonly backend: BackendFactory<RedisQueueBackend>;
  private redis: Redis | undefined;
  private pending = 0;
  private closed = false;

  constructor(
    private readonly config: Config,
    private readonly database: Database,
    private readonly log: Log,
  ) {
    // The two back ends have one interface, and differ only in the type of their connection.
    this.backend = config.redisUrl ? createRedisBackend : (createPostgresBackend as never);
    this.present = Boolean(config.redisUrl) || !database.watch.primary.pooled;
    if (config.redisUrl) return;
    if (!this.present)
      log.info({}, 'jobs run without a queue, since PostgreSQL is behind a pooler and there is no Redis');
    // BullMQ keeps to the server that it was first given.
    database.watch.on('moved', () => {
      for (const queue of [...this.queues.values()]) this.dropQueue(queue);
      for (const worker of [...this.workers.keys()]) this.replaceWorker(worker);
    });
  }

  /** Whether this process runs jobs. */
  get working(): boolean {
    return this.config.role !== 'api';
  }

  queue(name: string): Queue {
    return this.queues.getOrInsertComputed(name, () => {
      const defaultJobOptions = { removeOnComplete: true, removeOnFail: 100 };
      const queue = new Queue(name, { ...this.options(), defaultJobOptions }, this.backend);
      // BullMQ gives up for good if its first connection fails.
      queue.waitUntilReady().catch(() => setTimeout(() => this.dropQueue(queue), RETRY_MS).unref());
      return queue.on('error', this.report);
    });
  }

  /** Never waits and never fails: adding a job can hang while Redis is down. */
  remind(name: string, job: string, data: object, options: JobsOptions = {}): void {
    this.attempt(() => this.queue(name).add(job, data, options));
  }

  attempt(call: () => Promise<unknown>): void {
    if (this.closed || !this.present || this.pending >= MAX_PENDING) return;
    this.pending++;
    void call()
      .catch(this.report)
      .finally(() => this.pending--);
  }

  /** For a caller that needs the answer: fails as `unavailable` where BullMQ would wait for its server. */
  async ask<T>(call: () => Promise<T>): Promise<T> {
    const down = !this.present || this.redis?.status === 'reconnecting';
    const answer = down ? undefined : await within(ANSWER_MS, Promise.all([call()]));
    if (!answer) throw new Failure('unavailable', 'The job queue does not answer.');
    return answer[0];
  }

  /** Does nothing in the `api` role. */
  work<Data>(
    name: string,
    processor: Processor<Data>,
    options: Partial<Omit<WorkerOptions, 'connection'>> = {},
  ): void {
    if (!this.working || !this.present || this.closed) return;
    const worker = new Worker(
      name,
      processor,
      { runRetryDelay: RETRY_MS, ...options, ...this.options() },
      this.backend,
    );
    this.workers.set(worker as Worker, () => this.work(name, processor, options));
    worker
      .waitUntilReady()
      .catch(() => setTimeout(() => this.replaceWorker(worker as Worker), RETRY_MS).unref());
    worker.on('error', (err) => {
      this.report(err);
      void this.rest(worker as Worker);
    });
    worker.on('failed', (job, err) => {
      this.log.sparingly(`job ${name}/${job?.name ?? ''} failed`, err);
    });
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.closed = true;
    await within(CLOSE_MS, Promise.allSettled(this.workers.keys().map((worker) => worker.close())));
    await within(CLOSE_MS / 3, Promise.allSettled(this.queues.values().map((queue) => queue.close())));
    this.redis?.disconnect();
    for (const worker of this.workers.keys()) void worker.disconnect().catch(() => undefined);
  }

  private readonly report = (err: unknown): void => {
    if (!this.closed) this.log.sparingly('the job queue is unavailable', err);
  };

  /**
   * BullMQ pauses only after a refused connection. After any other error, such as a server that is still
   * starting or is out of memory, it would ask for the next job again at once, thousands of times a second.
   */
  private async rest(worker: Worker): Promise<void> {
    if (worker.isPaused()) return;
    await worker.pause(true);
    await sleep(RETRY_MS, undefined, { ref: false });
    if (!this.closed && this.workers.has(worker)) await worker.resume();
  }

  private dropQueue(queue: Queue): void {
    if (this.queues.get(queue.name) === queue) this.queues.delete(queue.name);
    queue.close().catch(() => undefined);
  }

  private replaceWorker(worker: Worker): void {
    const startAnother = this.workers.get(worker);
    this.workers.delete(worker);
    worker.close(true).catch(() => undefined);
    startAnother?.();
  }

  private options(): { connection: Redis; prefix?: string } {
    const { redisUrl } = this.config;
    if (!redisUrl) {
      const { watch } = this.database;
      const connection = { ...watch.primary.clientOptions('stockhold-queue'), onConnect: watch.admit };
      return { connection: { ...connection, schema: 'stockhold_queue', migrate: true, max: 2 } as never };
    }
    const { url, options } = redisAddress(redisUrl);
    this.redis ??= new Redis(url, {
      ...options,
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MS,
      sentinelRetryStrategy: () => RETRY_MS,
      keepAlive: 5_000,
      // After a failover, the address leads to the new primary and an open connection to the old one.
      reconnectOnError: ({ message }) => message.includes('READONLY'),
    }).on('error', this.report);
    return { connection: this.redis, prefix: `stockhold-${this.database.installationId}` };
  }
}
