import { times } from '../api/fixtures.js';
import { TestDatabase } from '../support/database.js';
import { eventually, spawnService } from '../support/service.js';

/** A process with `removeSql` taken out of its statements. */
export function spawnWithout(db: TestDatabase, role: string, removeSql?: RegExp) {
  const rewriting = removeSql && {
    NODE_OPTIONS: `--import ${new URL('rewrite-sql.js', import.meta.url).href}`,
    REMOVE_SQL: removeSql.source,
  };
  return spawnService({ DATABASE_URL: db.url, ...rewriting }, ['serve', '--role', role]);
}

/** The words with which a batch gives up waiting for an item. */
export const LOCK_TIME_OUT = /, set_config\('lock_timeout', '\d+ms', true\)/;

/** Two such processes on a new database. */
export async function twoProcesses(role: string, removeSql?: RegExp) {
  const db = await TestDatabase.create();
  const processes = await Promise.all([0, 1].map(() => spawnWithout(db, role, removeSql)));
  return {
    db,
    apis: processes.map((it) => it.api),
    stop: () => Promise.all(processes.map((it) => it.stop('SIGKILL'))),
  };
}

export type Pair = Awaited<ReturnType<typeof twoProcesses>>;

/** Stops every batch after it has decided and before it writes, until `open`. */
export async function closeGate(db: TestDatabase) {
  const client = await db.connect();
  await client.query('BEGIN; LOCK stockhold.idempotency, stockhold.events IN SHARE MODE');
  return {
    /** Resolves once `count` batches wait, at the gate or for each other. */
    waiting: (count: number) =>
      eventually(async () => {
        const blocked = await db.query(`SELECT FROM pg_stat_activity WHERE datname = current_database()
          AND application_name LIKE 'stockhold%' AND pg_blocking_pids(pid) <> '{}'`);
        expect(blocked.length).toBeGreaterThanOrEqual(count);
      }),
    open: () => client.end(),
  };
}

/** Starts `second` while `first` has decided but not written, and lets them go once both wait. */
export async function overlap<A, B>(db: TestDatabase, first: () => Promise<A>, second: () => Promise<B>) {
  const gate = await closeGate(db);
  const earlier = first();
  await gate.waiting(1);
  const later = second();
  await gate.waiting(2);
  await gate.open();
  return Promise.all([earlier, later]);
}

export async function inParallel<T, R>(inputs: T[], work: (input: T, index: number) => Promise<R>) {
  const [entries, results] = [inputs.entries(), [] as R[]];
  await times(32, async () => {
    for (const [index, input] of entries) results[index] = await work(input, index);
  });
  return results;
}
