import {
  type CountKind,
  type Field,
  headingKey,
  isCount,
  type Meaning,
  meaningsOf,
  PROBLEM_HEADING,
} from './column-names.js';
import { type ColumnMapping, mappingKey } from './mappings.js';
import { BEFORE_LOCATION_COLUMNS, COUNT_AT_LOCATION, type Platform, platformOf } from './platforms.js';
import { choicesOf, excerpt, ofFile, quoted, type Remark, spelled } from './remarks.js';
import { type TableRow, textOf } from './table.js';

/** How one column was understood. */
export interface Column {
  index: number;
  /** For a column that has none, its letter, so that it can be mapped too. */
  heading: string;
  named: boolean;
  field: Field | null;
  /** Set where the heading says which location the column counts. */
  location: string | null;
  /** Where the heading is one of a count, whether or not the column is read. */
  kind: CountKind | undefined;
  /** The caller has said what it holds, or it is known not to matter. */
  answered: boolean;
}

export interface Layout {
  headerRow: number;
  platform: Platform;
  columns: Column[];
  single: Partial<Record<Field, Column>>;
  /** Beside the column of lots. For an item with serial numbers, one of the two gives those and the other their batch. */
  second?: { column: Column; holdsSerials: boolean } | undefined;
  /** Together they tell apart the rows of one balance. */
  bins: Column[];
  /** One list for each count that a row gives; the first column of a list that is not blank is read. */
  counts: Column[][];
  /** Why no row can be read until the caller answers. */
  problem?: Remark;
}

export interface LayoutOptions {
  mapping: ColumnMapping;
  /** The figures are counts, not deliveries. */
  counting: boolean;
}

export type Candidate = Meaning & { column: Column; location: string | null };

export const MAPPED = -1;
const SINGLE_FIELDS = ['sku', 'name', 'location', 'lot', 'batch', 'expires_on', 'status', 'as_of'] as const;

/** Best first. What is on the books is a delivery only in a file that has no other figure. */
const COUNTS: (CountKind | undefined)[] = ['new', 'counted', 'book', 'plain', 'available', 'vague'];
const DELIVERIES: (CountKind | undefined)[] = [
  'delivered',
  'new',
  'plain',
  'counted',
  'vague',
  'book',
  'available',
];

const letterOf = (index: number): string =>
  (index < 26 ? '' : letterOf(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

/** No column is understood yet. `width` may reach past the last heading. */
export function emptyLayout(header: TableRow, width: number, mapping: ColumnMapping): Layout {
  const columns = Array.from({ length: width }, (_, index): Column => {
    const text = excerpt(textOf(header.cells[index]));
    const heading = text || `Column ${letterOf(index)}`;
    const answered = mapping.has(mappingKey(heading)) || heading === PROBLEM_HEADING;
    return { index, heading, named: text !== '', field: null, location: null, kind: undefined, answered };
  });
  const platform = platformOf(columns.map(({ heading }) => headingKey(heading)));
  return { headerRow: header.number, platform, columns, single: {}, bins: [], counts: [] };
}

/** `below` is the first rows under the headings. */
export function layoutOf(header: TableRow, below: TableRow[], width: number, options: LayoutOptions): Layout {
  const { mapping, counting } = options;
  const layout = emptyLayout(header, width, mapping);
  const candidates = candidatesIn(layout, options).sort((a, b) => a.rank - b.rank);
  const free = (field: Field) => candidates.filter((it) => it.field === field && it.column.field === null);

  for (const field of SINGLE_FIELDS)
    layout.single[field] = choose(layout, withoutRowNumbers(layout, free(field), below));
  layout.second = secondLotColumn(layout, free('lot'), below);
  layout.bins = free('bin').map(assign);
  // Beside a warehouse, a "Location" is a place within it.
  if (headingKey(layout.single.location?.heading ?? '').startsWith('warehouse')) {
    const inner = free('location').filter(({ column }) => headingKey(column.heading) === 'location');
    layout.bins.push(...inner.map((candidate) => assign({ ...candidate, field: 'bin' })));
  }
  layout.counts = chooseCounts(layout, candidates, counting);

  const [count, ...others] = layout.counts;
  if (count?.[0]?.field === 'on_hand' && others.length === 0) {
    for (const field of ['unavailable', 'committed', 'difference'] as const) {
      const applies = counting && (field !== 'difference' || count[0].kind === 'counted');
      layout.single[field] = choose(
        layout,
        free(field).filter(({ rank }) => applies || rank === MAPPED),
      );
    }
  }

  refuseUnusedMapping(layout, mapping);
  return layout;
}

const isOfSerials = ({ heading }: Column): boolean => headingKey(heading).startsWith('serial');

function secondLotColumn(
  { single: { lot, batch } }: Layout,
  others: Candidate[],
  below: TableRow[],
): Layout['second'] {
  if (batch) return { column: batch, holdsSerials: false };
  if (!lot) return undefined;
  const serials = lot.answered
    ? undefined
    : others.find((it) => isOfSerials(it.column) && !rowNumbersIn(it.column, below));
  const column = (serials ?? others.find((it) => !isOfSerials(it.column)))?.column;
  return column && { column, holdsSerials: serials !== undefined };
}

export function refuseUnusedMapping(layout: Layout, mapping: ColumnMapping): void {
  const present = new Set(layout.columns.map(({ heading }) => mappingKey(heading)));
  for (const [key, { heading }] of mapping) {
    if (present.has(key)) continue;
    const message = `The column mapping names ${quoted(heading)}, but no column has that heading.`;
    layout.problem = ofFile('bad_mapping', message, { row: layout.headerRow, value: excerpt(heading) });
  }
}

function candidatesIn({ columns, platform }: Layout, { mapping, counting }: LayoutOptions): Candidate[] {
  let candidates = columns.flatMap((column): Candidate[] => {
    const [, heading = column.heading, location = null] = COUNT_AT_LOCATION.exec(column.heading) ?? [];
    const meanings = meaningsOf(heading).map((meaning) => onPlatform(meaning, platform, counting));
    column.kind = meanings[0]?.kind;
    const mapped = mapping.get(mappingKey(column.heading));
    if (!mapped && platform.ofProduct?.includes(headingKey(heading))) column.answered = true;
    if (!mapped)
      return (column.answered ? [] : meanings).map((meaning) => ({ ...meaning, column, location }));
    const { field } = mapped;
    return field
      ? [{ column, field, location: mapped.location ?? (isCount(field) ? location : null), rank: MAPPED }]
      : [];
  });

  const keys = columns.map(({ heading }) => headingKey(heading));
  // "Charge" is a lot in German, and a fee in a file that has no dates.
  if (!candidates.some(({ field }) => field === 'expires_on')) {
    candidates = candidates.filter(({ column, rank }) => rank === MAPPED || keys[column.index] !== 'charge');
  }
  const hasPlainCount = candidates.some(({ field, location }) => isCount(field) && location === null);
  if (hasPlainCount || !keys.includes('handle') || !keys.includes('coo')) return candidates;
  const named = candidates.filter(
    ({ rank, column }) => rank === MAPPED || column.index < keys.indexOf('coo'),
  );
  const locations = columns.filter(
    ({ named, answered, index }) => named && !answered && !BEFORE_LOCATION_COLUMNS.test(keys[index] ?? ''),
  );
  return named.concat(
    locations.map((column) => ({
      column,
      field: 'available',
      location: column.heading,
      rank: 0,
      kind: 'available',
    })),
  );
}

function onPlatform(meaning: Meaning, platform: Platform, counting: boolean): Meaning {
  if (platform.netOfPaidOrders && meaning.kind === 'book' && counting)
    return { ...meaning, field: 'uncommitted' };
  if (platform.quantityIsCounted && meaning.kind === 'plain') return { ...meaning, kind: 'counted' };
  return meaning;
}

function assign({ column, field, location }: Candidate): Column {
  return Object.assign(column, { field, location });
}

export function choose(layout: Layout, [best, next]: Candidate[]): Column | undefined {
  if (!best) return undefined;
  // Two names do no harm. Two counts that the caller did not choose are judged by what they hold.
  const harmless = best.field === 'name' || (isCount(best.field) && best.rank !== MAPPED);
  if (next?.rank === best.rank && !harmless) {
    const both = [best.column.heading, next.column.heading] as const;
    const target = best.rank === MAPPED ? 'ignore' : best.field;
    const twins = mappingKey(both[0]) === mappingKey(both[1]);
    const choices = twins ? [] : choicesOf('column', ...both.map((heading) => `${heading}=${target}`));
    layout.problem ??= ofFile(
      'rival_columns',
      `Both ${both.map(quoted).join(' and ')} could be the ${best.field} column. ` +
        (twins ? 'Rename or remove one of them.' : `Choose with the option ${spelled(choices)}.`),
      { row: layout.headerRow, column: both[1], choices },
    );
  }
  return assign(best);
}

/** The column's values, if they run 1, 2, 3. */
function rowNumbersIn(column: Column, below: TableRow[]): string[] | undefined {
  const values = below
    .map(({ cells }) => textOf(cells[column.index]))
    .filter((text) => /^\d+\.?$/.test(text));
  const inOrder = values.every((text, index) => Number(text) === index + 1 && !text.startsWith('0'));
  return inOrder && values.length >= Math.max(2, below.length / 2) ? values : undefined;
}

/** "Serial No" and "Item No" often head the numbers of the rows. */
export function withoutRowNumbers(layout: Layout, rivals: Candidate[], below: TableRow[]): Candidate[] {
  const [best, next] = rivals;
  if (!best || best.rank === MAPPED) return rivals;
  const { column, field } = best;
  const isSerial = field === 'lot' && isOfSerials(column);
  if (!isSerial && !(field === 'sku' && next && /(no|number|item)$/.test(headingKey(column.heading))))
    return rivals;
  const values = rowNumbersIn(column, below);
  if (!values) return rivals;
  const choices = choicesOf('column', `${column.heading}=ignore`, `${column.heading}=${field}`);
  layout.problem ??= ofFile(
    'row_numbers',
    `The column runs ${values.slice(0, 3).join(', ')}, …, so it may only number the rows. ` +
      `Say whether it does with the option ${spelled(choices)}.`,
    { row: layout.headerRow, column: column.heading, choices },
  );
  return rivals;
}

function chooseCounts(layout: Layout, candidates: Candidate[], counting: boolean): Column[][] {
  const order = counting ? COUNTS : DELIVERIES;
  const placeOf = ({ rank, kind }: Candidate) => (rank === MAPPED ? -1 : order.indexOf(kind));
  let rivals = candidates
    .filter((it) => isCount(it.field) && (it.rank === MAPPED || order.includes(it.kind)))
    .sort((a, b) => placeOf(a) - placeOf(b));
  const narrow = (keep: (candidate: Candidate) => boolean) =>
    rivals.some(keep) && (rivals = rivals.filter(keep));

  // Beside counts for named locations, a plain count is their total, unless the user mapped it.
  if (rivals.some(({ location, rank }) => location === null && rank === MAPPED))
    narrow(({ rank }) => rank === MAPPED);
  else narrow(({ location }) => location !== null);
  if (!counting) narrow(({ kind }) => kind !== 'book' && kind !== 'available');

  const groups = Map.groupBy(rivals, ({ location }) => location?.toLowerCase() ?? '');
  return Array.from(groups.values(), (group) => {
    const first = choose(layout, group)!;
    // A blank "new count" leaves the current one standing.
    const current = counting && group[0]?.kind === 'new' ? choose(layout, group.slice(1)) : undefined;
    return current ? [first, current] : [first];
  });
}
