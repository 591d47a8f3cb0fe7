import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { Log } from '../log.js';
import { oneAtATime } from '../time.js';
import { Queues } from './queues.js';

export const SWEEPS_QUEUE = 'sweeps';

interface Sweep {
  everyMs: number;
  run: () => Promise<void>;
  lastRun: number;
}

/** Scheduled work. A sweep must be harmless to run twice, at once, in two processes. */
@Injectable()
export class Sweeps implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly sweeps = new Map<string, Sweep>();
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly queues: Queues,
    private readonly log: Log,
  ) {}

  /** Call it from a constructor. A long task should stop between steps once `signal` is aborted. */
  every(name: string, everyMs: number, task: (signal: AbortSignal) => Promise<void>): void {
    const { signal } = this.stopping;
    const run = oneAtATime(async () => {
      if (!signal.aborted) await task(signal);
    });
    this.sweeps.set(name, { everyMs, run, lastRun: -Infinity });
  }

  /** Has some worker run the sweep after `delay`, out of turn. A job whose id is already queued is not added. */
  schedule(name: string, options: { delay?: number; jobId?: string } = {}): void {
    if (this.queues.present) this.queues.remind(SWEEPS_QUEUE, name, {}, options);
    else if (this.queues.working && !options.delay) this.runUnwatched(name);
  }

  /** Runs the sweep here and now. */
  run(name: string): Promise<void> {
    const sweep = this.sweeps.get(name);
    if (!sweep) return Promise.reject(new Error(`there is no sweep named ${name}`));
    sweep.lastRun = performance.now();
    return sweep.run();
  }

  onApplicationBootstrap(): void {
    if (!this.queues.working) return;
    this.queues.work(SWEEPS_QUEUE, (job) => this.run(job.name), { concurrency: 32 });
    this.catchUp();
    this.timer = setInterval(() => {
      this.catchUp();
    }, 500);
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
    this.stopping.abort();
  }

  /** A sweep that is late means that the queue is down or has been emptied, schedules and all. */
  private catchUp(): void {
    for (const [name, { everyMs, lastRun }] of this.sweeps) {
      if (performance.now() - lastRun < everyMs * (this.queues.present ? 1.5 : 1)) continue;
      this.queues.attempt(() =>
        this.queues.queue(SWEEPS_QUEUE).upsertJobScheduler(name, { every: everyMs }, { name }),
      );
      this.runUnwatched(name);
    }
  }

  private runUnwatched(name: string): void {
    this.run(name).catch((err: unknown) => {
      if (!this.stopping.signal.aborted) this.log.sparingly(`sweep ${name} failed`, err);
    });
  }
}
