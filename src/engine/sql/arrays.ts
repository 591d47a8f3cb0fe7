// Array parameters are made into text here, so that nothing can fail once a round trip is being sent.

export type ArrayType = 'text' | 'uuid' | 'tid' | 'bigint' | 'integer' | 'float8' | 'boolean' | 'lines';
type Scalar = string | number | boolean | null;

const SPECIAL = /["\\]/g;

function quote(text: string): string {
  return text.includes('"') || text.includes('\\') ? `"${text.replace(SPECIAL, '\\$&')}"` : `"${text}"`;
}

export function arrayOf(values: Iterable<Scalar>): string {
  let text = '';
  for (const value of values) {
    text += `${text ? ',' : ''}${typeof value === 'string' ? quote(value) : String(value)}`;
  }
  return `{${text}}`;
}

/**
 * `lines` carries texts without line breaks, such as JSON, one a line. Escaping their many quotes
 * would cost both ends more than the rest of the write.
 */
export const encode = (type: ArrayType, values: Scalar[]): string =>
  type === 'lines' ? values.join('\n') : arrayOf(values);

const decode = (type: ArrayType, position: number): string =>
  type === 'lines' ? `string_to_array($${position} COLLATE "C", E'\\n', '')` : `$${position}::${type}[]`;

/** A table `u` made of array parameters, one for each column, numbered from `first`. */
export function tableOf(columns: [name: string, type: ArrayType][], first: number): string {
  const list = columns.map(([name, type], index) => `unnest(${decode(type, first + index)}) AS "${name}"`);
  return `(SELECT ${list.join(', ')}) u`;
}
