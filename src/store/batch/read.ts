import type { Ask, ReadKind, Reply } from '../../inventory/reader.js';
import { type Statement, statement } from '../../platform/database/statement.js';
import { type ArrayType, tableOf } from './arrays.js';
import type { Hydrator } from './hydrator.js';
import { instantFrom } from './rows.js';

/** The rules ask by name, and the tables know these by number. */
export const NUMBERED = {
  item: (sku: string, { books }: Hydrator) => books.stocks.get(sku)?.item.id ?? 0,
  location: (code: string, { books }: Hydrator) => books.locations.get(code)!.id,
  client: (name: string, { directory }: Hydrator) => directory.clientIds.get(name) ?? 0,
};
type AskType = ArrayType | keyof typeof NUMBERED;
export const isNumbered = (type: AskType): type is keyof typeof NUMBERED => type in NUMBERED;

/** The SQL behind one kind of question from the rules. All of a batch's questions of a kind go at once. */
export interface Read<K extends ReadKind> {
  columns: [keyof Ask<K> & string, AskType][];
  statement: Statement;
  reply(found: never[], ask: Ask<K>, hydrator: Hydrator): Reply<K>;
}

export const NOW = '(SELECT now FROM clock)';

/**
 * `query` gives one row, `found`, for each row of the table of questions `u`. A numbered column is called
 * after its type there. $1 is the batch's clock.
 */
export function readAll<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, AskType>,
  query: (questions: string) => string,
  reply: Read<K>['reply'],
): Read<K> {
  const list = Object.entries(columns) as Read<K>['columns'];
  const table = tableOf(
    list.map(([name, type]) => (isNumbered(type) ? [type, 'integer'] : [name, type])),
    2,
  );
  const text = `WITH clock AS (SELECT ${instantFrom('$1::float8')} AS now) ${query(table)}`;
  return { columns: list, statement: statement(text), reply };
}

/** `select` gives one JSON value a row for the question `u`. */
export function read<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, AskType>,
  select: string,
  reply: Read<K>['reply'],
): Read<K> {
  const query = (questions: string) => `SELECT array_to_json(ARRAY(${select})) AS found FROM ${questions}`;
  return readAll(columns, query, reply);
}
