import type { Layout } from './layout.js';
import { choicesOf, ofFile, quoted, type Remark, spelled, UnreadableFile } from './remarks.js';
import { type Table, type TableRow, textOf } from './table.js';

/** Titles and instructions above the headings take a few rows, not more. */
const MOST_TITLE_ROWS = 50;
/** Far more than any export has, and few enough to weigh without holding up requests. */
const MOST_HEADINGS = 2_000;
const LISTED_HEADINGS = 30;
const NUMBER = /^[-+]?[\d.,]+$/;

export interface Header {
  table: Table;
  layout: Layout;
  /** The first rows under the headings. */
  below: TableRow[];
}

/** What sets one kind of file apart. */
export interface FileKind {
  layoutOf(header: TableRow, below: TableRow[], width: number): Layout;
  /** Beside a SKU. */
  needsCount: boolean;
}

/** A title such as "Items" has nothing beside it. */
const isComplete = ({ single, counts, columns }: Layout, { needsCount }: FileKind): boolean =>
  single.sku !== undefined &&
  (needsCount ? counts.length > 0 : columns.filter(({ named }) => named).length > 1);

async function topOf(table: Table): Promise<{ rows: TableRow[]; failure?: UnreadableFile }> {
  const rows: TableRow[] = [];
  try {
    for await (const batch of table.rows()) {
      rows.push(...batch.slice(0, MOST_TITLE_ROWS - rows.length));
      if (rows.length === MOST_TITLE_ROWS) break;
    }
    return { rows };
  } catch (error) {
    // Quotes that are right for one separator look broken for another.
    if (error instanceof UnreadableFile && error.problem.row !== null) return { rows, failure: error };
    throw error;
  }
}

/** Headings are words; a row of data, though a cell of it may read "Store", has numbers. */
function likelihood({ columns }: Layout): number {
  const named = columns.filter(({ named }) => named);
  const words = named.filter(({ heading }) => !NUMBER.test(heading)).length;
  const understood = named.filter(({ field }) => field !== null).length;
  return words === named.length && words > 1 ? 1_000 + words + understood : named.length;
}

/** Finds the one table, and the row in it, that has the headings needed; failing that, the likeliest. */
export async function findHeader(tables: Table[], kind: FileKind): Promise<Header> {
  const found: Header[] = [];
  let likeliest: Header | undefined;
  let failure: UnreadableFile | undefined;

  for (const table of tables) {
    const top = await topOf(table);
    failure ??= top.failure;
    const rows = top.rows.filter(({ cells }) => cells.length <= MOST_HEADINGS);
    for (const [index, row] of rows.entries()) {
      const below = rows.slice(index + 1);
      // In text, a cell past the last heading is one that a stray separator has pushed there.
      const width = Math.max(...(table.format === 'csv' ? [row] : rows).map(({ cells }) => cells.length));
      const header = { table, below, layout: kind.layoutOf(row, below, width) };
      if (isComplete(header.layout, kind)) {
        if (table.format === 'csv') return header;
        found.push(header);
        break;
      }
      if (!likeliest || likelihood(header.layout) > likelihood(likeliest.layout)) likeliest = header;
    }
  }

  if (found.length > 1) {
    const sheets = found.map(({ table }) => table.sheet ?? '');
    throw new UnreadableFile(
      `Several sheets hold stock: ${sheets.map(quoted).join(', ')}. Choose one with the sheet option.`,
      { code: 'several_sheets', choices: choicesOf('sheet', ...sheets) },
    );
  }
  if (found[0]) return found[0];
  if (!likeliest) throw failure ?? new UnreadableFile('The file is empty.');
  likeliest.layout.problem = unknownColumns(likeliest, kind);
  return likeliest;
}

function unknownColumns(
  { layout: { columns, single, counts, headerRow }, below }: Header,
  kind: FileKind,
): Remark {
  const named = columns.filter(({ named }) => named).slice(0, LISTED_HEADINGS);
  const unread = named.filter(({ field, answered }) => field === null && !answered);
  const numeric = unread.filter(({ index }) => below.some(({ cells }) => NUMBER.test(textOf(cells[index]))));
  const lacking = [
    { what: 'the SKU', field: 'sku', among: single.sku ? undefined : unread },
    {
      what: 'the count',
      field: 'on_hand',
      among: counts.length > 0 || !kind.needsCount ? undefined : numeric,
    },
  ].filter(({ among }) => among);
  if (lacking.length === 0)
    return ofFile('unknown_columns', 'The file has only SKUs. Add a column, such as name.', {
      row: headerRow,
    });
  const forms = choicesOf('column', ...lacking.map(({ field }) => `Heading=${field}`));
  return ofFile(
    'unknown_columns',
    `No heading is known as that of ${lacking.map(({ what }) => what).join(' or ')}. ` +
      `The headings seem to be ${named.map(({ heading }) => quoted(heading)).join(', ')}. ` +
      `Say which it is with the option ${forms.map((form) => spelled([form])).join(' and ')}.`,
    {
      row: headerRow,
      choices: lacking.flatMap(({ field, among = [] }) =>
        choicesOf('column', ...among.map(({ heading }) => `${heading}=${field}`)),
      ),
    },
  );
}
