import { hash } from 'node:crypto';

/** A row as PostgreSQL sends it. */
export type Fields = (string | null)[];

export interface Statement {
  name: string;
  text: string;
  decode: (fields: Fields) => unknown;
}

export type Query = [Statement, (string | null)[]];

const firstAsJson = ([json]: Fields): unknown => JSON.parse(json!);

/** For a statement whose rows are of no interest. */
export const IGNORE = (): null => null;

/** Named after its text, so that two releases behind one pooler cannot mean different things by a name. */
export const statement = (text: string, decode: Statement['decode'] = firstAsJson): Statement => ({
  name: `sh_${hash('sha1', text, 'base64url')}`,
  text,
  decode,
});
