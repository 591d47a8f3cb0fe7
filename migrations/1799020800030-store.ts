import type { MigrationInterface, QueryRunner } from 'typeorm';
import { lookAlikeKey } from '../src/inventory/look-alike.js';
import { COPIES, COPY_LOTS, LOT_CODES, NUMBER_NAMES, PACK_EVENTS } from './store/copies.sql.js';
import { FINISH, INDEXES, TABLES } from './store/tables.sql.js';

const REPLACED = ['items', 'lots', 'balances', 'reservations', 'allocations', 'movements', 'idempotency'];

/** 128 MB of a table: a few seconds' work. */
const STEP_PAGES = 16_384;

/** Gives items, lots, locations and clients numbers, and rewrites the stock tables around them. */
export class Store1799020800030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(
      `SET LOCAL work_mem = '128MB'; SET LOCAL maintenance_work_mem = '256MB'; SET LOCAL jit = off`,
    );
    // Items first, as a batch that is still running has taken them.
    for (const table of REPLACED) await runner.query(`ALTER TABLE stockhold.${table} RENAME TO old_${table}`);
    const [{ used }] = (await runner.query('SELECT EXISTS (SELECT FROM stockhold.old_items) AS used')) as [
      { used: boolean },
    ];
    const report = (text: string) => {
      if (used) runner.dataSource.logger.logMigration(text);
    };

    /** Calls `copy` with a condition on the old table `o` for each part of it. */
    async function inSteps(table: string, copy: (range: string) => Promise<unknown>): Promise<void> {
      const [{ pages }] = (await runner.query(
        `SELECT (pg_relation_size('stockhold.old_${table}') / current_setting('block_size')::int)::int AS pages`,
      )) as [{ pages: number }];
      for (let page = 0; page < pages; page += STEP_PAGES) {
        report(`Converting ${table}: ${Math.floor((page / pages) * 100)}%`);
        await copy(`o.ctid >= '(${page},0)' AND o.ctid < '(${page + STEP_PAGES},0)'`);
      }
    }

    await runner.query(TABLES);
    report('Numbering items and clients');
    await runner.query(NUMBER_NAMES);
    await inSteps('lots', async (range) => {
      const rows = (await runner.query(LOT_CODES.replace('$range', range))) as { code: string }[];
      const codes = rows.map((row) => row.code);
      await runner.query(COPY_LOTS.replace('$range', range), [codes, codes.map(lookAlikeKey)]);
    });
    for (const [table, sql] of Object.entries(COPIES))
      await inSteps(table, (range) => runner.query(sql.replace('$range', range)));
    report('Converting events');
    await runner.query(PACK_EVENTS);

    await runner.query(`DROP TABLE ${REPLACED.map((table) => `stockhold.old_${table}`).join()}`);
    for (const [name, sql] of Object.entries(INDEXES)) {
      report(`Indexing ${name}`);
      await runner.query(sql);
    }
    await runner.query(FINISH);
    if (used) await runner.query(`ANALYZE ${REPLACED.map((table) => `stockhold.${table}`).join()}`);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Restore the backup that was made before the upgrade.'));
  }
}
