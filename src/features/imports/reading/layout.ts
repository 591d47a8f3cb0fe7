import {
  BEFORE_LOCATION_COLUMNS,
  COUNT_AT_LOCATION,
  type Field,
  FIELDS,
  headingKey,
  type Meaning,
  meaningsOf,
} from './column-names.js';
import { quoted, UnreadableFile } from './remarks.js';
import { type TableRow, textOf } from './table.js';

/** How one column was understood. */
export interface Column {
  index: number;
  heading: string;
  field: Field | null;
  /** Set where the heading says which location the column counts. */
  location: string | null;
}

export interface Layout {
  headerRow: number;
  columns: Column[];
  single: Partial<Record<Field, Column>>;
  /** One list for each count that a row gives; the first column of a list that is not blank is read. */
  counts: Column[][];
}

/** The user's own word on a heading, which beats the table of names. */
export type ColumnMapping = Map<string, { heading: string; field: Field | null; location: string | null }>;

type Candidate = Meaning & { column: Column; location: string | null };

const isCount = (field: Field | null) => field === 'on_hand' || field === 'available';
const mappingKey = (heading: string) => headingKey(heading) || heading.trim();

/** Reads `Heading=field`, `Heading=on_hand@location` and `Heading=ignore`. */
export function parseColumnMapping(entries: readonly string[]): ColumnMapping {
  const mapping: ColumnMapping = new Map();
  for (const entry of entries) {
    const [, heading = '', target = '', location = null] = /^(.+)=\s*(\w+)\s*(?:@(.+))?$/s.exec(entry) ?? [];
    const field = FIELDS.find((name) => headingKey(name) === headingKey(target)) ?? null;
    if ((!field && target !== 'ignore') || (location && !isCount(field))) {
      throw new UnreadableFile(
        `The column mapping ${quoted(entry)} should read Heading=field, where the field is one of ` +
          `${FIELDS.join(', ')}, on_hand@location, available@location or ignore.`,
      );
    }
    mapping.set(mappingKey(heading), { heading, field, location: location?.trim() ?? null });
  }
  return mapping;
}

function candidatesIn(columns: Column[], mapping: ColumnMapping): Candidate[] {
  const candidates = columns.flatMap((column): Candidate[] => {
    const mapped = mapping.get(mappingKey(column.heading));
    if (mapped) {
      const { field, location } = mapped;
      return field ? [{ column, field, location, rank: -1, optional: false }] : [];
    }
    const [, heading = column.heading, location = null] = COUNT_AT_LOCATION.exec(column.heading) ?? [];
    return meaningsOf(heading).map((meaning) => ({ ...meaning, column, location }));
  });

  const keys = columns.map(({ heading }) => headingKey(heading));
  const hasPlainCount = candidates.some(({ field, location }) => isCount(field) && location === null);
  if (hasPlainCount || !keys.includes('handle') || !keys.includes('coo')) return candidates;
  const named = candidates.filter(({ rank, column }) => rank < 0 || column.index < keys.indexOf('coo'));
  const locations = columns.filter(
    ({ heading, index }) =>
      heading !== '' && !mapping.has(mappingKey(heading)) && !BEFORE_LOCATION_COLUMNS.test(keys[index] ?? ''),
  );
  return named.concat(
    locations.map((column) => ({
      column,
      field: 'available',
      location: column.heading,
      rank: 0,
      optional: false,
    })),
  );
}

/** Null unless the row has headings for both a SKU and a count. */
export function layoutOf(header: TableRow, mapping: ColumnMapping): Layout | null {
  const columns = Array.from(header.cells, (cell, index): Column => ({
    index,
    heading: textOf(cell),
    field: null,
    location: null,
  }));
  const candidates = candidatesIn(columns, mapping).sort((a, b) => a.rank - b.rank);
  const counting = candidates.filter(({ field }) => isCount(field));
  if (counting.length === 0 || !candidates.some(({ field }) => field === 'sku')) return null;

  const present = new Set(columns.map(({ heading }) => mappingKey(heading)));
  for (const [key, { heading }] of mapping) {
    if (present.has(key)) continue;
    throw new UnreadableFile(
      `The column mapping names ${quoted(heading)}, but no column has that heading.`,
      header.number,
    );
  }

  function choose(rivals: Candidate[]): Column[] {
    const [best, next] = rivals.filter(({ column }) => column.field === null);
    if (!best) return [];
    // Two names do no harm; two of anything else could change the stock.
    if (next?.rank === best.rank && best.field !== 'name') {
      const [first, second] = [best.column.heading, next.column.heading];
      const remedy =
        headingKey(first) === headingKey(second)
          ? 'Rename or remove one of them.'
          : `Choose one with the column option, such as column=${first}=${best.field}.`;
      throw new UnreadableFile(
        `Both ${quoted(first)} and ${quoted(second)} could be the ${best.field} column. ${remedy}`,
        header.number,
        second,
      );
    }
    Object.assign(best.column, { field: best.field, location: best.location });
    return best.optional ? [best.column, ...choose(rivals)] : [best.column];
  }

  const single: Layout['single'] = {};
  for (const field of FIELDS.filter((name) => !isCount(name))) {
    [single[field]] = choose(candidates.filter((candidate) => candidate.field === field));
  }
  // Beside a warehouse, a "Location" is a place within it.
  if (!single.bin) {
    const within = candidates.filter(({ field }) => field === 'location').slice(1, 2);
    const inner = within.filter(({ column }) => headingKey(column.heading) === 'location');
    if (single.location && /^warehouse/.test(headingKey(single.location.heading))) {
      [single.bin] = choose(inner.map((candidate) => ({ ...candidate, field: 'bin' })));
    }
  }

  // Beside counts for named locations, a plain count is their total, unless the user mapped it.
  const byLocation = counting.filter(({ location }) => location !== null);
  const plainIsMapped = counting.some(({ location, rank }) => location === null && rank < 0);
  const groups = new Map<string, Candidate[]>();
  for (const candidate of byLocation.length > 0 && !plainIsMapped ? byLocation : counting) {
    if (plainIsMapped && candidate.rank >= 0) continue;
    const key = candidate.location?.toLowerCase() ?? '';
    groups.set(key, [...(groups.get(key) ?? []), candidate]);
  }
  return { headerRow: header.number, columns, single, counts: [...groups.values()].map(choose) };
}
