/** A workbook cell that is not text. A date's `text` is ISO 8601; a number's is as the sheet shows it. */
export type TypedCell =
  { kind: 'number'; text: string; value: number } | { kind: 'date' | 'error'; text: string };

export type Cell = string | TypedCell;

export interface TableRow {
  /** As a spreadsheet numbers it: empty rows count, line breaks inside a cell do not. */
  number: number;
  cells: readonly (Cell | undefined)[];
}

/** One way to see a file as rows: a sheet of a workbook, or text split at one separator. */
export interface Table {
  format: 'csv' | 'xlsx';
  sheet: string | null;
  /** Rows that are not empty, from the top on every call, in batches small enough not to hold up requests. */
  rows(): AsyncIterable<TableRow[]>;
}

export interface Source {
  tables: Table[];
  close(): void;
}

export function textOf(cell: Cell | undefined): string {
  return typeof cell === 'object' ? cell.text : (cell ?? '').trim();
}
