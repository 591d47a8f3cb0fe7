import { IMPORT_LIMITS } from '../import-limits.js';
import { looksLikeDate } from './dates.js';
import { type Hints, hintsOf } from './heading-hints.js';
import type { Column } from './layout.js';
import { excerpt } from './remarks.js';
import { mentionsWithdrawal, statusReader } from './statuses.js';
import { type Cell, textOf } from './table.js';

/** How many cells were of one sort, and the first different ones with their rows. */
export class Evidence {
  count = 0;
  readonly rows = new Map<string, number>();

  constructor(private readonly most: number = IMPORT_LIMITS.samples) {}

  add(row: number, text: string): void {
    this.count++;
    if (this.rows.size < this.most && !this.rows.has(text)) {
      this.rows.getOrInsert(structuredClone(excerpt(text)), row);
    }
  }
}

/** Enough to meet every site of a file that is sorted by site. */
const DISTINCT_VALUES = 100;
/** A column shows in its first cells whether it holds dates, and telling one takes a dozen patterns. */
const DATE_TRIALS = 1_000;
const LONGEST_STATUS = 24;
const WHOLE = /^[-+]?(0|[1-9]\d{0,6}|[1-9]\d{0,2}([., ]\d{3})+)([.,]0+)?$/;
const OUTGOING =
  /^(out|outbound|outgoing|issued?|return(ed)?|credit( note)?|sale|sold|removed?|write.?off)$/i;

/** What a column holds that no heading or mapping has explained. */
export class UnreadColumn {
  readonly hints: Hints;
  readonly filled = new Evidence(DISTINCT_VALUES);
  /** Words that take goods off sale. */
  readonly withdrawals = new Evidence();
  /** Words that say that the goods left. */
  readonly departures = new Evidence();
  /** Whole numbers that are not the row's count. */
  readonly figures = new Evidence();
  private dates = 0;
  private wholes = 0;
  private greatest = 0;
  /** Numbers that are one more than the last. */
  private steps = 0;
  private last = 0;
  private readonly statusOf: ReturnType<typeof statusReader>;

  constructor(readonly column: Column) {
    this.hints = hintsOf(column.heading);
    this.statusOf = statusReader(column.heading, this.hints.sellable);
  }

  get holdsDates(): boolean {
    if (this.hints.expiry)
      return this.filled.rows.keys().some((text) => /\d{4}|\d\W+\d/.test(text) || looksLikeDate(text));
    return this.dates > 0 && this.dates >= Math.min(this.filled.count, DATE_TRIALS) / 2;
  }

  get holdsNumbers(): boolean {
    return this.wholes >= this.filled.count * 0.7;
  }

  /** Not the numbers of the rows, nor only 0 and 1 unless the heading speaks of a count. */
  get holdsCounts(): boolean {
    const { heading, kind } = this.column;
    const least = kind || (this.hints.count && !heading.endsWith('?') && !this.hints.sellable) ? 0 : 2;
    return this.holdsNumbers && this.greatest >= least && (this.wholes < 3 || this.steps < this.wholes);
  }

  see(row: number, cell: Cell | undefined, count: string): void {
    const text = textOf(cell);
    if (text === '') return;
    this.filled.add(row, text);
    if (this.filled.count <= DATE_TRIALS && looksLikeDate(text)) this.dates++;
    const isWhole = WHOLE.test(text);
    if (isWhole) {
      const value = parseFloat(text);
      this.wholes++;
      this.greatest = Math.max(this.greatest, Math.abs(value));
      if (value === this.last + 1) this.steps++;
      this.last = value;
      if (text !== count && value !== Number(count || NaN)) this.figures.add(row, text);
    }
    const { product, unsellable, sellable } = this.hints;
    if ((product && !this.hints.status) || (isWhole && !unsellable && !sellable)) return;
    const status = text.length <= LONGEST_STATUS ? this.statusOf(text) : undefined;
    // With no count, or none in stock, "sold out" only says the obvious.
    const matters = status !== 'unavailable' || parseFloat(count) > 0;
    if (status ? status !== 'active' && matters : mentionsWithdrawal(text)) this.withdrawals.add(row, text);
    if (OUTGOING.test(text) && parseFloat(count) > 0) this.departures.add(row, text);
  }
}
