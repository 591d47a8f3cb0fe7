import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { asFailure, Failure } from '../platform/failure.js';
import { Outdated } from '../store/batch/hydrator.js';
import { type BatchOptions, type BatchResult, runBatch } from './batch.js';
import { Blocked } from './blocked.js';
import type { Task } from './task.js';
import { ConnectionLost } from '../platform/database/transaction.js';
import { WaitingLine } from './waiting-line.js';

/** Bounds how long a batch keeps its locks. A single larger command goes alone. */
const BATCH_TASKS = 500;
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
  private committed: { tasks: Task[]; result: CommittedBatch; timer: NodeJS.Timeout } | undefined;

  constructor(
    private readonly pool: Pool,
    private readonly options: BatchOptions,
    private readonly report: (result: CommittedBatch) => void,
    private readonly onOutage: (error: unknown) => void,
  ) {
    this.blocked = new Blocked(pool, (tasks) => {
      this.waiting.putBack(tasks);
      this.start();
    });
  }

  submit(task: Task): void {
    this.waiting.admit(task);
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
      await this.run(this.waiting.take(BATCH_TASKS, BATCH_WEIGHT));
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
    const { tasks, result, timer } = this.committed;
    this.committed = undefined;
    clearTimeout(timer);
    for (const [index, task] of tasks.entries()) task.resolve(result.outcomes[index]!);
    this.report(result);
  };

  private async run(tasks: Task[]): Promise<void> {
    for (let attempt = 1; ; attempt++) {
      try {
        if (this.blocked.active) tasks = await this.blocked.sift(tasks);
        if (tasks.length === 0) return;
        const startedAt = performance.now();
        const batch = await runBatch(this.pool, tasks, this.options, this.answer);
        const result = { ...batch, startedAt, endedAt: performance.now() };
        this.committed = { tasks, result, timer: setTimeout(this.answer, ANSWER_WITHIN_MS) };
        return;
      } catch (error) {
        if (attempt > RETRIES || !(await this.canRetry(tasks, error))) return this.fail(tasks, error);
      }
    }
  }

  private async canRetry(tasks: Task[], error: unknown): Promise<boolean> {
    const { code = '' } = error as { code?: string };
    if (code !== LOCK_TIMEOUT) return error instanceof Outdated || RACES.has(code);
    return this.blocked.discover(tasks).then(
      () => true,
      () => false,
    );
  }

  /** An outage fails everyone. Any other error is some command's own, and halving finds which. */
  private async fail(tasks: Task[], error: unknown): Promise<void> {
    const outage = error instanceof ConnectionLost || asFailure(error)?.code === 'unavailable';
    if (outage) {
      this.onOutage(error);
      const failure = new Failure(
        'unavailable',
        'The database did not confirm the request. Retry with the same Idempotency-Key.',
      );
      for (const task of tasks) task.reject(failure);
    } else if (tasks.length === 1) {
      tasks[0]!.reject(
        error instanceof Outdated ? new Failure('unavailable', 'The cart or kit keeps changing.') : error,
      );
    } else {
      const half = Math.ceil(tasks.length / 2);
      await this.run(tasks.slice(0, half));
      await this.run(tasks.slice(half));
    }
  }
}
