export type ArrayType = 'text' | 'bigint' | 'integer' | 'float8' | 'boolean' | 'lines';
export type Scalar = string | number | boolean | null;
type Columns = [name: string, type: ArrayType][];

const SPECIAL = /["\\]/g;

function literal(value: Scalar): string | number | boolean {
  if (typeof value !== 'string') return value ?? 'null';
  return value.includes('"') || value.includes('\\') ? `"${value.replace(SPECIAL, '\\$&')}"` : `"${value}"`;
}

export const arrayOf = (values: readonly Scalar[]): string => `{${values.map(literal).join()}}`;

/**
 * `lines` carries texts without line breaks, such as names and JSON, one a line; an empty one is null.
 * Quoting them would cost both ends more than the rest of the write.
 */
export const encode = (type: ArrayType, values: readonly Scalar[]): string =>
  type === 'lines' ? values.join('\n') : arrayOf(values);

const decode = (type: ArrayType, position: number): string =>
  type === 'lines' ? `string_to_array($${position} COLLATE "C", E'\\n', '')` : `$${position}::${type}[]`;

/** A table `u` made of array parameters, one for each column, numbered from `first`. */
export function tableOf(columns: Columns, first: number): string {
  const list = columns.map(([name, type], index) => `unnest(${decode(type, first + index)}) AS "${name}"`);
  return `(SELECT ${list.join(', ')}) u`;
}

/**
 * The same, but most columns of a write hold one value throughout, and it is sent once. After the arrays
 * comes a parameter for each column, which stands for the elements that its array lacks.
 */
export function compactTableOf(columns: Columns, first: number): string {
  const list = columns.map(([name, type], index) => {
    const shared = `$${first + columns.length + index}::${type === 'lines' ? 'text' : type}`;
    return `coalesce("${name}", ${shared}) AS "${name}"`;
  });
  return `(SELECT ${list.join(', ')} FROM ${tableOf(columns, first)}) u`;
}

/** The parameters of a compact table. The first column is always whole, since it sets the number of rows. */
export function compactValuesOf(columns: [type: ArrayType, values: Scalar[]][]): (string | null)[] {
  const [arrays, shared]: [string[], (string | null)[]] = [[], []];
  for (const [type, values] of columns) {
    const first = values[0] ?? null;
    const same = arrays.length > 0 && values.every((value) => value === first);
    arrays.push(encode(type, same ? [] : values));
    shared.push(same && first !== null ? String(first) : null);
  }
  return [...arrays, ...shared];
}
