import { type Field, headingKey, isCount } from './column-names.js';
import { quoted, UnreadableFile } from './remarks.js';

/** The user's own word on a heading, which beats the table of names. */
export type ColumnMapping = Map<string, { heading: string; field: Field | null; location: string | null }>;

export const mappingKey = (text: string): string => headingKey(text) || text.trim();

const badMapping = (entry: string, form: string) =>
  new UnreadableFile(`The mapping ${quoted(entry)} should read ${form}.`, { code: 'bad_mapping' });

/** Reads `Heading=field`, `Heading=on_hand@location` and `Heading=ignore`. */
export function parseColumnMapping(entries: readonly string[], fields: readonly Field[]): ColumnMapping {
  const mapping: ColumnMapping = new Map();
  for (const entry of entries) {
    const [, heading = '', target = '', location = null] = /^(.+)=\s*(\w+)\s*(?:@(.+))?$/s.exec(entry) ?? [];
    const field = fields.find((name) => headingKey(name) === headingKey(target)) ?? null;
    if ((!field && target !== 'ignore') || (location && !isCount(field))) {
      const counts = fields.some(isCount) ? ', on_hand@location, available@location' : '';
      throw badMapping(
        entry,
        `Heading=field, where the field is one of ${fields.join(', ')}${counts} or ignore`,
      );
    }
    mapping.set(mappingKey(heading), { heading, field, location: location?.trim() ?? null });
  }
  return mapping;
}

export function parseStatusMapping<Status extends string>(
  entries: readonly string[],
  statuses: readonly Status[],
): Map<string, Status> {
  return new Map(
    entries.map((entry) => {
      const [, word = '', target] = /^(.+)=\s*(\w+)$/s.exec(entry) ?? [];
      const status = statuses.find((name) => name === target);
      if (!status) throw badMapping(entry, `Word=status, where the status is one of ${statuses.join(', ')}`);
      return [mappingKey(word), status];
    }),
  );
}
