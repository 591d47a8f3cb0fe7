import { findBalance } from '../balances.js';
import type { Books } from '../books.js';
import { sum } from '../claims.js';
import type { Command } from '../command.js';
import { receivedLot, stockToAdjust } from '../lots.js';
import { gather } from '../reader.js';
import { type Balance, type LotStatus, type Rename, stricter, type Tracking } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { ANY_TERMS, canGive, freeOf, freeUpTo } from '../sellable.js';
import type { Stock } from '../stock.js';
import { type AdjustedLine, Adjustment, type AdjustmentLine } from './adjust.js';
import { changeLot } from './edit-lot.js';
import { addItem } from './put-item.js';

/** What a file says of one balance. Queued imports store these, so a position never changes its meaning. */
export type ChunkLine = [
  /** Null for a balance that is emptied because the file leaves it out. */
  row: number | null,
  /** How many of the file's rows the line stands for. */
  weight: number,
  sku: string,
  location: string,
  lot: string,
  expiresOn: string | null,
  /** Null where the file gives only a status. */
  figure: number | null,
  asOf: number | null,
  /** Set where the item is to be made. */
  tracking: Tracking | null,
  name: string | null,
  more?: {
    /** Nobody has said that the lot has no date, so it must be a known one. */
    needsDate?: true;
    status?: LotStatus;
    batch?: string;
    /** Its lot has been given this code since the check. Never stored. */
    renamed?: true;
    /** The figure was made from this many available units, and lacks the safety stock. */
    available?: number;
    /** The rows and columns of its counts, unless it has one row to itself. */
    cells?: [row: number, column: number][];
  },
];

export interface Chunk {
  id: string;
  mode: 'set' | 'add';
  reference: string | null;
  leaseToken: string | null;
  /** When the file was checked: its names are those of that time. Null during the check. */
  checkedAt: number | null;
  lines: ChunkLine[];
}

/** Why a line changed nothing. */
export type Skip = 'counted_since' | 'no_lot';

export interface Effect {
  before: number;
  after: number;
  newItem?: true;
  newLot?: true;
  dated?: true;
  withdrawn?: true;
  /** The lot's status, where the file gives a milder one. */
  kept?: LotStatus;
}

export interface ChunkOutcome {
  applied: number;
  skipped: number;
  /** By the index of the line. */
  unapplied: [line: number, why: Skip | Refusal][];
  /** One for each line, in a dry run. */
  effects?: (Effect | null)[];
}

/** A line that is refused is reported and left out. The check of a file is a dry run of this command. */
export function importChunk(chunk: Chunk): Command<ChunkOutcome> {
  const changes = changesOf(chunk);
  return {
    lane: 'backoffice',
    lines: changes,
    // Nothing that a dry run reports depends on holds or expiry, unless safety stock must be found.
    isolated:
      chunk.checkedAt === null && !chunk.lines.some((line) => line[10]?.available !== undefined)
        ? true
        : undefined,
    decide(books) {
      const since = chunk.checkedAt;
      let renames: Rename[] = [];
      const reads = [
        () => books.readLots(changes),
        () => since && (renames = books.reader.get('renames', { since })),
      ];
      gather(reads, (read) => read());
      if (renames.length === 0) return new Importing(books, chunk, changes).run();

      const renamed = { ...chunk, lines: chunk.lines.map((line) => renames.reduce(following, line)) };
      gather(renamed.lines, ([, , sku]) => books.findStock(sku));
      return new Importing(books, renamed, changesOf(renamed)).run();
    },
  };
}

function changesOf({ mode, lines }: Chunk): AdjustmentLine[] {
  return lines.map(([, , sku, location, lot, date, figure, asOf, , , more]) => {
    const [expiresOn, batch] = [date ?? undefined, more?.batch];
    return mode === 'set' && asOf !== null && figure !== null
      ? { sku, location, lot, batch, expiresOn, setTo: figure, asOf }
      : { sku, location, lot, batch, expiresOn, delta: figure ?? 0 };
  });
}

function following(line: ChunkLine, { sku, oldName, newName }: Rename): ChunkLine {
  if (sku === null) return line[2] === oldName ? (line.with(2, newName) as ChunkLine) : line;
  if (line[2] !== sku || line[4] !== oldName) return line;
  return Object.assign([...line], { 4: newName, 10: { ...line[10], renamed: true } }) as ChunkLine;
}

class Importing {
  private readonly adjustment: Adjustment;
  private readonly made = new Set<Stock>();
  private readonly safetyLeft = new Map<Stock, number>();

  constructor(
    private readonly books: Books,
    private readonly chunk: Chunk,
    private readonly changes: AdjustmentLine[],
  ) {
    this.adjustment = this.newAdjustment();
  }

  run(): ChunkOutcome {
    const { journal, readOnly } = this.books;
    const outcome: ChunkOutcome = {
      applied: 0,
      skipped: 0,
      unapplied: [],
      effects: readOnly ? [] : undefined,
    };
    this.adjustment.prepare(this.changes);
    gather(this.chunk.lines.entries(), ([index, line]) => {
      const { mark } = journal;
      let effect: Effect | null = null;
      try {
        const result = this.apply(line, this.changes[index]!, index);
        if (typeof result === 'string' || result instanceof Refusal) outcome.unapplied.push([index, result]);
        else effect = result;
      } finally {
        if (!effect) journal.rollBackTo(mark);
      }
      outcome[effect ? 'applied' : 'skipped'] += line[1];
      outcome.effects?.push(effect);
    });
    // Settling refuses nothing, and changes nothing that is on hand.
    if (!readOnly) this.adjustment.finish();
    return outcome;
  }

  private apply(line: ChunkLine, change: AdjustmentLine, index: number): Effect | Skip | Refusal {
    const { books, chunk } = this;
    const [row, , sku, location, code, date, figure, asOf, tracking, name, more] = line;
    if (tracking && !books.findStock(sku)) this.made.add(addItem(books, sku, { tracking, name }));
    const stock = stockToAdjust(books, sku, chunk.leaseToken ?? undefined);
    if (stock instanceof Refusal) return stock;
    if (stock.tracked && !code && figure === 0) return 'no_lot';

    const known = stock.tracked && code ? books.findLot(stock, code) : null;
    if (more?.renamed && 'setTo' in change && books.storedLotsLike(stock, code).some((lot) => lot.merged)) {
      const detail = `The lot that was counted is now part of lot ${quoted(code)} of ${quoted(sku)}; count again.`;
      return new Refusal('stale_count', detail);
    }
    const balance = code && !known ? undefined : findBalance(books, stock, location, known);
    const before = balance?.onHand ?? 0;
    const effect: Effect = { before, after: before };
    if (this.made.has(stock)) effect.newItem = true;
    if (code && !known) {
      effect.newLot = true;
      if (!date && !more?.needsDate) change = { ...change, expiresOn: null };
    }
    if (known?.expiresOn === null && date) {
      changeLot(books, stock, known, { expiresOn: date });
      effect.dated = true;
    }
    // Before its units come, so that no waiting order is given them.
    if (more?.status && (known || (figure ?? 0) >= 0)) {
      const lot = receivedLot(books, stock, code, change.expiresOn);
      if (lot instanceof Refusal) return lot;
      if (lot && stricter(more.status, lot.status) !== more.status) effect.kept = lot.status;
      else if (lot && more.status !== lot.status) {
        changeLot(books, stock, lot, { status: more.status, note: `By import ${chunk.id}` });
        effect.withdrawn = true;
      }
    }

    // A count has replaced an earlier one, and has taken in an earlier delivery.
    if (figure !== null && asOf !== null && asOf < (balance?.countedAt ?? -Infinity)) {
      return effect.withdrawn || effect.dated ? effect : 'counted_since';
    }
    if ('setTo' in change && more?.available !== undefined && stock.item.safetyStock > 0) {
      change = { ...change, setTo: change.setTo + this.safetyStockIn(stock, line, change, balance) };
    }
    let result = this.adjustment.apply(change, index);
    if (result instanceof Refusal && result.code === 'stale_count' && row === null) {
      // More has left since the count than has come, so nothing is to be kept.
      result = this.adjustment.apply({ sku, location, lot: code, setTo: 0, expected: null }, index);
    }
    if (result instanceof Refusal) return result;
    effect.after = result.onHand;
    return effect;
  }

  /**
   * An available figure leaves out the item's safety stock, or as much of it as other balances do not hold.
   * Where several figures could be hiding it, or a 0 only part of it, no more is kept than the books have.
   */
  private safetyStockIn(
    stock: Stock,
    line: ChunkLine,
    change: AdjustmentLine,
    balance: Balance | undefined,
  ): number {
    const { books } = this;
    const place = balance ?? { location: books.locations.get(line[3]), lot: null };
    if (!place.location || !canGive(stock, { ...place, location: place.location }, ANY_TERMS)) return 0;
    const lines = this.chunk.lines.filter(([, , sku]) => sku === stock.sku);
    const left = this.safetyLeft.getOrInsertComputed(stock, () => {
      const counted = lines.flatMap(
        ([, , , at, lot]) => findBalance(books, stock, at, stock.lots.get(lot) ?? null) ?? [],
      );
      const own = sum(counted, (it) => (canGive(stock, it, ANY_TERMS) ? freeOf(it) : 0));
      const { safetyStock } = stock.item;
      return safetyStock + own - freeUpTo(books, stock, ANY_TERMS, own + safetyStock);
    });
    if (left <= 0) return 0;
    const selling = lines.filter((it) => it[10]?.available);
    const trial = selling.length === 1 && selling[0] === line ? null : this.tryOut(change);
    const kept = trial && !(trial instanceof Refusal) ? Math.min(left, Math.max(0, -trial.delta)) : left;
    this.safetyLeft.set(stock, left - kept);
    return kept;
  }

  private tryOut(change: AdjustmentLine): AdjustedLine | Refusal {
    const { mark } = this.books.journal;
    const result = this.newAdjustment().apply(change, 0);
    this.books.journal.rollBackTo(mark);
    return result;
  }

  private newAdjustment(): Adjustment {
    const { id, mode, reference, leaseToken } = this.chunk;
    const cause = {
      id,
      reason: mode === 'set' ? 'counted' : 'received',
      reference: reference ?? undefined,
    } as const;
    return new Adjustment(this.books, cause, leaseToken ?? undefined, true);
  }
}
