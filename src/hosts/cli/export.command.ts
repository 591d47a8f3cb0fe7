import { createWriteStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { ExportsService } from '../../features/exports/exports.service.js';
import { withApp } from './with-app.js';

interface Options {
  output?: string;
  location?: string;
  sku?: string;
  lot?: string;
}

function write({ output }: Options, open: (exports: ExportsService) => Promise<Readable>): Promise<void> {
  return withApp(async (app) => {
    const csv = await open(
      app.get((await import('../../features/exports/exports.service.js')).ExportsService),
    );
    await pipeline(csv, output ? createWriteStream(output) : process.stdout).catch((error: unknown) => {
      // A reader such as `head` may stop early.
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
  });
}

export function registerExportCommand(program: Command): void {
  const exporting = program
    .command('export')
    .description("write the stock, the ledger or a lot's trace as CSV");
  const kind = (usage: string, description: string) =>
    exporting
      .command(usage, { isDefault: usage === 'stock' })
      .description(description)
      .option('-o, --output <file>', 'in place of standard output');

  kind('stock', 'on hand by location and lot, in a file that can be imported')
    .option('--location <code>', 'only this location')
    .action((options: Options) => write(options, (exports) => exports.stock(options)));
  kind('movements', 'the ledger, newest first')
    .option('--sku <sku>', 'only this item')
    .option('--lot <lot>', 'only this lot')
    .option('--location <code>', 'only this location')
    .action((options: Options) => write(options, (exports) => exports.ledger(options)));
  kind('trace <sku> <lot>', 'every order that holds or has received a lot').action(
    (sku: string, lot: string, options: Options) => write(options, (exports) => exports.trace({ sku, lot })),
  );
}
