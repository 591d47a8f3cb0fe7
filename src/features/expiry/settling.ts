import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { lastStep, settleStep, STEP_ORDERS } from '../../inventory/commands/settle-step.js';
import { LIMITS } from '../../limits.js';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { findStranded, findUnsettled } from '../../store/unsettled.js';

export const SETTLE_ITEMS = 'settle-items';

const SWEEP_MS = 5_000;

/** Finishes changes that were too large for one transaction. All that it needs is stored, so it resumes after a crash. */
@Injectable()
export class Settling {
  /** The items that this process has last seen unsettled. */
  private readonly noticed = new Set<string>();

  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    sweeps: Sweeps,
  ) {
    sweeps.every(SETTLE_ITEMS, SWEEP_MS, (signal) => this.settleAll(signal));
    engine.on('batch', ({ lane, books }) => {
      if (lane === 'read') return;
      for (const [sku, stock] of books.stocks) {
        if (!stock?.item.unsettled) this.noticed.delete(sku);
        else if (!this.noticed.has(sku)) {
          this.noticed.add(sku);
          sweeps.schedule(SETTLE_ITEMS, { jobId: `settle-${Math.floor(books.now / 100)}` });
        }
      }
    });
  }

  /** Takes as many steps as the largest change that is finished before its answer. */
  async settleIfSmall(sku: string): Promise<void> {
    const steps = this.stepsOf(sku);
    for (let orders = -2 * STEP_ORDERS; orders <= LIMITS.ordersSettled; orders += STEP_ORDERS) {
      if ((await steps.next()).done) return;
    }
  }

  private async *stepsOf(sku: string): AsyncGenerator<void, void> {
    const { engine } = this;
    do {
      for (const ids of await findStranded(this.database.manager, sku, STEP_ORDERS)) {
        while (!(await engine.result(settleStep(sku, ids)))) yield;
        yield;
      }
      yield;
    } while (!(await engine.result(lastStep(sku))));
  }

  /** Items take turns, so that a small change does not wait for a huge one. */
  private async settleAll(signal: AbortSignal): Promise<void> {
    const underWay = new Map<string, AsyncGenerator<void, void>>();
    do {
      for (const sku of await findUnsettled(this.database.manager))
        underWay.getOrInsertComputed(sku, () => this.stepsOf(sku));
      for (const [sku, steps] of underWay) {
        if (signal.aborted) return;
        if ((await steps.next()).done) underWay.delete(sku);
      }
    } while (underWay.size > 0);
  }
}
