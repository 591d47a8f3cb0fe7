import { pack } from '../packed-json.js';

/**
 * How a column's values travel. `lines` carries texts without line breaks, such as names and JSON, one a line;
 * an empty one is null. Quoting them would cost both ends more than the rest of the write. `packed` is lines of JSON.
 */
export type ArrayType = 'text' | 'bigint' | 'integer' | 'float8' | 'boolean' | 'lines' | 'packed';
export type Scalar = string | number | boolean | null;
type Columns = [name: string, type: ArrayType][];

const SPECIAL = /["\\]/g;

function literal(value: Scalar): string | number | boolean {
  if (typeof value !== 'string') return value ?? 'null';
  return value.includes('"') || value.includes('\\') ? `"${value.replace(SPECIAL, '\\$&')}"` : `"${value}"`;
}

export const arrayOf = (values: readonly Scalar[]): string => `{${values.map(literal).join()}}`;

export function encode(type: ArrayType, values: readonly Scalar[]): string {
  if (type === 'packed') return pack(values.join('\n'));
  return type === 'lines' ? values.join('\n') : arrayOf(values);
}

const isLines = (type: ArrayType): boolean => type === 'lines' || type === 'packed';

const decode = (type: ArrayType, position: number): string =>
  isLines(type) ? `string_to_array($${position} COLLATE "C", E'\\n', '')` : `$${position}::${type}[]`;

const unnested = (columns: Columns, first: number): string[] =>
  columns.map(([name, type], index) => `unnest(${decode(type, first + index)}) AS "${name}"`);

/** A table `u` made of array parameters, one for each column, numbered from `first`. */
export const tableOf = (columns: Columns, first: number): string =>
  `(SELECT ${unnested(columns, first).join(', ')}) u`;

/**
 * The same with `size` rows, numbered in `rank`. Most columns of a write hold one value throughout, and it is sent
 * once: after the arrays comes a parameter for each column, which stands for the elements that its array lacks.
 */
export function compactTableOf(columns: Columns, first: number, size: string): string {
  const list = columns.map(([name, type], index) => {
    const shared = `$${first + columns.length + index}::${isLines(type) ? 'text' : type}`;
    return `coalesce("${name}", ${shared}) AS "${name}"`;
  });
  return `(SELECT rank, ${list.join(', ')}
    FROM (SELECT generate_series(1, ${size}) AS rank, ${unnested(columns, first).join(', ')}) sent) u`;
}

export function compactValuesOf(columns: [type: ArrayType, values: Scalar[]][]): (string | null)[] {
  const [arrays, shared]: [string[], (string | null)[]] = [[], []];
  for (const [type, values] of columns) {
    const first = values[0] ?? null;
    const same = type !== 'packed' && values.every((value) => value === first);
    arrays.push(encode(type, same ? [] : values));
    shared.push(same && first !== null ? String(first) : null);
  }
  return [...arrays, ...shared];
}
