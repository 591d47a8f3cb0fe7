import { hash } from 'node:crypto';

export interface Statement {
  name: string;
  text: string;
}

/** Named after its text, so that two releases behind one pooler cannot mean different things by a name. */
export const statement = (text: string): Statement => ({
  name: `sh_${hash('sha1', text, 'base64url')}`,
  text,
});
