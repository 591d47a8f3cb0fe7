import { Injectable } from '@nestjs/common';
import { Engine } from '../../engine/engine.js';
import { EXPIRY_NOTICE_DAYS } from '../../inventory/announce.js';
import { review } from '../../inventory/commands/review.js';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';

export const REVIEW_LOCATIONS = 'review-locations';

const SWEEP_MS = 10_000;
const STEP = 500;

const DUE = `
  SELECT code, revision, today, reviewed_on AS "reviewedOn"
  FROM stockhold.locations, LATERAL (SELECT (stockhold.clock() AT TIME ZONE time_zone)::date AS today) local
  WHERE reviewed_on IS DISTINCT FROM today`;

// After an edit, all the stock that is there. On a new day, the lots near enough to a date that matters.
const AFFECTED = `
  SELECT b.sku, b.lot, b.location
  FROM stockhold.balances b
  JOIN json_to_recordset($1) AS due (code text, today date, "reviewedOn" date) ON due.code = b.location
  WHERE (b.sku, b.lot, b.location) > ($2, $3, $4) AND b.on_hand > 0 AND (
    due."reviewedOn" IS NULL OR (b.expires_on < 'infinity' AND b.expires_on >= due."reviewedOn" AND b.expires_on <=
      due.today + ${EXPIRY_NOTICE_DAYS} + (SELECT min_shelf_life_days FROM stockhold.items i WHERE i.sku = b.sku)))
  ORDER BY b.sku, b.lot, b.location LIMIT ${STEP}`;

// A location edited meanwhile stays due.
const DONE = `
  UPDATE stockhold.locations l SET reviewed_on = due.today
  FROM json_to_recordset($1) AS due (code text, revision integer, today date)
  WHERE l.code = due.code AND l.revision = due.revision`;

/** Retires lots after each location's midnight, and applies an edit of a location to the stock in it. */
@Injectable()
export class LocationReview {
  constructor(
    private readonly engine: Engine,
    private readonly database: Database,
    sweeps: Sweeps,
  ) {
    sweeps.every(REVIEW_LOCATIONS, SWEEP_MS, (signal) => this.reviewDue(signal));
  }

  private async reviewDue(signal: AbortSignal): Promise<void> {
    const locations = await this.database.query<object[]>(DUE);
    if (locations.length === 0) return;
    const due = JSON.stringify(locations);
    let after = ['', '', ''];
    while (!signal.aborted) {
      const balances = await this.database.query<Record<'sku' | 'lot' | 'location', string>[]>(AFFECTED, [
        due,
        ...after,
      ]);
      const last = balances.at(-1);
      if (!last) {
        await this.database.query(DONE, [due]);
        return;
      }
      await this.engine.result(review(balances));
      after = [last.sku, last.lot, last.location];
    }
  }
}
