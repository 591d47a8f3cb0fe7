// PostgreSQL writes the lines of an export, so that a download costs this process little more than copying them.
// COPY could not: it quotes only at its own delimiter, and tells no page's last key.

import type { EntityManager } from 'typeorm';
import { NEEDS_GUARD } from '../platform/spreadsheet-text.js';

/** Headings, each with the SQL of its cell. A number, date, id or fixed word is a cell as it is. */
export type Columns = Record<string, string>;

export interface Sql {
  text: string;
  values: unknown[];
}

/** A file's columns, and the query that they are read from, whose rows are in order. */
export interface Table extends Sql {
  columns: Columns;
}

const GUARD = `$re$${NEEDS_GUARD.source}$re$`;
/** Quoting keeps a cell whole in a spreadsheet that splits at semicolons or tabs, too. */
const SEPARATOR = String.raw`$re$[",;\t\r\n]$re$`;

/** A cell that users wrote. Most begin with a letter and need no guard, which is quicker to see than to match. */
export function userText(column: string): string {
  const guarded = `CASE WHEN ascii(${column}) BETWEEN 65 AND 122 AND octet_length(${column}) <> 3 THEN ${column}
    WHEN ${column} COLLATE "C" ~* ${GUARD} THEN '''' || ${column} ELSE ${column} END`;
  return `CASE WHEN ${column} COLLATE "C" ~ ${SEPARATOR} THEN '"' || replace(${guarded}, '"', '""') || '"' ELSE ${guarded} END`;
}

export const instant = (column: string): string =>
  `to_char(${column} AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"')`;

export const lineOf = (columns: Columns): string =>
  `concat(${Object.values(columns).join(", ',', ")}, E'\\n')`;

/** For a table that names sums over the ledger. The planner expects few of them, and would look up each name by itself. */
export const joinInBulk = (database: EntityManager): Promise<unknown> =>
  database.query('SET LOCAL enable_nestloop = off');

/** About a millisecond of this process's time. */
export const LINES_AT_ONCE = 2_000;

/** All of a table as it is at one moment. It must be read in a transaction. */
export async function* linesOf(
  database: EntityManager,
  { columns, text, values }: Table,
): AsyncGenerator<string, void> {
  await database.query(`SET LOCAL cursor_tuple_fraction = 1; SET LOCAL work_mem = '128MB'`);
  await database.query(
    `DECLARE lines NO SCROLL CURSOR FOR SELECT ${lineOf(columns)} AS line FROM (${text} OFFSET 0) found`,
    values,
  );
  for (;;) {
    const rows = await database.query<{ line: string }[]>(`FETCH ${LINES_AT_ONCE} FROM lines`);
    yield rows.map((row) => row.line).join('');
    if (rows.length < LINES_AT_ONCE) return;
  }
}
