import { Injectable } from '@nestjs/common';
import { Database } from '../../platform/database/database.js';
import { Sweeps } from '../../platform/queue/sweeps.js';
import { type ActivityDto, type OverviewDto, PERIODS } from './overview.dto.js';

export const COUNT_ACTIVITY = 'count-activity';

const SWEEP_MS = 2_000;
/** The most events that one statement reads. */
export const ACTIVITY_STEP = 50_000;

const byMinute = (events: string): string => `
  SELECT date_bin('1 minute', created_at, 'epoch') AS minute,
         count(*) FILTER (WHERE type = 'reservation.held') AS held,
         count(*) FILTER (WHERE type = 'reservation.confirmed') AS confirmed,
         count(*) FILTER (WHERE type = 'reservation.expired') AS expired
  FROM stockhold.events WHERE ${events} GROUP BY 1`;

// One statement under the cursor's lock, so that each event is counted once however many workers run.
const COUNT_STEP = `
  WITH span AS MATERIALIZED (
    SELECT c.last_id AS after, least(c.last_id + ${ACTIVITY_STEP}, e.last_id) AS upto
    FROM stockhold.activity_cursor c, stockhold.event_counter e
    WHERE c.last_id < e.last_id FOR UPDATE OF c SKIP LOCKED
  ), added AS (
    INSERT INTO stockhold.activity AS a
    ${byMinute('id > (SELECT after FROM span) AND id <= (SELECT upto FROM span)')}
    ON CONFLICT (minute) DO UPDATE SET held = a.held + excluded.held,
      confirmed = a.confirmed + excluded.confirmed, expired = a.expired + excluded.expired
  ), pruned AS (
    DELETE FROM stockhold.activity
    WHERE minute < (SELECT stockhold.clock()) - interval '8 days' AND EXISTS (SELECT FROM span)
  ), moved AS (
    UPDATE stockhold.activity_cursor SET last_id = upto FROM span
  )
  SELECT upto - after AS size FROM span`;

// What the sweep has counted, and the newest of what it has not.
const OVER = `
  WITH bounds AS MATERIALIZED (
    SELECT date_bin($1::interval, stockhold.clock(), 'epoch') - $1::interval * ($2::int - 1) AS start,
           greatest(c.last_id, e.last_id - ${ACTIVITY_STEP}) AS after, e.last_id AS upto,
           e.last_id - c.last_id <= ${ACTIVITY_STEP} AS complete
    FROM stockhold.activity_cursor c, stockhold.event_counter e LIMIT 1
  ), sums AS (
    SELECT date_bin($1::interval, minute, 'epoch') AS at,
           sum(held) AS held, sum(confirmed) AS confirmed, sum(expired) AS expired
    FROM (SELECT minute, held, confirmed, expired FROM stockhold.activity
          WHERE minute >= (SELECT start FROM bounds)
          UNION ALL ${byMinute('id > (SELECT after FROM bounds) AND id <= (SELECT upto FROM bounds)')}) minutes
    GROUP BY 1
  )
  SELECT span.at, complete,
         coalesce(held, 0) AS held, coalesce(confirmed, 0) AS confirmed, coalesce(expired, 0) AS expired
  FROM bounds
  CROSS JOIN LATERAL (SELECT start + $1::interval * n AS at FROM generate_series(0, $2::int - 1) n) span
  LEFT JOIN sums USING (at) ORDER BY span.at`;

/** Holds, payments and expiries over time. They are counted from the events, so checkout writes nothing for them. */
@Injectable()
export class Activity {
  constructor(
    private readonly database: Database,
    sweeps: Sweeps,
  ) {
    sweeps.every(COUNT_ACTIVITY, SWEEP_MS, async (signal) => {
      while (!signal.aborted) {
        const [step] = await this.query<{ size: number }>(COUNT_STEP);
        if (step?.size !== ACTIVITY_STEP) return;
      }
    });
  }

  async over(period: keyof typeof PERIODS): Promise<Pick<OverviewDto, 'activity' | 'activityComplete'>> {
    const { minutes, buckets } = PERIODS[period];
    type Row = Omit<ActivityDto, 'from'> & { at: Date; complete: boolean };
    const rows = await this.query<Row>(OVER, [`${minutes} minutes`, buckets]);
    return {
      activity: rows.map(({ at, held, confirmed, expired }) => ({
        from: at.toISOString(),
        held,
        confirmed,
        expired,
      })),
      activityComplete: rows[0]!.complete,
    };
  }

  /** The planner cannot see that the range of ids is small, and would spend longer compiling than running. */
  private query<Row>(sql: string, values?: unknown[]): Promise<Row[]> {
    return this.database.transaction('READ COMMITTED', async (manager) => {
      await manager.query('SET LOCAL jit = off');
      return manager.query<Row[]>(sql, values);
    });
  }
}
