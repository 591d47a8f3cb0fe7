import type { MigrationInterface, QueryRunner } from 'typeorm';

/** The tables that 0.1.0's statements still fit. Its batches fail on `items`, before they write anything. */
const WRITTEN = [
  'api_keys',
  'sessions',
  'locations',
  'webhooks',
  'deliveries',
  'event_horizon',
  'activity',
  'activity_cursor',
  'imports',
  'import_chunks',
  'import_remarks',
];
/** It only prunes these, so checkout's inserts need no trigger. */
const PRUNED = ['events', 'idempotency'];

/** No later release gives its connections that name. */
const fence = (table: string, on: string): string => `
  CREATE TRIGGER fence BEFORE ${on} ON stockhold.${table} FOR EACH STATEMENT
    WHEN (current_setting('application_name') = 'stockhold') EXECUTE FUNCTION stockhold.refuse_format_1()`;

const STATEMENTS = [
  `CREATE FUNCTION stockhold.refuse_format_1() RETURNS trigger LANGUAGE plpgsql AS $$
   BEGIN
     RAISE read_only_sql_transaction USING MESSAGE = 'A newer Stockhold has upgraded this database. Stop this 0.1.0 process.',
       HINT = 'Any other program needs an application_name other than stockhold.';
   END $$`,
  ...WRITTEN.map((table) => fence(table, 'INSERT OR UPDATE OR DELETE')),
  ...PRUNED.map((table) => fence(table, 'DELETE')),
  // It would show a kit's recipe as item ids.
  'ALTER TABLE stockhold.items RENAME lease TO last_lease',
  // It reads this column as it starts.
  'ALTER TABLE stockhold.installation RENAME id TO uuid',
];

/** 0.1.0 does not look for migrations newer than itself, so the database keeps it from writing and from starting. */
export class Fence1799020800044 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    for (const sql of STATEMENTS) await runner.query(sql);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore the backup that was made before the upgrade.'));
  }
}
