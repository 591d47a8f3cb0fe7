import { BadValue, choicesOf, quoted } from './remarks.js';
import type { Cell } from './table.js';

export const DECIMAL_MARKS = ['point', 'comma'] as const;
export type DecimalMark = (typeof DECIMAL_MARKS)[number];

// Groups of three, or Indian groups of two before the last three.
const spelling = (group: string, mark: string) =>
  new RegExp(
    `^([+-]?(?:\\d+|[1-9]\\d{0,2}(?:${group}\\d{2,3})*${group}\\d{3}))(?:${mark}(\\d*))?(e[+-]?\\d{1,2})?$`,
    'i',
  );
const SPELLINGS = { point: spelling("[, '’]", '\\.'), comma: spelling("[. '’]", ',') };

function readAs(mark: DecimalMark, text: string): number | undefined {
  const plain = text.normalize('NFKC').replace('−', '-');
  // Accountants write -5 as (5) or 5-; an apostrophe keeps a spreadsheet from touching the number.
  const signed = plain.replace(/^'/, '').replace(/^\((.+)\)$|^(.+)-$/, '-$1$2');
  const [, whole, fraction = '', exponent = ''] = SPELLINGS[mark].exec(signed) ?? [];
  return whole === undefined ? undefined : Number(`${whole.replace(/[^\d-]/g, '')}.${fraction}0${exponent}`);
}

/** The decimal mark that this spelling proves the file to use: `12,00` does, `1,200` does not. */
export function decimalMarkShownBy(text: string): DecimalMark | undefined {
  if (!/[.,]/.test(text)) return undefined;
  const possible = DECIMAL_MARKS.filter((mark) => readAs(mark, text) !== undefined);
  return possible.length === 1 ? possible[0] : undefined;
}

export function readQuantity(cell: Cell, mark: DecimalMark | undefined, most: number): number | BadValue {
  const text = typeof cell === 'string' ? cell.trim() : cell.text;
  const value =
    typeof cell === 'string' ? readNumber(text, mark) : cell.kind === 'number' ? cell.value : undefined;
  if (value instanceof BadValue) return value;
  if (value === undefined) {
    return new BadValue(
      'bad_quantity',
      `${quoted(text)} is not a number. Give the count in digits, or leave the cell blank.`,
    );
  }
  if (!Number.isInteger(value)) {
    return new BadValue(
      'bad_quantity',
      `${quoted(text)} is not a whole quantity. Round it, or count the item in a smaller unit.`,
    );
  }
  return Math.abs(value) > most
    ? new BadValue('bad_quantity', `${quoted(text)} is more than ${most}. Is this the right column?`)
    : value;
}

function readNumber(text: string, mark: DecimalMark | undefined): number | BadValue | undefined {
  if (/^\d+$/.test(text)) return Number(text);
  const [point, comma] = [readAs('point', text), readAs('comma', text)];
  if (point === undefined || comma === undefined || point === comma) return point ?? comma;
  if (mark) return { point, comma }[mark];
  return new BadValue(
    'ambiguous_number',
    `${quoted(text)} is ${point} with a decimal point and ${comma} with a decimal comma, and the file does ` +
      'not settle which it uses. Say which with the option decimal=point or decimal=comma.',
    choicesOf('decimal', ...DECIMAL_MARKS),
  );
}
