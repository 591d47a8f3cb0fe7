import type { Command } from 'commander';
import { Database } from '../../platform/database/database.js';
import { backUp, restore } from '../cluster/backup.js';
import { withDatabaseUrl } from '../cluster/database-url.js';

export function registerBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('write a consistent backup of all data; safe while serving')
    .argument('<file>', 'the backup to write')
    .action(async (file: string) => {
      await withDatabaseUrl((url) => backUp(url, file));
      console.log(`Backed up to ${file}.`);
    });

  program
    .command('restore')
    .description('load a backup into a new private cluster, or into an empty database at DATABASE_URL')
    .argument('<file>', 'a file written by "stockhold backup"')
    .action(async (file: string) => {
      await withDatabaseUrl(async (databaseUrl) => {
        await restore(databaseUrl, file);
        // As a start would, so that whatever keeps this server from using the data is found now.
        const database = await Database.open({ databaseUrl, poolSize: 2 }, console.error).catch(
          (cause: unknown) => {
            throw new Error(`The data is restored, but cannot be used yet. ${(cause as Error).message}`, {
              cause,
            });
          },
        );
        await database.destroy();
      });
      console.log(`Restored from ${file}.`);
    });
}
