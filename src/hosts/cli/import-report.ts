import type { ImportDto } from '../../features/imports/imports.dto.js';
import { describeRemark, quoted } from '../../features/imports/reading/remarks.js';
import { CHOICE_OPTIONS } from '../../features/imports/remark-codes.js';
import type { ImportRemarkDto } from '../../features/imports/remarks.dto.js';

const LISTED = 20;
const LISTED_CHOICES = 6;
const OPTION = new RegExp(
  String.raw`"(?:[^"\\]|\\.)*"|\b(asOf|skipInvalid|sheet(?= option)|(?:mode|${CHOICE_OPTIONS.join('|')})(?==))(=true\b)?`,
  'g',
);

const flagOf = (option: string) => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** Messages name the options of the HTTP route. The user's own words are in quotes, and are left alone. */
export function withFlags(message: string): string {
  return message.replace(OPTION, (match, option?: string) => (option ? flagOf(option) : match));
}

/** As it can be pasted into a shell. */
function typed({ option, value }: ImportRemarkDto['choices'][number]): string {
  if (value === 'true') return flagOf(option);
  return `${flagOf(option)} ${/^\w[\w=@./-]*$/.test(value) ? value : `'${value.replaceAll("'", `'\\''`)}'`}`;
}

/** A file's text must not reach the terminal as control codes. */
const print = (line: string) => {
  console.log(line.replace(/\p{Cc}/gu, ' '));
};

function printList(title: string, lines: string[], total = lines.length): void {
  if (total === 0) return;
  print(`${title}:`);
  for (const line of lines.slice(0, LISTED)) print(`  ${line}`);
  if (total > LISTED) print(`  and ${total - LISTED} more (see --json)`);
}

function printRemarks(title: string, remarks: ImportRemarkDto[]): void {
  if (remarks.length > 0) print(`${title}:`);
  for (const remark of remarks.slice(0, LISTED)) {
    const { count, samples, choices } = remark;
    print(`  ${withFlags(describeRemark(remark))}`);
    const rows = samples.flatMap(({ row }) => row ?? []).join(', ');
    if (count > 1) print(`    ${count} in all${rows && `, such as rows ${rows}`}.`);
    if (choices.length > 0)
      print(`    Add one of: ${choices.slice(0, LISTED_CHOICES).map(typed).join('  ')}`);
  }
  if (remarks.length > LISTED) print(`  and ${remarks.length - LISTED} more (see --json)`);
}

export function printRefusal({ problems = [] }: Partial<ImportDto>): void {
  printRemarks('Problems', problems);
}

export function printImport(result: ImportDto): void {
  const { status, rows, applied, skipped, summary, columns } = result;
  const dryRun = status === 'checked' || status === 'invalid';
  if (dryRun) {
    print(`Headings in row ${result.headerRow}${result.sheet ? ` of sheet ${quoted(result.sheet)}` : ''}:`);
    for (const { heading, field, location } of columns) {
      print(`  ${quoted(heading)} -> ${field ?? 'ignored'}${location ? ` at ${quoted(location)}` : ''}`);
    }
    printList(
      'Locations',
      result.locations.map(({ name, code }) => `${quoted(name)} -> ${code ?? 'unknown'}`),
    );
    const changes = result.changes.map(
      ({ sku, lot, expiresOn, location, before, after }) =>
        `${quoted(sku)}${lot ? ` lot ${quoted(lot)}` : ''}${expiresOn ? `, expiring ${expiresOn},` : ''} ` +
        `at ${location}: ${before} -> ${after}`,
    );
    printList('Changes', changes, summary.increased + summary.decreased);
    printList(
      'Changes',
      (result.itemChanges ?? []).map(
        ({ sku, field, before, after }) => `${quoted(sku)} ${field}: ${quoted(before)} -> ${quoted(after)}`,
      ),
    );
  }
  printRemarks('Notes', result.notes);
  printRemarks('Problems', result.problems);
  print(
    result.mode === 'items'
      ? `Items: ${summary.newItems} new, ${summary.changedItems ?? 0} changed, ${summary.unchanged} unchanged.`
      : `Balances: ${summary.increased} up (+${summary.unitsAdded}), ${summary.decreased} down (-${summary.unitsRemoved}), ` +
          `${summary.unchanged} unchanged, ${summary.missing} not in the file. New items: ${summary.newItems}. New lots: ${summary.newLots}.`,
  );
  const canSkip = result.problems.every(({ skippable }) => skippable);
  if (!dryRun) print(`Import ${status}: ${applied} of ${rows} rows applied, ${skipped} skipped.`);
  else if (status === 'invalid')
    print(`Dry run: the file would be refused.${canSkip ? ' Mend it, or add --skip-invalid.' : ''}`);
  else print(`Dry run: ${rows - skipped} of ${rows} rows would be applied. Nothing was changed.`);
}
