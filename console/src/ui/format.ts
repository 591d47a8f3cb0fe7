export const DAY_MS = 86_400_000;

const NUMBER = new Intl.NumberFormat();
const INSTANT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const number = (value: number): string => NUMBER.format(value);
export const instant = (value: string | number): string => INSTANT.format(new Date(value));
/** As a `datetime-local` field shows an instant. */
export const localTime = (value: string): string =>
  new Date(value).toLocaleString('sv').slice(0, 16).replace(' ', 'T');
export const signed = (value: number): string =>
  value === 0 ? '' : (value > 0 ? '+' : '−') + number(Math.abs(value));
export const counted = (count: number, noun: string): string =>
  `${number(count)} ${noun}${count === 1 ? '' : 's'}`;
export const sentence = (word: string): string =>
  word.charAt(0).toUpperCase() + word.slice(1).replaceAll('_', ' ');
export const sum = <Row>(rows: Row[], valueOf: (row: Row) => number): number =>
  rows.reduce((total, row) => total + valueOf(row), 0);
export const optionsOf = (values: readonly string[]) =>
  values.map((value) => ({ value, label: sentence(value) }));

/** The service stops counting here. */
const MOST_COUNTED = 10_000;
export const capped = (count: number): string =>
  count < MOST_COUNTED ? number(count) : `${number(MOST_COUNTED)}+`;

export const contains = (text: string | null, part: string): boolean =>
  (text ?? '').toLowerCase().includes(part.trim().toLowerCase());
