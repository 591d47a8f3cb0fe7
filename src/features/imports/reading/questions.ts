// No column that could change the result is passed over in silence: each is understood, or asked about here.

import type { Field } from './column-names.js';
import type { RemarkCode } from '../remark-codes.js';
import type { Column, Layout } from './layout.js';
import { choicesOf, quoted, type Remark, spelled } from './remarks.js';
import { type Evidence, type UnreadColumn } from './unread-column.js';

export interface Question {
  samples: Remark[];
  count: number;
}

/** What the check has found out about the file and the stock. */
export interface Circumstances {
  layout: Layout;
  counting: boolean;
  newItems: boolean;
  undatedLots: boolean;
  /** The caller has said where the rows that name no location are. */
  located: boolean;
  /** Whether a name is that of the location for such rows, or of another. */
  locationNamed: (name: string) => 'fallback' | 'other' | undefined;
  /** Each column's values in rows that are otherwise for one balance. */
  differences: Map<Column, Evidence>;
}

interface Doubt {
  code: RemarkCode;
  evidence: Evidence;
  /** Follows the column's name. `%` stands for its values. */
  because: string;
  fields: (Field | 'ignore')[];
}

/** Dates that could be expiry dates. Once the caller ignores them all, they have said that the lots have none. */
export const mayHoldExpiry = (unread: UnreadColumn): boolean =>
  unread.holdsDates && (unread.hints.expiry || !unread.hints.otherDate);

/** The columns that would make two rows for one balance mean two things. */
export function tellingColumns(unread: UnreadColumn[], layout: Layout, counting: boolean): Column[] {
  if (layout.platform.catalogue) return [];
  // Deliveries are all added, so only an unseen site or lot could matter.
  const mayBeSiteOrLot = ({ hints, holdsDates, holdsNumbers }: UnreadColumn) =>
    !(hints.product || hints.money || hints.measure || hints.paperwork || holdsDates || holdsNumbers) &&
    !(layout.single.location && layout.single.lot);
  return unread
    .filter((it) => !it.column.answered && it.filled.count > 0 && (counting || mayBeSiteOrLot(it)))
    .map(({ column }) => column);
}

const isSetting = ({ rows }: Evidence) =>
  rows.keys().every((text) => /^([01yn]|yes|no|true|false|n\/a|-+)$/i.test(text));

const DOUBTS: ((unread: UnreadColumn, circumstances: Circumstances) => Doubt | false)[] = [
  function dates(unread, { layout: { single }, undatedLots, newItems }) {
    const { expiry, anyDate } = unread.hints;
    const matters = single.lot ? undatedLots : expiry || (newItems && !anyDate);
    if (single.expires_on || !matters || !mayHoldExpiry(unread)) return false;
    const because = 'holds dates (%). Unless it is read as the expiry date, these goods never expire';
    return { code: 'unread_dates', evidence: unread.filled, because, fields: ['expires_on', 'ignore'] };
  },

  function unsellableUnits({ hints, holdsCounts, figures, filled }, { layout }) {
    if (!hints.unsellable || !holdsCounts) return false;
    const because = 'may count units that are not for sale (%)';
    const fields = [...(layout.counts.length === 1 ? ['unavailable' as const] : []), 'ignore' as const];
    return { code: 'unread_counts', evidence: figures.count > 0 ? figures : filled, because, fields };
  },

  function statuses({ withdrawals }) {
    if (withdrawals.count === 0) return false;
    const because =
      'may say that goods are not to be sold (%). Unless it is read as their status, they go on sale';
    return { code: 'unread_statuses', evidence: withdrawals, because, fields: ['status', 'ignore'] };
  },

  function directions({ departures }, { counting }) {
    if (counting || departures.count === 0) return false;
    const because =
      'may say that goods went out (%), but every row would be added. If they did, give those rows a minus sign';
    return { code: 'unread_directions', evidence: departures, because, fields: ['ignore'] };
  },

  function locations({ hints, filled }, { layout, located, locationNamed }) {
    const placed = layout.single.location ?? layout.counts[0]?.[0]?.location;
    if (placed || (layout.platform.catalogue && !hints.site)) return false;
    const found = [...filled.rows.keys()].map(locationNamed);
    const isHeaded =
      hints.site && !(hints.count || hints.money || isSetting(filled) || layout.platform.catalogue);
    const isElsewhere = found.length > 1 || (!located && found[0] !== 'fallback');
    if (!found.includes('other') && !(isHeaded && isElsewhere)) return false;
    const because = 'may name locations (%), but all the stock would go to one';
    return { code: 'unread_locations', evidence: filled, because, fields: ['location', 'bin', 'ignore'] };
  },

  function lots({ hints, filled }, { layout, newItems }) {
    if (layout.single.lot || !hints.lot || !newItems || isSetting(filled)) return false;
    const because = 'may name lots (%), but the new items would not be tracked by lot';
    return { code: 'unread_lots', evidence: filled, because, fields: ['lot', 'ignore'] };
  },

  function counts(unread, { layout, counting }) {
    const { hints, holdsCounts, figures } = unread;
    const [count] = layout.counts[0]!;
    if (!holdsCounts || figures.count === 0 || isExplained(unread, count!, layout, counting)) return false;
    const because = `holds other figures (%) than ${quoted(count!.heading)}, which would be read`;
    const field = hints.ordersElsewhere
      ? 'committed'
      : unread.column.kind === 'available'
        ? 'available'
        : 'on_hand';
    return { code: 'unread_counts', evidence: figures, because, fields: [field, 'ignore'] };
  },

  function differences({ column }, { differences, counting }) {
    const evidence = differences.get(column);
    if (!evidence) return false;
    const because =
      'tells apart (%) rows that are otherwise for the same stock' +
      (counting ? '. As a bin, its rows are added up' : '');
    const fields = [...(counting ? ['bin' as const] : []), ...(['location', 'lot', 'ignore'] as const)];
    return { code: 'rows_differ', evidence, because, fields };
  },
];

/** Whether the headings leave no doubt that `count`, and not this column, has the figure that is meant. */
function isExplained(
  { column, hints }: UnreadColumn,
  count: Column,
  layout: Layout,
  counting: boolean,
): boolean {
  const { single, platform } = layout;
  if (count.answered) return true;
  // Beside a count for each location, it is their total.
  if (count.location !== null && column.kind) return true;
  const isDefinite = counting ? count.kind === 'new' || count.kind === 'counted' : count.kind !== 'book';
  if (column.kind === 'available' && (single.committed ?? single.unavailable)) return true;
  if (column.kind === 'book' || column.kind === 'available') return isDefinite;
  // "Count" beside "Quantity" may be the tablets in a pack.
  if (column.kind === 'plain')
    return counting ? isDefinite && !/^count$/i.test(count.heading) : count.kind === 'delivered';
  if (column.kind) return false;
  if (hints.ordersElsewhere) return isDefinite;
  if (hints.money || (hints.books && isDefinite)) return true;
  if (hints.tally) return false;
  return hints.measure || (!hints.count && (hints.product || hints.paperwork || platform.catalogue === true));
}

/** At most one for each column. */
export function questionsAbout(unread: UnreadColumn[], circumstances: Circumstances): Question[] {
  return unread.flatMap((one) => {
    if (one.column.answered || one.filled.count === 0) return [];
    const doubt = DOUBTS.values()
      .map((raise) => raise(one, circumstances))
      .find(Boolean);
    return doubt ? [questionOf(one.column, doubt)] : [];
  });
}

function questionOf({ heading }: Column, { code, evidence, because, fields }: Doubt): Question {
  const shown = [...evidence.rows].slice(0, 5);
  const values = shown
    .slice(0, 3)
    .map(([value]) => quoted(value))
    .join(', ');
  const choices = choicesOf('column', ...fields.map((field) => `${heading}=${field}`));
  const message = `The column ${quoted(heading)} ${because.replace('%', () => values)}. Settle it with the option ${spelled(choices)}.`;
  return {
    count: evidence.count,
    samples: shown.map(([value, row]) => ({ code, row, column: heading, value, message, choices })),
  };
}
