import { dateFromSerial, getFormatDateInfo } from 'numfmt';
import type { TypedCell } from './table.js';
import { unescapeXml, type WorkbookArchive } from './workbook-archive.js';

/** What a cell's number format says about its meaning; a number is the width it is padded to with zeros. */
type Look = 'month' | 'day' | 'time' | number;

/** Built-in formats are named by id alone (ECMA-376, 18.8.30); 27-36 and 50-58 are East Asian dates. */
function builtIn(id: number): Look {
  if (id === 17) return 'month';
  if (id === 22) return 'time';
  const isDate = (id >= 14 && id <= 16) || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return isDate ? 'day' : 0;
}

function custom(pattern: string): Look {
  if (/^0+$/.test(pattern)) return pattern.length;
  const { year, month, day, hours } = getFormatDateInfo(pattern);
  if (!year && !month && !day) return 0;
  if (hours) return 'time';
  return day ? 'day' : 'month';
}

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
      },
      close(tag) {
        if (tag === section) section = '';
      },
    });
  }
  return (value, style) => {
    const look = looks[style] ?? 0;
    if (typeof look !== 'number' && value >= 0 && value <= LAST_SERIAL) {
      return { kind: 'date', text: dateText(value + (from1904 ? DAYS_FROM_1900_TO_1904 : 0), look) };
    }
    // A spreadsheet shows 15 digits, which hides what binary fractions leave of a formula's result.
    const shown = Number.isInteger(value) ? value : Number(value.toPrecision(15));
    const width = typeof look === 'number' && shown >= 0 ? look : 0;
    return { kind: 'number', value: shown, text: String(shown).padStart(width, '0') };
  };
}

function dateText(serial: number, look: Look): string {
  const [year, month, day, ...time] = dateFromSerial(serial).map((part) => String(part).padStart(2, '0'));
  // Typing 03/2031 stores the first of March, and means the month.
  if (look === 'month' && day === '01') return `${year}-${month}`;
  const date = `${year}-${month}-${day}`;
  return look === 'time' || !Number.isInteger(serial) ? `${date} ${time.join(':')}` : date;
}
