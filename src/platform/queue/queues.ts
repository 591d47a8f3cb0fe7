import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import {
  type BackendFactory,
  createRedisBackend,
  type RedisQueueBackend,
  type JobsOptions,
  type Processor,
  Queue,
  type Worker,
  type WorkerOptions,
} from 'bullmq';
import { Redis } from 'ioredis';
import { Config } from '../config.js';
import { Database } from '../database/database.js';
import { Failure } from '../failure.js';
import { Log } from '../log.js';
import { within } from '../time.js';
import { PatientWorker, RETRY_MS } from './patient-worker.js';
import { postgresBackend } from './postgres-backend.js';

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
  private readonly queues = new Map<string, Queue>();
  private readonly workers: Worker[] = [];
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
    this.backend = config.redisUrl ? createRedisBackend : (postgresBackend as never);
  }

  /** Whether this process runs jobs. */
  get working(): boolean {
    return this.config.role !== 'api';
  }

  queue(name: string): Queue {
    let queue = this.queues.get(name);
    if (!queue) {
      const defaultJobOptions = { removeOnComplete: true, removeOnFail: 100 };
      queue = new Queue(name, { ...this.options(), defaultJobOptions }, this.backend);
      queue.on('error', this.report);
      this.queues.set(name, queue);
    }
    return queue;
  }

  /** Never waits and never fails: adding a job can hang while Redis is down. */
  remind(name: string, job: string, data: object, options: JobsOptions = {}): void {
    this.attempt(() => this.queue(name).add(job, data, options));
  }

  attempt(call: () => Promise<unknown>): void {
    if (this.closed || this.pending >= MAX_PENDING) return;
    this.pending++;
    void call()
      .catch(this.report)
      .finally(() => this.pending--);
  }

  /** For a caller that needs the answer: fails as `unavailable` where BullMQ would wait for its server. */
  async ask<T>(call: () => Promise<T>): Promise<T> {
    const down = this.redis?.status === 'reconnecting';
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
    if (!this.working) return;
    const worker = new PatientWorker(
      name,
      processor,
      { runRetryDelay: RETRY_MS, ...options, ...this.options() },
      this.backend,
    );
    worker.on('error', this.report).on('failed', (job, err) => {
      this.log.sparingly(`job ${name}/${job?.name ?? ''} failed`, err);
    });
    this.workers.push(worker as Worker);
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.closed = true;
    await within(CLOSE_MS, Promise.allSettled(this.workers.map((worker) => worker.close())));
    await within(CLOSE_MS / 3, Promise.allSettled([...this.queues.values()].map((queue) => queue.close())));
    this.redis?.disconnect();
    for (const worker of this.workers) void worker.disconnect().catch(() => undefined);
  }

  private readonly report = (err: unknown): void => {
    if (!this.closed) this.log.sparingly('the job queue is unavailable', err);
  };

  private options(): { connection: Redis; prefix?: string } {
    const { redisUrl } = this.config;
    if (!redisUrl) return { connection: this.database.watch.poolOptions('stockhold-queue') as never };
    this.redis ??= new Redis(redisUrl, {
      maxRetriesPerRequest: null,
      retryStrategy: () => RETRY_MS,
      keepAlive: 5_000,
      // After a failover, the address leads to the new primary and an open connection to the old one.
      reconnectOnError: ({ message }) => message.includes('READONLY'),
    }).on('error', this.report);
    return { connection: this.redis, prefix: `stockhold-${this.database.installationId}` };
  }
}
