import { type ColumnDescription, describe } from '../entities.js';
import { arrayOf, type ArrayType, type Scalar } from './arrays.js';
import { dateFrom, instantFrom } from './rows.js';
import type { RowContext } from './row-context.js';

type Getter<T, Value> = (record: T, context: RowContext, index: number) => Value;

/** One table's share of a batch's write. */
export interface Part<T> {
  columns: [name: string, type: ArrayType, of: Getter<T, Scalar>][];
  /** `source` is the table `u` of those columns. */
  sql(source: string): string;
  /** A query that `sql` refers to, as `name AS (…)`. */
  prelude?(size: string): string;
  /** It changes stored rows, which another program may have locked. */
  updates?: true;
}

/** Where a column's value comes from: the record, SQL, or the record by way of SQL. Instants and days are numbers. */
type Source<T> =
  Getter<T, unknown> | string | { of: Getter<T, unknown>; sql?: (sent: string) => string; as?: ArrayType };

/** A column needs no source if the record has a field of its name. */
export type Sources<Row, T> = { [P in keyof Omit<Row, keyof T>]: Source<T> } & {
  [P in keyof Row]?: Source<T>;
};

interface Encoding {
  as: ArrayType;
  toScalar?: (value: never) => Scalar;
  fromSent?: (sent: string) => string;
}

function encodingOf({ type, array, enumName, collation }: ColumnDescription): Encoding {
  const cast = (to: string) => (sent: string) => `${sent}::${to}`;
  if (array) return { as: 'lines', toScalar: arrayOf, fromSent: cast(`${type}[]`) };
  if (enumName) return { as: 'lines', fromSent: cast(`stockhold.${enumName}`) };
  if (type === 'json' || type === 'jsonb')
    return { as: 'lines', toScalar: JSON.stringify, fromSent: cast(type) };
  if (type === 'uuid') return { as: 'lines', fromSent: cast(type) };
  if (type === 'timestamptz') return { as: 'float8', fromSent: instantFrom };
  if (type === 'date') return { as: 'integer', fromSent: dateFrom };
  if (type === 'text') return { as: collation ? 'lines' : 'text' };
  return { as: type === 'smallint' ? 'integer' : (type as ArrayType) };
}

/** What is sent for the columns, and the SQL of each one's value. */
function valuesOf<T>(columns: ColumnDescription[], sources: Partial<Record<string, Source<T>>>) {
  const sent: Part<T>['columns'] = [];
  const values = columns.map((column): [name: string, sql: string] => {
    const { name, property } = column;
    const given = sources[property] ?? ((record: T) => record[property as keyof T]);
    if (typeof given === 'string') return [name, given];
    const { of, sql, as } = typeof given === 'function' ? { of: given } : given;
    const { toScalar, fromSent, ...encoding } = encodingOf(column);
    const scalarOf: Getter<T, Scalar> = (record, context, index) => {
      const value = of(record, context, index) ?? null;
      return toScalar && value !== null ? toScalar(value as never) : (value as Scalar);
    };
    sent.push([name, as ?? encoding.as, scalarOf]);
    const value = fromSent?.(`u.${name}`) ?? `u.${name}`;
    return [name, sql?.(value) ?? value];
  });
  return { sent, values };
}

export function insert<Row extends object, T>(entity: new () => Row, sources: Sources<Row, T>): Part<T> {
  const { table, columns } = describe(entity);
  const { sent, values } = valuesOf<T>(
    columns.filter((column) => column.insert !== false),
    sources,
  );
  const [names, expressions] = [values.map(([name]) => name), values.map(([, value]) => value)];
  return {
    columns: sent,
    sql: (source) =>
      `INSERT INTO ${table} (${names.join(', ')}) SELECT ${expressions.join(', ')} FROM ${source}`,
  };
}

/** Finds each row, as `t`, at the address where it was read. No table that a batch updates may be partitioned. */
export function update<Row extends object, T extends { row: string | null }>(
  entity: new () => Row,
  sources: Sources<Row, T>,
): Part<T> {
  const { table, columns } = describe(entity);
  const { sent, values } = valuesOf<T>(
    columns.filter((column) => column.update !== false),
    sources,
  );
  const assignments = values.map(([name, value]) => `${name} = ${value}`);
  return {
    updates: true,
    columns: [['row', 'lines', (record) => record.row], ...sent],
    sql: (source) =>
      `UPDATE ${table} t SET ${assignments.join(', ')} FROM ${source} WHERE t.ctid = u.row::tid`,
  };
}
