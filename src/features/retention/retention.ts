import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Config } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { newSteps, type Step } from './steps.js';

export const PRUNE = 'prune';

const SWEEP_MS = 60_000;

/** Prunes what has aged, in steps that checkout does not notice. The ledger is not among them. */
@Injectable()
export class Retention {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    sweeps: Sweeps,
  ) {
    sweeps.every(PRUNE, SWEEP_MS, (signal) => this.prune(signal));
  }

  private async prune(signal: AbortSignal): Promise<void> {
    const steps = newSteps(this.config.retentionDays);
    const restUntil = performance.now() + SWEEP_MS;
    // In turn, so that a long backlog in one table does not let the others grow.
    for (let more = true; more && !signal.aborted;) {
      const started = performance.now();
      more = false;
      for (const step of steps) if (await this.take(step)) more = true;
      // A sweep that outlasts its minute is falling behind, and can no longer afford to rest.
      if (more && started < restUntil) await sleep(performance.now() - started);
    }
  }

  /** One process at a time, or two could each leave an event for the other to delete. */
  private take(step: Step): Promise<boolean> {
    return this.database.transaction('READ COMMITTED', async (manager) => {
      // The planner cannot see how few rows a step has, and would spend longer compiling than running.
      await manager.query(
        `SET LOCAL jit = off; SELECT pg_advisory_xact_lock(hashtext('stockhold retention'))`,
      );
      return step(manager);
    });
  }
}
