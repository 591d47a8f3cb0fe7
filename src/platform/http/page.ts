import { isUUID } from 'class-validator';
import { dayOf } from '../../dates.js';
import { invalidField } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import { Failure } from '../failure.js';
import { About, Default, isName, Optional, Text, Uuid, Whole } from '../validation/fields.js';

export class PageQuery {
  @Optional()
  @Text()
  @About('The `nextCursor` of the page before.')
  cursor?: string;

  @Default(100)
  @Whole(1, LIMITS.pageSize)
  limit!: number;
}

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

/** `rows` is fetched with one more than `limit`, which tells whether there is a next page. */
export function pageOf<T>(rows: T[], limit: number, keyOf: (row: T) => (string | number)[]): Page<T> {
  const data = rows.slice(0, limit);
  return { data, nextCursor: rows.length > limit ? cursorOf(keyOf(data.at(-1)!)) : null };
}
