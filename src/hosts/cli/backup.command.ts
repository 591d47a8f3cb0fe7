import type { Command } from 'commander';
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
      await withDatabaseUrl((url) => restore(url, file));
      console.log(`Restored from ${file}.`);
    });
}
