import { Readable } from 'node:stream';
import { stringify } from 'csv-stringify/sync';
import { guardText } from '../../platform/spreadsheet-text.js';

/** Headings, each with the property of a record that it shows. */
export type Columns<Row> = Record<string, keyof Row & string>;

/**
 * Streams the pages as they are asked for. The first is fetched beforehand, while an error can still be
 * answered as one. Without the BOM, Excel would take the text for the local code page.
 */
export async function csvOf<Row extends object>(
  columns: Columns<Row>,
  pages: AsyncGenerator<Row[], void>,
): Promise<Readable> {
  const properties = Object.values(columns);
  const lines = (rows: Row[]) =>
    stringify(
      rows.map((row) => properties.map((property) => row[property])),
      // Quoting keeps a cell whole in a spreadsheet that splits at semicolons or tabs.
      { cast: { string: guardText, date: (date) => date.toISOString() }, quoted_match: /[;\t\r]/ },
    );
  const first = await pages.next();
  async function* text() {
    yield stringify([Object.keys(columns)], { bom: true }) + lines(first.done ? [] : first.value);
    for await (const rows of pages) yield lines(rows);
  }
  return Readable.from(text(), { objectMode: false });
}
