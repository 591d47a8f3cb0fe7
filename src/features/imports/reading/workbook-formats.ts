import { dateFromSerial, format, getFormatDateInfo, getFormatInfo } from 'numfmt';
import type { TypedCell } from './table.js';
import { damagedWorkbook, unescapeXml, type WorkbookArchive } from './workbook-archive.js';

/** What a cell's number format says about its meaning. */
type Look =
  | { kind: 'month' | 'day' | 'time'; showsYear: boolean }
  /** `format` is null where the digits alone say all that the cell shows. */
  | { kind: 'number'; format: string | null };

const PLAIN: Look = { kind: 'number', format: null };
/** Excel's own bound on a workbook's cell formats. */
const MOST_FORMATS = 65_536;
const LONGEST_FORMAT = 255;

/** Built-in formats are named by id alone (ECMA-376, 18.8.30); 27-36 and 50-58 are East Asian dates. */
function builtIn(id: number): Look {
  if (id === 2) return { kind: 'number', format: '0.00' };
  if (id === 17) return { kind: 'month', showsYear: true };
  if (id === 22) return { kind: 'time', showsYear: true };
  const isDate = (id >= 14 && id <= 16) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return isDate ? { kind: 'day', showsYear: id !== 16 } : PLAIN;
}

function custom(pattern: string): Look {
  if (pattern.length > LONGEST_FORMAT) return PLAIN;
  const { year, month, day, hours } = getFormatDateInfo(pattern);
  if (year || month || day) return { kind: hours ? 'time' : day ? 'day' : 'month', showsYear: year };
  // Groups of thousands, currencies and exponents are how amounts are shown, and no part of a code.
  const { type, grouped } = getFormatInfo(pattern);
  return type === 'number' && !grouped ? { kind: 'number', format: pattern } : PLAIN;
}

/** A code such as SKU-0042 or 7.10 may be stored as a number, with the rest in its format. */
export const shownNumber = (value: number, pattern: string): string =>
  format(pattern, value, { throws: false, nbsp: false }).trim();

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_SERIAL = 2_958_465;

export type NumberCells = (value: number, style: number) => TypedCell;

/** A workbook stores dates, and codes such as 00777, as plain numbers: only the cell's format tells. */
export async function readNumberFormats(
  archive: WorkbookArchive,
  part: string | undefined,
  from1904: boolean,
): Promise<NumberCells> {
  const customs = new Map<number, Look>();
  const looks: Look[] = [];
  let section = '';
  if (part) {
    await archive.read(part, {
      open(tag, attributes) {
        if (tag === 'numFmts' || tag === 'cellXfs') section = tag;
        const id = Number(attributes().numFmtId ?? 0);
        if (section === 'numFmts' && tag === 'numFmt') {
          customs.set(id, custom(unescapeXml(attributes().formatCode ?? '')));
        }
        if (section === 'cellXfs' && tag === 'xf') looks.push(customs.get(id) ?? builtIn(id));
        if (Math.max(customs.size, looks.length) > MOST_FORMATS)
          throw damagedWorkbook('it has too many formats');
      },
      close(tag) {
        if (tag === section) section = '';
      },
    });
  }
  return (value, style) => {
    const look = looks[style] ?? PLAIN;
    if (look.kind !== 'number' && value >= 0 && value <= LAST_SERIAL) {
      const text = dateText(value + (from1904 ? DAYS_FROM_1900_TO_1904 : 0), look.kind);
      return { kind: 'date', text, showsYear: look.showsYear };
    }
    // A spreadsheet shows 15 digits, which hides what binary fractions leave of a formula's result.
    const shown = Number.isInteger(value) ? value : Number(value.toPrecision(15));
    return {
      kind: 'number',
      value: shown,
      text: String(shown),
      format: look.kind === 'number' ? look.format : null,
    };
  };
}

function dateText(serial: number, look: Look['kind']): string {
  const [year, month, day, ...time] = dateFromSerial(serial).map((part) => String(part).padStart(2, '0'));
  // Typing 03/2031 stores the first of March, and means the month.
  if (look === 'month' && day === '01') return `${year}-${month}`;
  const date = `${year}-${month}-${day}`;
  return look === 'time' || !Number.isInteger(serial) ? `${date} ${time.join(':')}` : date;
}
