import { isUsableName, UNUSABLE_NAME } from '../../../inventory/look-alike.js';
import { FORMULA_ERROR, ROUNDED_NUMBER, unguardText } from '../../../platform/spreadsheet-text.js';
import { BadValue, choicesOf, excerpt, quoted, spelled } from './remarks.js';
import { type Cell, textOf } from './table.js';
import { shownNumber } from './workbook-formats.js';

export interface CellLimits {
  maxQuantity: number;
  maxCodeLength: number;
  maxNameLength: number;
}

const RETYPE = 'Format the column as text and enter it again.';

/** A SKU, lot or location, as the sheet shows it. */
export function readCode(cell: Cell, longest: number): string | BadValue {
  const typed = typeof cell === 'object' ? cell : undefined;
  const raw =
    typed?.kind === 'number' && typed.format ? shownNumber(typed.value, typed.format) : textOf(cell);
  const damaged = (message: string) => new BadValue('damaged_code', message);
  if (typed?.kind === 'error' || FORMULA_ERROR.test(raw)) {
    return damaged(`The cell holds the spreadsheet error ${quoted(raw)}. Mend its formula.`);
  }
  if (typed?.kind === 'date')
    return damaged(`The spreadsheet has turned this code into the date ${quoted(raw)}. ${RETYPE}`);
  if (ROUNDED_NUMBER.test(raw) || (typed?.kind === 'number' && typed.value >= 1e15)) {
    return damaged(`The spreadsheet has rounded this code to ${raw}, and digits are lost. ${RETYPE}`);
  }
  // Most codes are plain, and need none of what follows.
  if (raw.length <= longest && /^\w[\w ./-]*$/.test(raw)) return raw;
  const code = unguardText(raw).trim().normalize('NFC');
  const bad = (why: string) => new BadValue('bad_code', `${quoted(code)} ${why}.`);
  if (/[\p{Cc}\p{Cs}]/u.test(code)) return bad('holds a line break or another control character. Remove it');
  if (raw !== '' && !isUsableName(code)) return bad(UNUSABLE_NAME);
  if (code.length > longest && Array.from(code).length > longest) {
    return bad(`is longer than ${longest} characters. Shorten it`);
  }
  return code;
}

export const freeText = (text: string, longest: number): string =>
  text && excerpt(unguardText(text), longest).trim();

/** The text of a date, unless a spreadsheet has made up part of it. `swappable`: its column is half converted. */
export function dateText(
  cell: Cell,
  swappable: boolean,
  answer: 'keep' | 'swap' | undefined,
): string | BadValue {
  if (typeof cell === 'string' || cell.kind !== 'date') return textOf(cell);
  if (!cell.showsYear) {
    return new BadValue(
      'damaged_date',
      `The cell shows no year, so the spreadsheet may have made ${cell.text} of a month and a year. ` +
        'Enter the date again in full.',
    );
  }
  const swapped = swappable ? cell.text.replace(/^(\d{4})-(\d\d)-(\d\d)/, '$1-$3-$2') : cell.text;
  if (swapped === cell.text || answer === 'keep') return cell.text;
  if (answer === 'swap') return swapped;
  const choices = choicesOf('dateCells', 'swap', 'keep');
  return new BadValue(
    'swapped_date',
    `The spreadsheet has converted only some of this column's dates, so ${quoted(cell.text)} may have been typed ` +
      `as ${quoted(swapped)}. Say which with the option ${spelled(choices)}.`,
    choices,
  );
}
