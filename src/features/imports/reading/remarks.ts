import type { ImportRemarkDto } from '../remarks.dto.js';

/** A problem or a note. `row` is the number that the user's spreadsheet shows; null is the whole file. */
export interface Remark {
  row: number | null;
  column: string | null;
  message: string;
}

/** The file cannot be read at all, so `skipInvalid` does not help. */
export class UnreadableFile extends Error {
  readonly problem: Remark;

  constructor(message: string, row: number | null = null, column: string | null = null) {
    super(message);
    this.problem = { row, column, message };
  }
}

export class FileTooLarge extends Error {}

/** Why one cell cannot be used. Returned, not thrown: a file may hold a million of them. */
export class BadValue {
  constructor(readonly message: string) {}
}

/** A user's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function describeRemark({ row, column, message }: Remark): string {
  const place = [row !== null && `Row ${row}`, column].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}

export function ungrouped({ row, column, message }: Remark): ImportRemarkDto {
  const first = { code: 'other' as const, row, column, value: null, message };
  return { ...first, count: 1, samples: [first], choices: [], skippable: true };
}
