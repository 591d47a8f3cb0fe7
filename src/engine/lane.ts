import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'pg';
import { isLockTimeout } from '../platform/database/begin.js';
import { asFailure, Failure } from '../platform/failure.js';
import { Outdated } from '../store/batch/hydrator.js';
import { type BatchOptions, type BatchResult, runBatch } from './batch.js';
import { Blocked, NeedLockedRows } from './blocked.js';
import type { Task } from './task.js';
import { ConnectionLost } from '../platform/database/transaction.js';
import { firstBatch } from './turns.js';
import { WaitingLine } from './waiting-line.js';
import { BATCH_WEIGHT, LARGE, Overweight, weightOf } from './weight.js';

/** Races lost in a row before the batch is split. Each retry sees what the winner wrote. */
const RETRIES = 8;

/** The longest that a committed batch waits for the next one to be sent. */
const ANSWER_WITHIN_MS = 4;

/**
 * A batch that queued for an item is taking turns with another process, whose turn it now is. The next
 * batch would only wait at the lock, where nobody can join it, so it gathers for this long instead.
 */
const GIVE_WAY_MS = 2;

/** A long batch rests this long for each checkout that came during it, so a busy shop gets half the time. */
const REST_MS = 2;
/** Shoppers do not notice a batch within both, such as an import's, which resting would slow by half. */
const SHORT = { ms: 80, weight: 2 * BATCH_WEIGHT };

/** Unique violation, deadlock, and a row that moved. */
const RACES = new Set(['23505', '40P01', '40001']);

export interface CommittedBatch extends BatchResult {
  /** By `performance.now()`. */
  startedAt: number;
  endedAt: number;
}

/** Runs one batch at a time. While it is in flight the next one gathers; a lone request goes at once. */
export class Lane {
  private readonly blocked: Blocked;
  private readonly options: BatchOptions;
  private forLarge: Lane | undefined;
  private twin: Lane | undefined;
  private favoured: Lane | undefined;
  private submitted = 0;
  private running = false;
  private inFlight: Task[] = [];
  private committed: { tasks: Task[]; result: CommittedBatch; timer: NodeJS.Timeout } | undefined;

  constructor(
    private readonly pool: Pool,
    options: Pick<BatchOptions, 'readOnly' | 'patienceMs' | 'scales'>,
    private readonly report: (result: CommittedBatch) => void,
    private readonly onOutage: (error: unknown) => void,
    readonly waiting = new WaitingLine(),
  ) {
    this.blocked = new Blocked(pool, (tasks) => {
      this.waiting.putBack(tasks);
      this.start();
    });
    this.options = { ...options, heaviest: Infinity, lockedRows: this.blocked.rows };
  }

  /** Large commands then run beside this lane's batches, and delay only those who want the same items. */
  sendLargeTo(lane: Lane): void {
    this.forLarge = lane;
    this.options.heaviest = LARGE;
  }

  /** After each large batch, those whom it kept waiting there, for an item or for the event loop, go first. */
  giveWayTo(lane: Lane): void {
    this.favoured = lane;
  }

  /** Reads take no locks, so while more wait than a batch holds, one is decided while PostgreSQL reads another. */
  addTwin(): void {
    this.twin = new Lane(this.pool, this.options, this.report, this.onOutage, this.waiting);
    this.twin.favoured = this.favoured;
  }

  submit(task: Task): void {
    if (task.weight > this.options.heaviest) {
      this.forLarge!.submit(task);
      return;
    }
    this.submitted += 1;
    this.waiting.admit(task);
    (this.running && task.weight > LARGE ? (this.twin ?? this) : this).start();
  }

  private start(): void {
    if (this.running || this.waiting.length === 0) return;
    this.running = true;
    // After the sockets that are ready now have been read, so that their requests share the batch.
    setImmediate(() => void this.drain());
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) {
      const submitted = this.favoured?.submitted ?? 0;
      const tasks = this.waiting.take();
      this.twin?.start();
      await this.run(tasks);
      const ran = this.inFlight;
      this.inFlight = [];
      const result = this.committed?.result;
      if (result && this.favoured && weightOf(ran) > LARGE) {
        this.answer();
        const ms = result.endedAt - result.startedAt;
        const isShort = ms <= SHORT.ms && weightOf(ran) <= SHORT.weight;
        await this.favoured.catchUp(submitted, ms, isShort ? 0 : REST_MS);
      } else if (result?.queued && this.waiting.length > 0) {
        this.answer();
        await sleep(GIVE_WAY_MS);
      }
    }
    this.running = false;
    this.answer();
  }

  /** Resolves when all who have asked by now are served and the lane has had its rest, or after `ms`. */
  private async catchUp(submittedBefore: number, ms: number, restMs: number): Promise<void> {
    // Requests that came while the event loop was busy have yet to be read.
    await nextTurn();
    await nextTurn();
    const now = performance.now();
    const restUntil = now + (this.submitted - submittedBefore) * restMs;
    const isBehind = () =>
      performance.now() < restUntil ||
      this.inFlight.some((task) => task.queuedAt < now) ||
      this.waiting.hasAnyFrom(now) ||
      this.blocked.parked.hasAnyFrom(now);
    while (isBehind() && performance.now() < now + ms) await sleep(1);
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
    for (let retries = 0; ;) {
      try {
        this.inFlight = tasks;
        if (this.blocked.hasItems) tasks = await this.blocked.sift(tasks);
        if (tasks.length === 0) return;
        const startedAt = performance.now();
        const batch = await runBatch(this.pool, tasks, this.options, this.answer);
        const result = { ...batch, startedAt, endedAt: performance.now() };
        this.committed = { tasks, result, timer: setTimeout(this.answer, ANSWER_WITHIN_MS) };
        return;
      } catch (error) {
        if (error instanceof Overweight) tasks = this.lighten(tasks);
        else if (error instanceof NeedLockedRows) tasks = this.blocked.setAside(tasks, error);
        else if (++retries > RETRIES || !(await this.canRetry(tasks, error))) return this.fail(tasks, error);
      }
    }
  }

  /** What is left of a batch once its tasks have their true weights. */
  private lighten(tasks: Task[]): Task[] {
    const { heaviest } = this.options;
    for (const task of tasks) if (task.weight > heaviest) this.submit(task);
    const ours = tasks.filter((task) => task.weight <= heaviest);
    // A large one that came in among small ones must wait for its turn.
    const small = ours.filter((task) => task.weight <= LARGE);
    const kept = new Set(firstBatch(small.length > 0 ? small : ours));
    this.waiting.putBack(ours.filter((task) => !kept.has(task)));
    return [...kept];
  }

  private async canRetry(tasks: Task[], error: unknown): Promise<boolean> {
    const { code = '' } = error as { code?: string };
    if (!isLockTimeout(error)) return error instanceof Outdated || RACES.has(code);
    return this.blocked.discover(tasks, error).then(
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
