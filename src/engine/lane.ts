import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { asFailure, Failure } from '../platform/failure.js';
import { type BatchOptions, type BatchResult, NeedsLocks, runBatch } from './batch.js';
import { Blocked } from './blocked.js';
import type { Job } from './job.js';
import { ConnectionLost } from '../platform/database/transaction.js';
import { WaitingLine } from './waiting-line.js';

/** Bounds how long a batch keeps its locks. A single larger command goes alone. */
const BATCH_JOBS = 500;
const BATCH_WEIGHT = 2_500;

/** Races lost in a row before the batch is split. Each retry sees what the winner wrote. */
const RETRIES = 8;

/** The longest that a committed batch waits for the next one to be sent. */
const ANSWER_WITHIN_MS = 4;

/**
 * A batch that queued for an item is taking turns with another process, whose turn it now is. The next
 * batch would only wait at the lock, where nobody can join it, so it gathers for this long instead.
 */
const GIVE_WAY_MS = 2;

const LOCK_TIMEOUT = '55P03';
/** Unique violation, deadlock, and a row that moved. */
const RACES = new Set(['23505', '40P01', '40001']);

export interface CommittedBatch extends BatchResult {
  /** By `performance.now()`. */
  startedAt: number;
  endedAt: number;
}

/** Runs one batch at a time. While it is in flight the next one gathers; a lone request goes at once. */
export class Lane {
  readonly waiting = new WaitingLine();
  private readonly blocked: Blocked;
  private running = false;
  private committed: { jobs: Job[]; result: CommittedBatch; timer: NodeJS.Timeout } | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly options: BatchOptions,
    private readonly report: (result: CommittedBatch) => void,
    private readonly onOutage: (error: unknown) => void,
  ) {
    this.blocked = new Blocked(pool, (jobs) => {
      this.waiting.putBack(jobs);
      this.start();
    });
  }

  submit(job: Job): void {
    this.waiting.admit(job);
    this.start();
  }

  private start(): void {
    if (this.running || this.waiting.length === 0) return;
    this.running = true;
    // After the sockets that are ready now have been read, so that their requests share the batch.
    setImmediate(() => void this.drain());
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      await this.run(this.waiting.take(BATCH_JOBS, BATCH_WEIGHT));
      if (this.committed?.result.queued && this.waiting.length > 0) {
        this.answer();
        await sleep(GIVE_WAY_MS);
      }
    }
    this.running = false;
    this.answer();
  }

  /**
   * A batch is answered once PostgreSQL is busy with the next, so that the two work at the same time.
   * Answered sooner, the next batch's locks would be held while this process writes to sockets.
   */
  private readonly answer = (): void => {
    if (!this.committed) return;
    const { jobs, result, timer } = this.committed;
    this.committed = undefined;
    clearTimeout(timer);
    for (const [index, job] of jobs.entries()) job.resolve(result.outcomes[index]!);
    this.report(result);
  };

  private async run(jobs: Job[]): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        if (this.blocked.active) jobs = await this.blocked.sift(jobs);
        if (jobs.length === 0) return;
        const startedAt = performance.now();
        const batch = await runBatch(this.pool, jobs, this.options, this.answer);
        const result = { ...batch, startedAt, endedAt: performance.now() };
        this.committed = { jobs, result, timer: setTimeout(this.answer, ANSWER_WITHIN_MS) };
        return;
      } catch (error) {
        if (attempt > RETRIES || !(await this.canRetry(jobs, error))) return this.fail(jobs, error);
      }
    }
  }

  private async canRetry(jobs: Job[], error: unknown): Promise<boolean> {
    const { code = '' } = error as { code?: string };
    if (code !== LOCK_TIMEOUT) return error instanceof NeedsLocks || RACES.has(code);
    return this.blocked.discover(jobs).then(
      () => true,
      () => false,
    );
  }

  /** An outage fails everyone. Any other error is some command's own, and halving finds which. */
  private async fail(jobs: Job[], error: unknown): Promise<void> {
    const outage = error instanceof ConnectionLost || asFailure(error)?.code === 'unavailable';
    if (outage) {
      this.onOutage(error);
      const failure = new Failure(
        'unavailable',
        'The database did not confirm the request. Retry with the same Idempotency-Key.',
      );
      for (const job of jobs) job.reject(failure);
    } else if (jobs.length === 1) {
      jobs[0]!.reject(
        error instanceof NeedsLocks ? new Failure('unavailable', 'The cart or kit keeps changing.') : error,
      );
    } else {
      const half = Math.ceil(jobs.length / 2);
      await this.run(jobs.slice(0, half));
      await this.run(jobs.slice(half));
    }
  }
}
