/** A workbook cell that is not text. A date's `text` is ISO 8601, and a number's has no formatting. */
export type TypedCell =
  | { kind: 'number'; text: string; value: number; format: string | null }
  | { kind: 'date'; text: string; showsYear: boolean }
  | { kind: 'error'; text: string };

export type Cell = string | TypedCell;

export interface TableRow {
  /** As a spreadsheet numbers it: empty rows count, line breaks inside a cell do not. */
  number: number;
  cells: (Cell | undefined)[];
  /** The columns whose cell is merged with the one above, and repeats its value. */
  merged?: number[];
}

/** One way to see a file as rows: a sheet of a workbook, or text split at one separator. */
export interface Table {
  format: 'csv' | 'xlsx';
  sheet: string | null;
  /** Rows that are not empty, from the top on every call, in batches small enough not to hold up requests. */
  rows(): AsyncIterable<TableRow[]>;
}

export function textOf(cell: Cell | undefined): string {
  return typeof cell === 'object' ? cell.text : (cell ?? '').trim();
}

/** An unclosed quote makes the rest of a file one row; this stops any row from filling memory. */
export const LONGEST_ROW = 1024 * 1024;
