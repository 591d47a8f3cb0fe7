import type { RemarkCode } from '../remark-codes.js';
import type { Column } from './layout.js';
import { BadValue, choicesOf, excerpt, quoted, type Remark, spelled, WHOLE_ROW } from './remarks.js';
import { type Cell, type TableRow, textOf } from './table.js';

/** One row's cells, and what has been found wrong with them. */
export class Row {
  readonly faults: Remark[] = [];

  constructor(readonly source: TableRow) {}

  text(column: Column | undefined): string {
    return column ? textOf(this.source.cells[column.index]) : '';
  }

  /** Whether it has anything past the last of so many columns. */
  spillsOver(width: number): boolean {
    return this.source.cells.slice(width).some((cell) => textOf(cell) !== '');
  }

  remark(code: RemarkCode, column: Column | undefined, message: string, more?: Partial<Remark>): Remark {
    const value = excerpt(this.text(column)) || null;
    return { code, row: this.source.number, column: column?.heading ?? null, value, message, ...more };
  }

  refuse(column: Column | undefined, { code, message, choices }: BadValue, rejects = WHOLE_ROW): void {
    this.faults.push(this.remark(code, column, message, { choices, rejects }));
  }

  read<T>(column: Column | undefined, blank: T, read: (cell: Cell) => T | BadValue): T {
    const cell = column && this.source.cells[column.index];
    if (!column || !cell) return blank;
    const value = read(cell);
    if (!(value instanceof BadValue)) return value;
    this.refuse(column, value);
    // Written out as text, what the spreadsheet made of the cell would pass for sound.
    if (typeof cell === 'object' && /^(damaged|swapped)/.test(value.code))
      this.source.cells[column.index] = '#VALUE!';
    return blank;
  }
}

export const SHIFTED_ROW = new BadValue(
  'shifted_row',
  'The row has more cells than there are headings. ' +
    'Put quotation marks around any cell that holds the separator, such as "1,200".',
);

export function unknownStatus(text: string, statuses: readonly string[]): BadValue {
  const choices = choicesOf('statusMap', ...statuses.map((status) => `${excerpt(text)}=${status}`));
  const message = `The status ${quoted(text)} is not known. Say what it means with the option ${spelled(choices)}.`;
  return new BadValue('unknown_status', message, choices);
}
