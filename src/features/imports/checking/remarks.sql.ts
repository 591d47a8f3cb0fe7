// The words for what the plan found. In a message, {name} stands for one of these.
const VALUES: Record<string, string> = {
  sku: 'to_json(p.sku)',
  lot: 'to_json(p.lot)',
  balance: `format('%s%s at %s', CASE WHEN p.lot <> '' THEN format('lot %s of ', to_json(p.lot)) END,
                   to_json(p.sku), to_json(p.location))`,
  date: 'p.expires_on',
  otherDate: 'p.other_date',
  recorded: `coalesce(nullif(p.recorded, 'infinity')::text, 'none')`,
  lessee: 'to_json(p.lessee)',
  figure: 'p.figure',
  gone: 'p.figure - p.after',
  before: 'p.before',
  most: 'o.most',
  count: 'p.quantity',
  firstCount: 'p.first_quantity',
  firstRow: 'p.first_row',
};

function message(template: string): string {
  const values = Array.from(template.matchAll(/{(\w+)}/g), ([, name = '']) => VALUES[name]);
  return `format($$${template.replace(/{\w+}/g, '%s')}$$, ${values.join(', ')})`;
}

const COUNT_HEADING = 'o.headings[p.count_column + 1]';

const FAULTS: [fault: string, kind: 'problem' | 'note', heading: string, message: string][] = [
  [
    'unknown_sku',
    'problem',
    'o.sku_heading',
    'No item has the SKU {sku}. Correct it, or have new items made with the option createItems.',
  ],
  ['kit', 'problem', 'o.sku_heading', '{sku} is a kit and has no stock of its own. Count its components.'],
  ['leased', 'problem', 'o.sku_heading', '{sku} is leased to {lessee}. Send its Lease-Token, or wait.'],
  [
    'not_tracked',
    'problem',
    'o.lot_heading',
    '{sku} is not tracked by lot. Clear the cell, or turn tracking on for the item.',
  ],
  [
    'nothing_without_lot',
    'note',
    'o.lot_heading',
    'Skipped: {sku} is tracked by lot, and this count of 0 names none.',
  ],
  [
    'lot_required',
    'problem',
    'o.lot_heading',
    '{sku} is tracked by lot or serial number. Give one in each of its rows.',
  ],
  [
    'date_without_lot',
    'problem',
    'o.expiry_heading',
    'An expiry date belongs to a lot, and {sku} has none here. Give the lot, or clear the date.',
  ],
  [
    'two_dates',
    'problem',
    'o.expiry_heading',
    'The file gives lot {lot} of {sku} two expiry dates, {date} and {otherDate}. Correct one.',
  ],
  [
    'other_date',
    'problem',
    'o.expiry_heading',
    'Lot {lot} of {sku} is recorded with expiry {recorded}, not {date}. Correct the file, or edit the lot first.',
  ],
  ['too_many', 'problem', COUNT_HEADING, 'The rows for {balance} add up to more than {most}. Check them.'],
  [
    'undated',
    'problem',
    'o.as_of_heading',
    'The count of {balance} does not say when it was true. Fill in the cell, or give the option asOf.',
  ],
  [
    'future',
    'problem',
    'o.as_of_heading',
    'The count of {balance} is dated in the future. Check the time and its zone.',
  ],
  [
    'outdated',
    'note',
    COUNT_HEADING,
    'Skipped: {balance} has been counted again since this count was taken.',
  ],
  [
    'overtaken',
    'problem',
    COUNT_HEADING,
    'The count of {balance} is {figure}, but {gone} have left since it was taken. Count it again.',
  ],
  [
    'serial',
    'problem',
    'o.lot_heading',
    'Serial number {lot} of {sku} is one unit, and this would put more in stock. Count it once, at one location.',
  ],
];

const byFault = (pick: (fault: (typeof FAULTS)[number]) => string) =>
  `CASE p.fault ${FAULTS.map((fault) => `WHEN '${fault[0]}' THEN ${pick(fault)}`).join(' ')} END`;

const OF_FAULTS = `
  SELECT ${byFault(([, kind]) => String(kind === 'problem'))}, p.row_number, ${byFault((fault) => fault[2])},
         ${byFault((fault) => message(fault[3]))}
  FROM plan p, options o WHERE p.fault NOT IN ('invalid', 'disputed')`;

const rowsOfBalances = (which: string) => `
  SELECT e.* FROM entries e JOIN plan USING (sku, lot, location) WHERE ${which} AND e.quantity IS NOT NULL`;

const OF_REPEATS = `
  SELECT o.counting AND p.quantity <> p.first_quantity, p.row_number, ${COUNT_HEADING},
         CASE WHEN NOT o.counting THEN ${message('Added to row {firstRow}, which is also for {balance}.')}
              WHEN p.quantity = p.first_quantity THEN ${message('Repeats row {firstRow}; {balance} is counted once.')}
              ELSE ${message('Counts {count} of {balance}, but row {firstRow} counts {firstCount}. Keep one row, or give each its bin.')}
         END
  FROM (SELECT *, row_number() OVER bin AS place, first_value(row_number) OVER bin AS first_row,
               first_value(quantity) OVER bin AS first_quantity
        FROM (${rowsOfBalances('plan.repeated')}) repeats
        WINDOW bin AS (PARTITION BY sku, lot, location, bin ORDER BY row_number, count_column)) p, options o
  WHERE p.place > 1`;

const OF_PARTIAL_SUMS = `
  SELECT false, p.row_number, ${COUNT_HEADING}, ${message('Skipped: another row for {balance} has a problem.')}
  FROM (${rowsOfBalances(`plan.fault = 'invalid' AND NOT e.invalid`)}) p, options o`;

const OF_UNDATED_LOTS = `
  SELECT false, p.row_number, o.expiry_heading, ${message('Lot {lot} of {sku} is new and has no expiry date, so it never expires.')}
  FROM plan p, options o
  WHERE p.fault IS NULL AND p.new_lot AND p.first_of_lot AND p.expires_on IS NULL AND p.tracking <> 'serial'`;

const OF_MISSING = `
  SELECT false, NULL, NULL,
         CASE WHEN p.emptied THEN ${message('The file leaves out {balance}, which had {before}; it is counted as 0.')}
              ELSE ${message('The file leaves out {balance}, which keeps its {before}.')} END
  FROM missing p`;

export const ADD_REMARKS = [OF_FAULTS, OF_REPEATS, OF_PARTIAL_SUMS, OF_UNDATED_LOTS, OF_MISSING]
  .map((select) => `INSERT INTO remarks ${select}`)
  .join(';');

export const NOTE_UNFINISHED = `
  INSERT INTO remarks (is_problem, message)
  SELECT false, 'An earlier import is still being applied, so this file was checked without some of its changes.'
  WHERE EXISTS (SELECT FROM stockhold.imports WHERE finished_at IS NULL)`;

export const REMARK_COLUMNS = 'row_number AS "row", heading AS "column", message';

export const FIRST_REMARKS = `
  SELECT ${REMARK_COLUMNS} FROM remarks WHERE is_problem = $1 ORDER BY row_number, message LIMIT $2`;

export const COUNT_REMARKS = `
  SELECT count(*) FILTER (WHERE NOT is_problem) AS "noteCount", count(*) FILTER (WHERE is_problem) AS "problemCount"
  FROM remarks`;

export const STORE_REMARKS = `
  INSERT INTO stockhold.import_remarks (import_id, is_problem, row_number, heading, message)
  SELECT $1, is_problem, row_number, heading, message FROM remarks ORDER BY row_number, message`;
