import type { Command } from '../../inventory/command.js';
import { Adjustment, type AdjustmentLine } from '../../inventory/commands/adjust.js';
import { addItem } from '../../inventory/commands/put-item.js';
import type { Item } from '../../inventory/records.js';
import { quoted, Refusal } from '../../refusal.js';
import type { ImportMode } from './imports.dto.js';

export type ChunkLine = [
  /** Null for a balance that is emptied because the file leaves it out. */
  row: number | null,
  /** How many of the file's rows the line stands for. */
  weight: number,
  sku: string,
  location: string,
  lot: string,
  expiresOn: string | null,
  figure: number,
  asOf: number | null,
  /** Set where the item is to be made. */
  tracking: Item['tracking'] | null,
  name: string | null,
];

export interface Chunk {
  id: string;
  number: number;
  client: string;
  mode: ImportMode;
  leaseToken: string | null;
  lines: ChunkLine[];
}

export interface ChunkOutcome {
  applied: number;
  skipped: number;
  remarks: { isProblem: boolean; row: number | null; message: string }[];
}

/** Stock may have changed since the file was checked, so a line that is now refused is reported and left out. */
export function applyChunk({ id, mode, leaseToken, lines: stored }: Chunk): Command<ChunkOutcome> {
  const lines = stored.map(([, , sku, location, lot, date, figure, asOf]): AdjustmentLine => {
    const expiresOn = date ?? undefined;
    return mode === 'set' && asOf !== null
      ? { sku, location, lot, expiresOn, setTo: figure, asOf }
      : { sku, location, lot, expiresOn, delta: figure };
  });
  return {
    lane: 'backoffice',
    lines,
    decide(books) {
      for (const [, , sku, , , , , , tracking, name] of stored) {
        if (tracking && !books.findStock(sku)) addItem(books, sku, { tracking, name });
      }
      const cause = { id, reason: mode === 'set' ? 'counted' : 'received' } as const;
      const adjustment = new Adjustment(books, cause, leaseToken ?? undefined);
      adjustment.prepare(lines);

      const outcome: ChunkOutcome = { applied: 0, skipped: 0, remarks: [] };
      lines.forEach((line, index) => {
        const [row, weight] = stored[index]!;
        const { sku, location, lot } = line;
        let result = adjustment.apply(line, index);
        if (result instanceof Refusal && result.code === 'lot_required' && lot) {
          // A blank date leaves a known lot's date alone, and makes a new lot undated.
          result = adjustment.apply({ ...line, expiresOn: null }, index);
        } else if (result instanceof Refusal && result.code === 'stale_count' && row === null) {
          // More has left since the count than has come, so nothing is to be kept.
          result = adjustment.apply({ sku, location, lot, setTo: 0, expected: null }, index);
        }
        if (result instanceof Refusal) outcome.remarks.push({ isProblem: true, row, message: result.detail });
        else if (result.skipped) {
          const message = `Skipped: ${quoted(sku)} was counted again while the import waited.`;
          outcome.remarks.push({ isProblem: false, row, message });
        }
        outcome[result instanceof Refusal || result.skipped ? 'skipped' : 'applied'] += weight;
      });
      adjustment.finish();
      return outcome;
    },
  };
}
