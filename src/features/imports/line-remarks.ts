// The words for what the rules made of a line, in the check and when it is applied.

import type { ChunkLine, Effect, Skip } from '../../inventory/commands/import-chunk.js';
import type { Refusal } from '../../refusal.js';
import type { ImportColumnDto } from './imports.dto.js';
import { type Field, isCount } from './reading/column-names.js';
import { choicesOf, quoted, type Remark, spelled, WHOLE_ROW } from './reading/remarks.js';
import type { Choice, RemarkCode } from './remark-codes.js';

type Columns = Pick<ImportColumnDto, 'heading' | 'field'>[];
type Words = [code: RemarkCode, field: Field, message: string, choices?: Choice[]];

const CREATE_ITEMS = choicesOf('createItems', 'true');
const OFFERED_COLUMNS = 10;
const UNDATED = choicesOf('undatedLots', 'true');

const lotOf = ([, , sku, , lot]: ChunkLine) => `${quoted(lot)} of ${quoted(sku)}`;
const balanceOf = (line: ChunkLine) =>
  `${line[4] ? `lot ${lotOf(line)}` : quoted(line[2])} at ${quoted(line[3])}`;

function dateWithoutLot(sku: string, columns: Columns): Words {
  const start = `An expiry date belongs to a lot, and ${quoted(sku)} has none here.`;
  const headed = (wanted: Field | null) =>
    columns.filter(({ field }) => field === wanted).map(({ heading }) => heading);
  if (headed('lot').length > 0)
    return ['not_tracked', 'expires_on', `${start} Give the lot, or clear the date.`];
  const ignoring = choicesOf('column', ...headed('expires_on').map((heading) => `${heading}=ignore`));
  const message = `${start} Name the column of lots with the option column=Heading=lot, or sell the goods whatever their date with ${spelled(ignoring)}.`;
  const mapping = choicesOf(
    'column',
    ...headed(null)
      .slice(0, OFFERED_COLUMNS)
      .map((heading) => `${heading}=lot`),
  );
  return ['not_tracked', 'expires_on', message, [...mapping, ...ignoring]];
}

function wordsFor(
  line: ChunkLine,
  { code, detail, facts }: Refusal,
  columns: Columns,
  mayCreate: boolean,
): Words {
  const [, , sku, , lot, , figure] = line;
  const named = (facts as { lot?: string }).lot;
  switch (code) {
    case 'unknown_sku':
      return mayCreate
        ? [
            code,
            'sku',
            `${detail} Correct it, or have new items made with the option ${spelled(CREATE_ITEMS)}.`,
            CREATE_ITEMS,
          ]
        : [code, 'sku', `${detail} Correct it, or have an admin create the item.`];
    case 'lot_required':
      if (!lot)
        return [
          code,
          'lot',
          `${quoted(sku)} is tracked by lot or serial number. Give one in each of its rows.`,
        ];
      return [
        'undated_lot',
        'expires_on',
        `Lot ${lotOf(line)} is new and has no expiry date, so it would never expire. ` +
          `Give the date, or "none", or allow it with the option ${spelled(UNDATED)}.`,
        UNDATED,
      ];
    case 'lot_mismatch':
      if (!lot) return dateWithoutLot(sku, columns);
      if (named === undefined) {
        return [
          'not_tracked',
          'lot',
          `${quoted(sku)} is not tracked by lot. Clear the cell, or turn tracking on for the item.`,
        ];
      }
      return 'expiresOn' in facts
        ? ['other_date', 'expires_on', `${detail} Correct the file, or edit the lot first.`]
        : ['similar_lot', 'lot', detail];
    case 'insufficient_stock':
      return [
        code,
        'on_hand',
        `The file takes ${-(figure ?? 0)} from ${balanceOf(line)}, which has fewer on hand.`,
      ];
    case 'unknown_lot':
      return [code, 'lot', detail];
    case 'quantity_exceeded':
      return [code, lot ? 'lot' : 'on_hand', detail];
    case 'stale_count':
      return [code, 'on_hand', detail];
    case 'item_leased':
      return [code, 'sku', detail];
    default:
      return ['refused', 'sku', detail];
  }
}

function remarkOn(line: ChunkLine, [code, field, message, choices]: Words, columns: Columns): Remark {
  const column = columns.find((it) => (isCount(field) ? isCount(it.field) : it.field === field));
  return { code, row: line[0], column: column?.heading ?? null, value: line[2], message, choices };
}

/** One for each of the line's rows, none of which is applied. */
export function problemsWith(line: ChunkLine, words: Words, columns: Columns): Remark[] {
  const problem = remarkOn(line, words, columns);
  if (problem.row === null) return [problem];
  return (line[10]?.cells ?? [[problem.row, WHOLE_ROW]]).map(([row, rejects]) => ({
    ...problem,
    row,
    rejects,
  }));
}

export function remarksOnUnapplied(
  line: ChunkLine,
  why: Skip | Refusal,
  columns: Columns,
  mayCreate: boolean,
): { problems: Remark[]; notes: Remark[] } {
  if (typeof why !== 'string')
    return { problems: problemsWith(line, wordsFor(line, why, columns, mayCreate), columns), notes: [] };
  const words: Words =
    why === 'no_lot'
      ? ['no_count', 'lot', `Skipped: ${quoted(line[2])} is tracked by lot, and this count of 0 names none.`]
      : [why, 'on_hand', `Skipped: ${balanceOf(line)} has been counted since.`];
  return { problems: [], notes: [remarkOn(line, words, columns)] };
}

export function notesOnEffect(line: ChunkLine, effect: Effect, columns: Columns): Remark[] {
  const { before, after, dated, withdrawn, kept } = effect;
  const notes: Words[] = [];
  if (dated)
    notes.push([
      'lot_dated',
      'expires_on',
      `Lot ${lotOf(line)} had no expiry date, and is given ${line[5]}.`,
    ]);
  if (withdrawn) notes.push(['lot_withdrawn', 'status', `Lot ${lotOf(line)} is ${line[10]?.status}.`]);
  if (kept)
    notes.push([
      'still_withdrawn',
      'status',
      `Lot ${lotOf(line)} stays ${kept}: a file never eases a lot's status.`,
    ]);
  if (line[0] !== null) return notes.map((words) => remarkOn(line, words, columns));
  const rest = after > 0 ? `, and keeps the ${after} that came after the count` : '';
  const words: Words =
    after === before
      ? [
          'left_out',
          'sku',
          `The file leaves out ${balanceOf(line)}, which keeps its ${before}: they came after the count.`,
        ]
      : [
          'emptied',
          'sku',
          `The file leaves out ${balanceOf(line)}, which had ${before}; it is counted as 0${rest}.`,
        ];
  return [remarkOn(line, words, [])];
}
