import { posix } from 'node:path';
import { choicesOf, excerpt, FileTooLarge, quoted, UnreadableFile } from './remarks.js';
import type { Spool } from './spool.js';
import { type Cell, LONGEST_ROW, type Table, type TableRow } from './table.js';
import { damagedWorkbook, unescapeXml, WorkbookArchive } from './workbook-archive.js';
import { type NumberCells, readNumberFormats } from './workbook-formats.js';
import { columnIndex, mergeFiller, type Merges, readMerges } from './workbook-merges.js';
import { CellText, readSharedStrings, type SharedStrings } from './workbook-strings.js';

const MOST_COLUMNS = 16_384;

/**
 * Offers each visible sheet, or the one named. The whole-workbook readers on npm hold a sheet in memory
 * at ten times its unpacked size, so this one streams.
 */
export async function openWorkbook(file: Spool, maxBytes: number, sheetName?: string): Promise<Table[]> {
  const archive = await WorkbookArchive.open(file, maxBytes);
  const { sheets, partOfType, from1904 } = await readContents(archive);
  const strings = await readSharedStrings(archive, partOfType('sharedStrings'));
  const numbers = await readNumberFormats(archive, partOfType('styles'), from1904);
  const weigh = textBudget(maxBytes);
  const wanted = sheetName?.trim().toLowerCase();
  const chosen = sheets.filter(({ name, hidden }) =>
    wanted ? name.trim().toLowerCase() === wanted : !hidden,
  );
  if (chosen.length === 0 && sheetName) {
    throw new UnreadableFile(`The workbook has no sheet named ${quoted(sheetName)}.`, {
      choices: choicesOf('sheet', ...sheets.map(({ name }) => name)),
    });
  }
  return chosen.map(({ name, part }) => {
    let merges: Promise<Merges> | undefined;
    return {
      format: 'xlsx',
      sheet: name,
      async *rows() {
        const fill = mergeFiller(await (merges ??= readMerges(archive, part)));
        for await (const rows of readSheet(archive, part, strings, numbers)) {
          for (const row of rows) {
            fill(row);
            weigh(part, row);
          }
          yield rows;
        }
      },
    };
  });
}

const tooMuchText = (what: string) =>
  new FileTooLarge(
    `${what} once its shared and merged cells are written out. Remove long texts, or split it.`,
  );

/** A few bytes can name one long text again and again, so a workbook is also measured as its rows would be in CSV. */
function textBudget(maxBytes: number): (part: string, row: TableRow) => void {
  const reached = new Map<string, number>();
  let total = 0;
  return (part, { number, cells }) => {
    if (number <= (reached.get(part) ?? 0)) return;
    reached.set(part, number);
    total += cells.reduce((sum, cell) => sum + (typeof cell === 'string' ? cell.length : 0), cells.length);
    if (total > maxBytes) throw tooMuchText(`The workbook holds more than ${Math.floor(maxBytes / 1e6)} MB`);
  };
}

async function readContents(archive: WorkbookArchive) {
  const related = new Map<string, { type: string; part: string }>();
  await archive.read('xl/_rels/workbook.xml.rels', {
    open(tag, attributes) {
      if (tag !== 'Relationship') return;
      const { Id = '', Type = '', Target = '' } = attributes();
      related.set(Id, { type: posix.basename(Type), part: posix.resolve('/xl', Target).slice(1) });
    },
  });
  const sheets: { name: string; part: string; hidden: boolean }[] = [];
  let from1904 = false;
  await archive.read('xl/workbook.xml', {
    open(tag, attributes) {
      if (tag === 'workbookPr') from1904 ||= ['1', 'true'].includes(attributes().date1904 ?? '');
      if (tag !== 'sheet') return;
      const { name = '', state = 'visible', ...others } = attributes();
      const id = Object.entries(others).find(([key]) => key.endsWith(':id'))?.[1] ?? '';
      const target = related.get(id);
      if (target?.type !== 'worksheet') return;
      if (sheets.some(({ part }) => part === target.part)) throw damagedWorkbook('a sheet is listed twice');
      sheets.push({ name: excerpt(unescapeXml(name)), part: target.part, hidden: state !== 'visible' });
    },
  });
  const partOfType = (wanted: string) => [...related.values()].find(({ type }) => type === wanted)?.part;
  return { sheets, partOfType, from1904 };
}

async function* readSheet(
  archive: WorkbookArchive,
  part: string,
  strings: SharedStrings,
  numbers: NumberCells,
): AsyncGenerator<TableRow[]> {
  const rows: TableRow[] = [];
  const content = new CellText();
  let cells: Cell[] = [];
  let number = 0;
  let column = -1;
  let type: string | undefined;
  let style = 0;
  let length = 0;

  function cellOf(raw: string): Cell {
    if (raw === '' || type === 'str' || type === 'inlineStr') return raw;
    if (type === 's') return strings(Number(raw));
    if (type === 'b') return raw === '1' ? 'TRUE' : 'FALSE';
    if (type === 'e') return { kind: 'error', text: raw };
    if (type === 'd') return { kind: 'date', text: raw, showsYear: true };
    return Number.isFinite(Number(raw)) ? numbers(Number(raw), style) : raw;
  }

  const slices = archive.scan(part, {
    open(tag, attributes) {
      content.open(tag);
      if (tag === 'row') {
        // Empty rows and cells are left out of the file, so positions come from their references.
        number = Math.max(number + 1, Number(/^[1-9]\d{0,7}$/.exec(attributes().r ?? '')?.[0] ?? 0));
        length = 0;
        cells = [];
        column = -1;
      } else if (tag === 'c') {
        const { r, t, s } = attributes();
        column = r ? columnIndex(r) : column + 1;
        if (column < 0 || column >= MOST_COLUMNS) throw damagedWorkbook('a cell lies outside the sheet');
        type = t;
        style = Number(s ?? 0);
      }
    },
    text: (text) => content.text(text),
    close(tag) {
      content.close(tag);
      if (tag === 'c') {
        const cell = cellOf(content.take());
        if (typeof cell === 'string') length += cell.length;
        if (length > LONGEST_ROW) throw tooMuchText(`Row ${number} is longer than 1 MB`);
        if (typeof cell === 'object' || cell.trim() !== '') cells[column] = cell;
      } else if (tag === 'row' && cells.length > 0) rows.push({ number, cells });
    },
  });
  try {
    while (!(await slices.next()).done) yield rows.splice(0);
  } finally {
    await slices.return(undefined);
  }
}
