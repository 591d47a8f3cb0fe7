import type { Choice, RemarkCode } from '../remark-codes.js';
import type { ImportRowRemarkDto } from '../remarks.dto.js';

/** In place of a count's column, where a remark rejects all of its row. */
export const WHOLE_ROW = -1;

/** A problem or a note. `row` is the number that the user's spreadsheet shows; null is the whole file. */
export interface Remark extends ImportRowRemarkDto {
  choices?: Choice[];
  /** The column whose count is not applied until the row is mended. */
  rejects?: number;
}

export const ofFile = (code: RemarkCode, message: string, more: Partial<Remark> = {}): Remark => ({
  code,
  row: null,
  column: null,
  value: null,
  message,
  ...more,
});

/** The file cannot be read at all, so not even its columns can be shown. */
export class UnreadableFile extends Error {
  readonly problem: Remark;

  constructor(message: string, more: Partial<Remark> = {}) {
    super(message);
    this.problem = ofFile('unreadable_file', message, more);
  }
}

export class FileTooLarge extends Error {}

/** Why one cell cannot be used. Returned, not thrown: a file may hold a million of them. */
export class BadValue {
  constructor(
    readonly code: RemarkCode,
    readonly message: string,
    readonly choices: Choice[] = [],
  ) {}
}

export const choicesOf = (option: Choice['option'], ...values: string[]): Choice[] =>
  values.map((value) => ({ option, value }));

/** Choices as a message names them. */
export const spelled = (choices: Choice[]): string =>
  choices.map(({ option, value }) => `${option}=${value}`).join(' or ');

/** A cell's text, short and plain enough to be stored and shown. */
export const excerpt = (text: string, longest = 200): string =>
  text.slice(0, longest).replace(/[\p{Cc}\p{Cs}]+/gu, ' ');

/** A user's text as a message shows it. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}

export function describeRemark({ row, column, message }: ImportRowRemarkDto): string {
  const place = [row !== null && `Row ${row}`, column].filter(Boolean).join(', ');
  return place ? `${place}: ${message}` : message;
}
