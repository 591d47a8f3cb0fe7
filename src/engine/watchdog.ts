import type { DataSource } from 'typeorm';
import { ENGINE_APPLICATION, FROZEN_AFTER_MS } from './sql/begin.js';

/**
 * A process that froze between statements is ended by PostgreSQL's idle time-out. One that froze in the
 * middle of a message looks busy, and would keep its locks for ever. Returns how many were ended.
 */
export async function endFrozenBatches(database: DataSource): Promise<number> {
  const ended = await database.query<unknown[]>(
    `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
     WHERE datname = current_database() AND usename = current_user AND application_name = $1
       AND backend_xid IS NOT NULL AND wait_event IN ('ClientRead', 'ClientWrite')
       AND state_change < clock_timestamp() - make_interval(secs => $2)`,
    [ENGINE_APPLICATION, FROZEN_AFTER_MS / 1000],
  );
  return ended.length;
}
