import type { operations } from '../api/api';

type Query = operations['createImport']['parameters']['query'];

export const FIRST_OPTIONS = {
  mode: 'set' as Query['mode'],
  /** In the browser's time zone, as its field gives it. */
  countedAt: '',
  location: 'main',
  createItems: false,
  skipInvalid: false,
  zeroMissing: false,
  dateFormat: '',
  decimal: '' as NonNullable<Query['decimal']> | '',
  encoding: '',
  sheet: '',
  /** Both have one `name=meaning` on each line. */
  column: '',
  locationMap: '',
};

export type Options = typeof FIRST_OPTIONS;

const linesOf = (text: string): string[] => text.split('\n').filter((line) => line.trim());

export const withMapping = (text: string, name: string, meaning: string): string =>
  [...linesOf(text).filter((line) => !line.startsWith(`${name}=`)), `${name}=${meaning}`].join('\n');

export function queryOf({
  countedAt,
  zeroMissing,
  column,
  locationMap,
  dateFormat,
  decimal,
  encoding,
  sheet,
  ...plain
}: Options): Query {
  return {
    ...plain,
    ...(plain.mode === 'set' && {
      asOf: countedAt ? new Date(countedAt).toISOString() : 'now',
      missing: zeroMissing ? 'zero' : 'keep',
    }),
    column: linesOf(column),
    locationMap: linesOf(locationMap),
    dateFormat: dateFormat || undefined,
    decimal: decimal || undefined,
    encoding: encoding.trim() || undefined,
    sheet: sheet.trim() || undefined,
  };
}
