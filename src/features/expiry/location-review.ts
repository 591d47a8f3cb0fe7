import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { review } from '../../inventory/commands/review.js';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { stockToReview } from '../../store/locations.js';
import { Settling } from './settling.js';

export const REVIEW_LOCATIONS = 'review-locations';

const SWEEP_MS = 10_000;
const STEP = 500;

/** Retires lots after each location's midnight, and applies an edit of a location to the stock in it. */
@Injectable()
export class LocationReview {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    private readonly settling: Settling,
    sweeps: Sweeps,
  ) {
    sweeps.every(REVIEW_LOCATIONS, SWEEP_MS, (signal) => this.reviewDue(signal));
  }

  private async reviewDue(signal: AbortSignal): Promise<void> {
    for await (const balances of stockToReview(this.database.manager, STEP)) {
      if (signal.aborted) return;
      // Whoever made a small change is waiting for all of it. The sweep of unsettled items does the rest.
      for (const sku of await this.engine.result(review(balances))) await this.settling.settleIfSmall(sku);
    }
  }
}
