import type { Engine } from '../../../engine/engine.js';
import { dryRun } from '../../../inventory/command.js';
import {
  type ChunkLine,
  type ChunkOutcome,
  type Effect,
  importChunk,
} from '../../../inventory/commands/import-chunk.js';
import { Failure } from '../../../platform/failure.js';
import { Refusal } from '../../../refusal.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { ImportChangeDto, ImportSummaryDto } from '../imports.dto.js';
import { notesOnEffect, problemsWith, remarksOnUnapplied } from '../line-remarks.js';
import { choicesOf, quoted, type Remark, spelled } from '../reading/remarks.js';
import type { Check } from './check.js';
import { chunksOf } from './chunks.js';

export const NO_CHANGES: ImportSummaryDto = {
  newItems: 0,
  newLots: 0,
  increased: 0,
  decreased: 0,
  unchanged: 0,
  missing: 0,
  unitsAdded: 0,
  unitsRemoved: 0,
};

const { listedChanges } = IMPORT_LIMITS;
const rowOf = ({ row }: { row: number | null }) => row ?? Number.MAX_SAFE_INTEGER;

export async function queueChunk(
  { transaction, id }: Check,
  number: number,
  lines: unknown[],
): Promise<void> {
  await transaction.query(
    'INSERT INTO stockhold.import_chunks (import_id, number, lines) VALUES ($1, $2, $3)',
    [id, number, JSON.stringify(lines)],
  );
}

/** Runs the import with its changes discarded, and queues the lines that the rules take. */
export class Preview {
  readonly summary = { ...NO_CHANGES };
  changes: ImportChangeDto[] = [];
  /** Rows. */
  applied = 0;
  chunks = 0;
  /** Those of the last chunk, which may end in the middle of an item. */
  private newItems = new Set<string>();

  private constructor(private readonly check: Check) {}

  static async of(check: Check, engine: Engine): Promise<Preview> {
    const { id, query, caller, transaction } = check;
    const preview = new Preview(check);
    const chunk = {
      id,
      mode: query.mode === 'set' ? ('set' as const) : ('add' as const),
      reference: null,
      checkedAt: null,
      leaseToken: caller.leaseToken ?? null,
    };
    if (!query.dryRun)
      await transaction.query('DELETE FROM stockhold.import_chunks WHERE import_id = $1', [id]);

    // The rules decide two chunks while the last is stored and the next is read.
    const unrecorded: (() => Promise<void>)[] = [];
    for await (const lines of chunksOf(check)) {
      const deciding = engine.run(dryRun(importChunk({ ...chunk, lines })), { client: caller.client });
      deciding.catch(() => undefined);
      unrecorded.push(async () => {
        const outcome = await deciding;
        if (outcome instanceof Refusal) throw Failure.of(outcome);
        await preview.record(lines, outcome.result);
      });
      if (unrecorded.length > 2) await unrecorded.shift()!();
    }
    for (const record of unrecorded) await record();
    return preview;
  }

  private async record(lines: ChunkLine[], { unapplied, effects = [] }: ChunkOutcome): Promise<void> {
    const { query, caller, layout, log } = this.check;
    const isAdmin = caller.scope === 'admin';
    const found = unapplied.map(([index, why]) =>
      remarksOnUnapplied(lines[index]!, why, layout.columns, isAdmin),
    );
    const [problems, notes] = [found.flatMap((it) => it.problems), found.flatMap((it) => it.notes)];

    const newItems = new Set<string>();
    const queued = lines.filter((line, index) => {
      const effect = effects[index];
      if (!effect) return false;
      const doubts = this.doubtsOfZero(line, effect);
      for (const doubt of doubts) problems.push(doubt);
      if (doubts.length > 0) return false;
      notes.push(...notesOnEffect(line, effect, layout.columns));
      if (line[0] === null && effect.after === effect.before) return false;
      if (effect.newItem) newItems.add(line[2]);
      else line[8] = line[9] = null;
      this.count(line, effect);
      return true;
    });
    if (newItems.size > 0 && !isAdmin) {
      const [sku = ''] = newItems;
      throw new Failure(
        'forbidden',
        `No item has the SKU ${quoted(sku)}, and only an admin key can create items.`,
      );
    }
    this.summary.newItems += newItems.difference(this.newItems).size;
    this.newItems = newItems;
    this.changes = this.changes.sort((a, b) => rowOf(a) - rowOf(b)).slice(0, listedChanges);

    await log.add({ problems, notes });
    if (queued.length > 0 && !query.dryRun) await queueChunk(this.check, this.chunks++, queued);
  }

  private count(
    [row, weight, sku, location, lot, expiresOn]: ChunkLine,
    { before, after, newLot }: Effect,
  ): void {
    const { summary, changes } = this;
    this.applied += weight;
    if (newLot) summary.newLots++;
    summary[after > before ? 'increased' : after < before ? 'decreased' : 'unchanged']++;
    summary[after > before ? 'unitsAdded' : 'unitsRemoved'] += Math.abs(after - before);
    if (after !== before) changes.push({ row, sku, location, lot: lot || null, expiresOn, before, after });
  }

  /** Without its column of differences, Odoo's 0 for "not counted" cannot be told from a count. */
  private doubtsOfZero(line: ChunkLine, { before, after }: Effect): Remark[] {
    const { platform, single, counts, columns } = this.check.layout;
    const count = counts[0]![0]!;
    const isDoubtful =
      platform.zeroMayBeUncounted && !single.difference && !count.answered && count.kind === 'counted';
    if (!isDoubtful || line[0] === null || line[6] !== 0 || after >= before) return [];
    const choices = choicesOf('column', `${count.heading}=on_hand`);
    const message =
      `The count of ${quoted(line[2])} is 0, which Odoo also writes where nobody has counted. Export its Difference ` +
      `column too, or say that every row was counted with the option ${spelled(choices)}.`;
    return problemsWith(line, ['maybe_uncounted', 'on_hand', message, choices], columns);
  }
}
