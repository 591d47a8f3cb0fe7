import type { Database } from '../../platform/database/database.js';

// Busiest in the afternoon, at about the rate of the live traffic.
const MADE_UP_WEEK = `
  INSERT INTO stockhold.activity (minute, held, confirmed, expired)
  SELECT minute, carts, carts * (0.55 + random() * 0.15), carts * (0.15 + random() * 0.15)
  FROM (SELECT minute, (20 - 14 * cos((extract(hour FROM minute) + extract(minute FROM minute) / 60 - 3) * pi() / 12))
                       * (0.5 + random()) AS carts
        FROM generate_series(1, 7 * 24 * 60) ago,
             LATERAL (SELECT date_trunc('minute', now()) - ago * interval '1 minute' AS minute) past) minutes
  ON CONFLICT DO NOTHING`;

/** Gives the overview's chart a week to show. No orders stand behind these figures. */
export async function makeUpPast(database: Database): Promise<void> {
  await database.query(MADE_UP_WEEK);
}
