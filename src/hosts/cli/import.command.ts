import { open, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { type Command, Option } from 'commander';
import { CLI, resultOf, withApp } from './with-app.js';

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

export function registerImportCommand(program: Command): void {
  program
    .command('import')
    .description('import a CSV, TSV or XLSX file of stock or items')
    .argument('<file>', 'the file, or - for standard input')
    .addOption(
      new Option(
        '--mode <mode>',
        'set: the figures are counts; add: they are deliveries; items: item settings',
      )
        .choices(['set', 'add', 'items'])
        .makeOptionMandatory(),
    )
    .option('--as-of <instant>', 'when the counts were true, or "now"; for rows with no as_of')
    .option('--dry-run', 'show how the file is understood and what would change')
    .option('--create-items', 'make an item of each unknown SKU')
    .option('--skip-invalid', 'apply the good rows of a file that has problems')
    .option(
      '--missing <keep|zero>',
      "what becomes of stock that the file leaves out, at the file's locations",
    )
    .option('--location <code>', 'for rows that name none (default: main)')
    .option('--column <heading=field>', 'say what a column holds; repeatable', collect)
    .option('--location-map <name=code>', 'say which location a name means; repeatable', collect)
    .option('--status-map <word=status>', 'say what a status means; repeatable', collect)
    .option('--undated-lots', 'new lots that the file does not date never expire')
    .option('--fill-down', 'a blank SKU or location is that of the row above')
    .option(
      '--similar-skus <same|different>',
      "whether an unknown SKU that looks like an item's is that item",
    )
    .option('--reference <text>', 'of the delivery or count; the ledger shows it')
    .option('--again <skip|apply>', 'what becomes of deliveries that an earlier import has applied')
    .option('--rejected <file>', 'write the rows that were not applied to this CSV file')
    .option('--date-cells <keep|swap>', 'for date cells whose day and month a spreadsheet may have swapped')
    .option('--date-format <order>', 'dmy, mdy or ymd')
    .option('--decimal <point|comma>', 'the decimal mark, which settles 1.200')
    .option('--encoding <name>', 'of a text file, such as windows-1252 (default: utf-8)')
    .option('--sheet <name>', 'the sheet to read')
    .option('--key <key>', 'an idempotency key: run again with it, the import resumes and is not repeated')
    .option('--json', 'print the result as JSON')
    .action(run);
}

async function run(
  path: string,
  { key, json, rejected, ...options }: { key?: string; json?: true; rejected?: string },
): Promise<void> {
  const [
    { fingerprintOf },
    { Failure },
    { validatorOf },
    { ImportQuery },
    { ImportsService },
    { ImportsQueries },
    report,
    { follow },
  ] = await Promise.all([
    import('../../engine/idempotency.js'),
    import('../../platform/failure.js'),
    import('../../platform/validation/validator.js'),
    import('../../features/imports/imports.dto.js'),
    import('../../features/imports/imports.service.js'),
    import('../../features/imports/imports.queries.js'),
    import('./import-report.js'),
    import('./import-progress.js'),
  ]);
  const query = Object.assign(new ImportQuery(), options);
  const refusal = validatorOf(ImportQuery, 'text')(query);
  if (refusal) throw new Error(report.withFlags(refusal.detail));
  const file = path === '-' ? null : await open(path);
  const upload = { bytes: file?.createReadStream() ?? process.stdin, length: (await file?.stat())?.size };
  const caller = { ...CLI, idempotency: key ? { key, fingerprint: fingerprintOf(query) } : undefined };
  // After the fingerprint: the same bytes under another name are the same request.
  if (file) query.fileName = basename(path);

  await withApp(async (app) => {
    if (process.stderr.isTTY) console.error('Checking the file.');
    const outcome = await app
      .get(ImportsService)
      .submit(upload, query, caller)
      .catch((error: unknown) => {
        if (!(error instanceof Failure)) throw error;
        if (json) console.log(JSON.stringify({ code: error.code, detail: error.message, ...error.facts }));
        else report.printRefusal(error.facts);
        throw new Error(report.withFlags(error.message));
      });
    const result = query.dryRun ? resultOf(outcome) : await follow(app, resultOf(outcome));
    if (json) console.log(JSON.stringify(result));
    else report.printImport(result);
    if (!query.dryRun && rejected)
      await writeFile(rejected, await app.get(ImportsQueries).rejected(result.id));
    if (result.status === 'invalid' || result.status === 'failed') process.exitCode = 1;
  });
}
