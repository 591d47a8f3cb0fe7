import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../refusal.js';
import { gtinsOf, readOwners, refuseStoredOwner } from '../barcodes.js';
import type { Books } from '../books.js';
import { type Command, Created } from '../command.js';
import { gather } from '../reader.js';
import type { Rename } from '../records.js';
import type { Chunk, ChunkOutcome } from './import-chunk.js';
import { addItem, type ItemEdit, itemView, type ItemView, setItem } from './put-item.js';

/** What a file says of one item. Queued imports store these, so a position never changes its meaning. */
export type ItemLine = [row: number, sku: string, edit: ItemEdit];

export interface ItemChunk extends Pick<Chunk, 'leaseToken' | 'checkedAt'> {
  lines: ItemLine[];
  /** In a dry run, which does not see the chunks before it: the components that those would have made. */
  assumed?: string[];
}

export interface ItemsOutcome extends Pick<ChunkOutcome, 'applied' | 'skipped'> {
  unapplied: [line: number, why: Refusal][];
  /** One for each line, in a dry run. */
  effects?: ({ before: ItemView | null; after: ItemView } | null)[];
}

const namesIn = (lines: ItemLine[]) =>
  lines.flatMap(([, sku, edit]) => [{ sku }, ...(edit.components ?? [])]);

/** A line that is refused is reported and left out. The check of a file is a dry run of this command. */
export function importItems(chunk: ItemChunk): Command<ItemsOutcome> {
  return {
    lane: 'backoffice',
    lines: namesIn(chunk.lines),
    decide(books) {
      let renames: Rename[] = [];
      const reads = [
        () =>
          readOwners(
            books,
            chunk.lines.flatMap(([, , edit]) => gtinsOf(edit)),
          ),
        () => chunk.checkedAt && (renames = books.reader.get('renames', { since: chunk.checkedAt })),
      ];
      gather(reads, (read) => read());
      const lines = chunk.lines.map((line) => renames.reduce(following, line));
      gather(namesIn(lines), ({ sku }) => books.findStock(sku));
      for (const sku of chunk.assumed ?? []) if (!books.findStock(sku)) addItem(books, sku);

      const outcome: ItemsOutcome = {
        applied: 0,
        skipped: 0,
        unapplied: [],
        effects: books.readOnly ? [] : undefined,
      };
      gather(lines.entries(), ([index, line]) => {
        const effect = apply(books, line, chunk.leaseToken ?? undefined);
        if (effect instanceof Refusal) outcome.unapplied.push([index, effect]);
        outcome[effect instanceof Refusal ? 'skipped' : 'applied']++;
        outcome.effects?.push(effect instanceof Refusal ? null : effect);
      });
      return outcome;
    },
  };
}

function following([row, sku, edit]: ItemLine, rename: Rename): ItemLine {
  const now = (name: string) => (rename.sku === null && name === rename.oldName ? rename.newName : name);
  const components = edit.components?.map((part) => ({ ...part, sku: now(part.sku) }));
  return [row, now(sku), components ? { ...edit, components } : edit];
}

function apply(books: Books, [, sku, edit]: ItemLine, leaseToken: string | undefined) {
  const { mark } = books.journal;
  const known = books.findStock(sku);
  const before = known && itemView(known.item, books.now);
  const result = refuseStoredOwner(books, sku, gtinsOf(edit)) ?? setItem(books, sku, edit, leaseToken);
  const after = result instanceof Created ? result.result : result;
  // Most rows of a file that is sent again change nothing, and need not be written.
  if (after instanceof Refusal || isDeepStrictEqual(before, after)) books.journal.rollBackTo(mark);
  return after instanceof Refusal ? after : { before, after };
}
