import type { DataSource } from 'typeorm';
import { APPLICATION } from './database.js';
import { ENGINE_APPLICATION, FROZEN_AFTER_MS } from './begin.js';

/**
 * A process that froze between statements is ended by PostgreSQL's idle time-out. One that froze in the
 * middle of a message looks busy, and would keep its locks for ever. A transaction outside the engine may
 * have reason to pause, so it is ended only while it holds up a batch. Returns how many were ended.
 */
export async function endFrozenBatches(database: DataSource): Promise<number> {
  const ended = await database.query<unknown[]>(
    `WITH ours AS MATERIALIZED (
       SELECT * FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user)
     SELECT pg_terminate_backend(pid) FROM ours
     WHERE backend_xid IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
       AND state_change < clock_timestamp() - make_interval(secs => $3)
       AND (application_name = $1 OR (application_name = $2 AND pid IN (
         SELECT unnest(pg_blocking_pids(pid)) FROM ours WHERE application_name = $1 AND wait_event_type = 'Lock')))`,
    [ENGINE_APPLICATION, APPLICATION, FROZEN_AFTER_MS / 1000],
  );
  return ended.length;
}
