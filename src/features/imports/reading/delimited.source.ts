import { TextDecoder } from 'node:util';
import Papa from 'papaparse';
import { choicesOf, quoted, UnreadableFile } from './remarks.js';
import { type Spool, slicesOf } from './spool.js';
import { LONGEST_ROW, type Table, type TableRow } from './table.js';

const SEPARATORS = [',', ';', '\t', '|'];
const WRONG_ENCODING = {
  code: 'wrong_encoding' as const,
  choices: choicesOf('encoding', 'windows-1252', 'utf-16le'),
};

/** Offers the text split at each separator. The right one is the one that yields known headings. */
export function openDelimited(file: Spool, encoding: string): Table[] {
  return SEPARATORS.map((separator) => ({
    format: 'csv',
    sheet: null,
    rows: () => split(decode(file, encoding), separator),
  }));
}

async function* decode(file: Spool, encoding: string): AsyncGenerator<string> {
  const notText = new UnreadableFile(
    `The file is not ${encoding} text. Save it as "CSV UTF-8" or XLSX, or name its character set with the ` +
      'encoding option, such as encoding=windows-1252 or encoding=utf-16le.',
    WRONG_ENCODING,
  );
  let decoder: TextDecoder;
  try {
    decoder = new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new UnreadableFile(
      `Unknown encoding ${quoted(encoding)}. Try windows-1252, shift_jis or utf-16le.`,
      WRONG_ENCODING,
    );
  }
  const textOf = (bytes?: Buffer) => {
    try {
      const text = decoder.decode(bytes, { stream: bytes !== undefined });
      if (!text.includes('\0')) return text;
    } catch {
      // Reported below, like a NUL.
    }
    throw notText;
  };
  for await (const bytes of slicesOf(file)) yield textOf(bytes);
  yield textOf();
}

async function* split(slices: AsyncIterable<string>, separator: string): AsyncGenerator<TableRow[]> {
  const parser = new Papa.Parser({ delimiter: separator, newline: '\n' });
  // Papa Parse takes ` "a,b"` for two cells. Matching whole quoted cells leaves their contents alone.
  const quotedCell = new RegExp(`(^|[${separator}\\n]) *("[^"]*(?:""[^"]*)*"?)`, 'g');
  let rest = '';
  let rowsBefore = 0;

  function* take(last: boolean): Generator<TableRow[]> {
    // A final \r may be half of \r\n, so it waits for the next slice.
    let text = rest.replace(last ? /\r\n?/g : /\r\n|\r(?!$)/g, '\n');
    if (text.includes(' "')) text = text.replace(quotedCell, '$1$2');
    const parsed = parser.parse(last ? `${text}\n` : text, 0, !last) as Papa.ParseResult<string[]>;
    const broken = parsed.errors.find(({ row = 0 }) => last || row < parsed.data.length);
    const rows = parsed.data.slice(0, broken?.row);
    yield rows
      .map((cells, index) => ({ number: rowsBefore + index + 1, cells }))
      .filter(({ cells }) => cells.some((cell) => cell.trim() !== ''));
    rowsBefore += rows.length;
    rest = text.slice(parsed.meta.cursor);
    if (broken || rest.length > LONGEST_ROW) {
      throw new UnreadableFile(
        'A cell opens with a quotation mark that is not closed at its end, or the row is longer than 1 MB. ' +
          'Enclose the whole cell in quotation marks and double those inside it.',
        { row: rowsBefore + 1 },
      );
    }
  }

  for await (const slice of slices) {
    rest += slice;
    yield* take(false);
  }
  yield* take(true);
}
