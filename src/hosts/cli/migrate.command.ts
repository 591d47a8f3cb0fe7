import type { Command } from 'commander';
import { configFromEnvironment } from '../../platform/config.js';
import { Database } from '../../platform/database/database.js';
import { ENTITIES } from '../../store/entities.js';
import { withDatabaseUrl } from '../cluster/database-url.js';

/** Runs `work` on the migrated database. */
export function withDatabase<T>(work: (database: Database) => Promise<T>): Promise<T> {
  const config = configFromEnvironment();
  return withDatabaseUrl(async (databaseUrl) => {
    const database = await Database.open({ ...config, databaseUrl }, console.error, ENTITIES);
    try {
      return await work(database);
    } finally {
      await database.destroy();
    }
  }, config);
}

export function registerMigrateCommand(program: Command): void {
  program
    .command('migrate')
    .description('bring the database up to date, as every start also does')
    .action(async () => {
      const applied = await withDatabase((database) => Promise.resolve(database.applied));
      console.log(applied.length > 0 ? `Applied ${applied.join(', ')}.` : 'The database is up to date.');
    });
}
