import type { ImportDto } from '../../features/imports/imports.dto.js';
import { describeRemark, quoted, type Remark } from '../../features/imports/reading/remarks.js';

const LISTED = 20;

/** Messages name the options of the HTTP route. The user's own words are in quotes, and are left alone. */
export function withFlags(message: string): string {
  return message.replace(
    /"(?:[^"\\]|\\.)*"|\b(asOf|createItems|dateFormat|locationMap|skipInvalid|(?:column|decimal|encoding|mode)(?==)|sheet(?= option))\b/g,
    (match, option?: string) => (option ? `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}` : match),
  );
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

function printRemarks(title: string, remarks: Remark[], total: number): void {
  printList(title, remarks.map(describeRemark).map(withFlags), total);
}

/** A single problem is already in the error's message. */
export function printRefusal({ problems = [], problemCount = 0 }: Partial<ImportDto>): void {
  if (problemCount > 1) printRemarks('Problems', problems, problemCount);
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
  }
  printRemarks('Notes', result.notes, result.noteCount);
  printRemarks('Problems', result.problems, result.problemCount);
  print(
    `Balances: ${summary.increased} up (+${summary.unitsAdded}), ${summary.decreased} down (-${summary.unitsRemoved}), ` +
      `${summary.unchanged} unchanged, ${summary.missing} not in the file. New items: ${summary.newItems}. New lots: ${summary.newLots}.`,
  );
  if (!dryRun) print(`Import ${status}: ${applied} of ${rows} rows applied, ${skipped} skipped.`);
  else if (status === 'invalid') print('Dry run: the file would be refused. Mend it, or add --skip-invalid.');
  else print(`Dry run: ${rows - skipped} of ${rows} rows would be applied. Nothing was changed.`);
}
