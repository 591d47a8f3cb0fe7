import type { Engine } from '../../../engine/engine.js';
import { dryRun } from '../../../inventory/command.js';
import { importItems, type ItemLine, type ItemsOutcome } from '../../../inventory/commands/import-items.js';
import type { ItemEdit, ItemView } from '../../../inventory/commands/put-item.js';
import { Failure } from '../../../platform/failure.js';
import { Refusal } from '../../../refusal.js';
import type { Check } from '../checking/check.js';
import { pagesOf } from '../checking/pages.js';
import { NO_CHANGES, queueChunk } from '../checking/preview.js';
import { IMPORT_LIMITS } from '../import-limits.js';
import type { ImportColumnDto, ImportItemChangeDto } from '../imports.dto.js';
import { ITEM_FIELDS, type ItemField } from '../reading/column-names.js';
import { quoted, type Remark, WHOLE_ROW } from '../reading/remarks.js';
import type { RemarkCode } from '../remark-codes.js';
import { itemCells } from './item-cells.js';

const { chunkLines, listedChanges } = IMPORT_LIMITS;
/** No cell takes these away. */
const ALWAYS_SET = new Set<ItemField>(['sku', 'name', 'status', 'tracking']);

interface Entry {
  row: number;
  sku: string;
  edit: string;
  /** Of a kit: its components that the file makes or changes. */
  listed: string[];
}

const COLUMNS = 'row_number AS "row", sku, edit';
const PLAIN = `SELECT ${COLUMNS}, '{}'::text[] AS listed FROM entries WHERE NOT invalid AND parts IS NULL ORDER BY row_number`;
const KITS = `
  WITH accepted AS (
    SELECT sku FROM entries e WHERE NOT invalid
      AND NOT EXISTS (SELECT FROM remarks r WHERE r.row_number = e.row_number AND rejects IS NOT NULL))
  SELECT ${COLUMNS}, listed FROM entries JOIN (
    SELECT row_number, array_remove(array_agg(accepted.sku), NULL) AS listed
    FROM entries e CROSS JOIN unnest(parts) part LEFT JOIN accepted ON accepted.sku = part
    WHERE NOT invalid GROUP BY row_number) kits USING (row_number)
  ORDER BY row_number`;

/** A kit locks its components too. */
function* chunksIn(entries: Entry[]): Generator<{ lines: ItemLine[]; assumed: string[] }> {
  let [chunk, items] = [{ lines: [] as ItemLine[], assumed: [] as string[] }, 0];
  for (const { row, sku, listed, ...entry } of entries) {
    if (items >= chunkLines) {
      yield chunk;
      [chunk, items] = [{ lines: [], assumed: [] }, 0];
    }
    const edit = JSON.parse(entry.edit) as ItemEdit;
    chunk.lines.push([row, sku, edit]);
    chunk.assumed.push(...listed);
    items += 1 + (edit.components?.length ?? 0);
  }
  yield chunk;
}

export function problemWithItem(
  [row, sku]: ItemLine,
  { code, detail, facts }: Refusal,
  columns: Pick<ImportColumnDto, 'heading' | 'field'>[],
): Remark {
  let [found, field]: [RemarkCode, ItemField] = ['bad_setting', 'sku'];
  if (code === 'item_leased') found = code;
  if (code === 'unknown_sku') [found, field] = [code, 'components'];
  if ('gtin' in facts) found = 'barcode_in_use';
  const column = columns.find((it) => it.field === field)?.heading ?? null;
  const message = code === 'invalid_request' ? `Of ${quoted(sku)}, ${detail}.` : detail;
  return { code: found, row, column, value: sku, message, rejects: WHOLE_ROW };
}

/** Runs the import with its changes discarded, and queues the lines that the rules take. */
export class ItemPreview {
  readonly summary = { ...NO_CHANGES, changedItems: 0 };
  readonly itemChanges: ImportItemChangeDto[] = [];
  applied = 0;
  chunks = 0;

  private constructor(private readonly check: Check) {}

  /** Kits come last, so that their components may stand anywhere in the file. */
  static async of(check: Check, engine: Engine): Promise<ItemPreview> {
    const { transaction, caller } = check;
    const preview = new ItemPreview(check);
    const terms = { checkedAt: null, leaseToken: caller.leaseToken ?? null };
    for (const query of [PLAIN, KITS]) {
      for await (const page of pagesOf<Entry>(transaction, query, chunkLines)) {
        for (const chunk of chunksIn(page)) {
          const outcome = await engine.run(dryRun(importItems({ ...terms, ...chunk })), {
            client: caller.client,
          });
          if (outcome instanceof Refusal) throw Failure.of(outcome);
          await preview.record(chunk.lines, outcome.result);
        }
      }
    }
    return preview;
  }

  private async record(lines: ItemLine[], { unapplied, effects = [] }: ItemsOutcome): Promise<void> {
    const { layout, log, query } = this.check;
    const problems = unapplied.map(([index, why]) => problemWithItem(lines[index]!, why, layout.columns));
    const notes: Remark[] = [];
    const queued = lines.filter((line, index) => {
      const effect = effects[index];
      if (effect?.before) notes.push(...this.compare(line, effect.before, effect.after));
      else if (effect) this.summary.newItems++;
      return effect;
    });
    this.applied += queued.length;
    await log.add({ problems, notes });
    if (queued.length > 0 && !query.dryRun) await queueChunk(this.check, this.chunks++, queued);
  }

  /** Counts what the line changes, and notes where a blank cell may have been meant to take a setting away. */
  private compare([row, sku, edit]: ItemLine, was: ItemView, is: ItemView): Remark[] {
    const [before, after, given] = [itemCells(was), itemCells(is), itemCells(edit)];
    const changed = ITEM_FIELDS.filter((field) => before[field] !== after[field]);
    this.summary[changed.length > 0 ? 'changedItems' : 'unchanged']++;
    for (const field of changed.slice(0, listedChanges - this.itemChanges.length))
      this.itemChanges.push({
        row,
        sku,
        field,
        before: String(before[field] ?? ''),
        after: String(after[field] ?? ''),
      });

    return ITEM_FIELDS.flatMap((field): Remark | [] => {
      const column = this.check.layout.single[field]?.heading;
      if (!column || !after[field] || given[field] != null || ALWAYS_SET.has(field)) return [];
      const message = `The cell is blank, so ${quoted(sku)} keeps ${quoted(String(after[field]))}. To take that away, write none.`;
      return { code: 'setting_kept', row, column, value: sku, message };
    });
  }
}
