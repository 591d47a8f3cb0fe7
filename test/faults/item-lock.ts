import type { Client } from 'pg';
import type { TestDatabase } from '../support/database.js';
import { eventually } from '../support/service.js';
import { LOCK_ITEM } from '../support/tables.js';

/** Holds the item's row lock until the connection is ended. */
export async function lockItem(db: TestDatabase, sku: string) {
  const client = await db.connect();
  await client.query('BEGIN');
  await client.query(LOCK_ITEM, [sku]);
  return client;
}

export const untilWaitedFor = (lock: Client) =>
  eventually(async () => {
    const { rowCount } = await lock.query(
      'SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))',
    );
    expect(rowCount).toBeGreaterThan(0);
  });
