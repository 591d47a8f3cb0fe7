import { isUUID } from 'class-validator';
import { dayOf } from '../../dates.js';
import { invalidField } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Failure } from '../failure.js';
import { About, Default, type Dto, isName, Optional, Text, Uuid, Whole } from '../validation/fields.js';

/** For filters that an export takes too. */
export function paged<Filters extends object>(filters: Dto<Filters>) {
  class Paged extends (filters as Dto) {
    @Optional()
    @Text()
    @About('The `nextCursor` of the page before.')
    cursor?: string;

    @Default(100)
    @Whole(1, LIMITS.pageSize)
    limit!: number;
  }
  return Paged as Dto<Filters & { cursor?: string; limit: number }>;
}

export class PageQuery extends paged(Object as Dto) {}

export class IdParams {
  @Uuid() id!: string;
}

export interface Page<T> {
  data: T[];
  nextCursor: string | null;
}

const PARTS = {
  name: isName,
  uuid: (text: string) => isUUID(text, 'loose'),
  number: (text: string) => /^\d{1,15}$/.test(text),
  date: (text: string) => text === 'infinity' || (text.length === 10 && !Number.isNaN(dayOf(text))),
};

export const cursorOf = (key: (string | number)[]): string =>
  Buffer.from(key.join('\n')).toString('base64url');

/** The sort key inside a cursor, checked so that a forged one cannot reach the database. */
export function keyIn(cursor: string | undefined, shape: (keyof typeof PARTS)[]): string[] | null {
  if (cursor === undefined || cursor === '') return null;
  const key = Buffer.from(cursor, 'base64url').toString().split('\n');
  const fits = key.length === shape.length && shape.every((part, at) => PARTS[part](key[at]!));
  if (fits && cursorOf(key) === cursor) return key;
  throw Failure.of(invalidField('cursor', 'is not one that this list gave'));
}

/** `rows` is fetched with one more than `limit`, which tells whether there is a next page. Large rows end it early. */
export function pageOf<T>(
  rows: T[],
  limit: number,
  keyOf: (row: T) => (string | number)[],
  bytesOf = (row: T) => Buffer.byteLength(JSON.stringify(row)),
): Page<T> {
  const data: T[] = [];
  let bytes = 0;
  for (const row of rows.slice(0, limit)) {
    bytes += bytesOf(row);
    if (bytes > LIMITS.pageBytes && data.length > 0) break;
    data.push(row);
  }
  return { data, nextCursor: rows.length > data.length ? cursorOf(keyOf(data.at(-1)!)) : null };
}
