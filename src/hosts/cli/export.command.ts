import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { ExportsService } from '../../features/exports/exports.service.js';
import { StockExportQuery, TraceQuery } from '../../features/exports/exports.dto.js';
import { MovementFiltersDto, SummaryFiltersDto } from '../../features/stock/ledger.dto.js';
import { Failure } from '../../platform/failure.js';
import type { Dto } from '../../platform/validation/fields.js';
import { validatorOf } from '../../platform/validation/validator.js';
import { withApp } from './with-app.js';

interface Options {
  output?: string;
}

type Kind = 'stock' | 'items' | 'ledger' | 'summary' | 'trace';

/** The options are checked as the route's query is. */
function write<K extends Kind>(
  kind: K,
  dto: Dto<Parameters<ExportsService[K]>[0] & object> | null,
  { output, ...query }: Options,
): Promise<void> {
  const refusal = dto && validatorOf(dto)(query);
  if (refusal) throw Failure.of(refusal);
  return withApp(async (app) => {
    const exports = app.get((await import('../../features/exports/exports.service.js')).ExportsService);
    const csv = await exports[kind](query as never);
    await pipeline(csv, output ? createWriteStream(output) : process.stdout).catch((error: unknown) => {
      // A reader such as `head` may stop early.
      if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    });
  });
}

export function registerExportCommand(program: Command): void {
  const exporting = program
    .command('export')
    .description("write the stock, the items, the ledger, a summary or a lot's trace as CSV");
  const kind = (usage: string, description: string) =>
    exporting
      .command(usage, { isDefault: usage === 'stock' })
      .description(description)
      .option('-o, --output <file>', 'in place of standard output');

  const ofPeriod = (usage: string, description: string) =>
    kind(usage, description)
      .option('--from <instant>', 'recorded at or after this, such as 2031-03-01T00:00:00+01:00')
      .option('--to <instant>', 'recorded before this')
      .option('--sku <sku>', 'only this item')
      .option('--location <code>', 'only this location');

  kind('stock', 'on hand by location and lot, in a file that can be imported')
    .option('--location <code>', 'only this location')
    .option('--as-of <instant>', 'as it was then, such as 2031-04-01T00:00:00+02:00')
    .action((options: Options) => write('stock', StockExportQuery, options));
  kind('items', "every item's settings, in a file that can be imported").action((options: Options) =>
    write('items', null, options),
  );
  ofPeriod('movements', 'the ledger, newest first')
    .option('--lot <lot>', 'only this lot')
    .option('--kind <kind>', 'only this kind of movement')
    .option('--client <name>', 'only what this client did')
    .option('--reference <text>', 'only those with this reference')
    .action((options: Options) => write('ledger', MovementFiltersDto, options));
  ofPeriod('summary', "each item's opening stock, changes and closing stock").action((options: Options) =>
    write('summary', SummaryFiltersDto, options),
  );
  kind('trace <sku> [lot]', 'every order that holds or has received a lot')
    .option('--batch <batch>', 'a batch of serial numbers, in place of a lot')
    .action((sku: string, lot: string | undefined, options: Options) =>
      write('trace', TraceQuery, Object.assign({ sku, lot }, options)),
    );
}
