import { type Field, FIELDS, headingKey, isCount } from './column-names.js';
import { quoted, UnreadableFile } from './remarks.js';
import { ROW_STATUSES, type RowStatus } from './statuses.js';

/** The user's own word on a heading, which beats the table of names. */
export type ColumnMapping = Map<string, { heading: string; field: Field | null; location: string | null }>;

export const mappingKey = (text: string): string => headingKey(text) || text.trim();

const badMapping = (entry: string, form: string) =>
  new UnreadableFile(`The mapping ${quoted(entry)} should read ${form}.`, { code: 'bad_mapping' });

/** Reads `Heading=field`, `Heading=on_hand@location` and `Heading=ignore`. */
export function parseColumnMapping(entries: readonly string[]): ColumnMapping {
  const mapping: ColumnMapping = new Map();
  for (const entry of entries) {
    const [, heading = '', target = '', location = null] = /^(.+)=\s*(\w+)\s*(?:@(.+))?$/s.exec(entry) ?? [];
    const field = FIELDS.find((name) => headingKey(name) === headingKey(target)) ?? null;
    if ((!field && target !== 'ignore') || (location && !isCount(field))) {
      throw badMapping(
        entry,
        `Heading=field, where the field is one of ${FIELDS.join(', ')}, on_hand@location, available@location or ignore`,
      );
    }
    mapping.set(mappingKey(heading), { heading, field, location: location?.trim() ?? null });
  }
  return mapping;
}

export function parseStatusMapping(entries: readonly string[]): Map<string, RowStatus> {
  return new Map(
    entries.map((entry) => {
      const [, word = '', target] = /^(.+)=\s*(\w+)$/s.exec(entry) ?? [];
      const status = ROW_STATUSES.find((name) => name === target);
      if (!status)
        throw badMapping(entry, `Word=status, where the status is one of ${ROW_STATUSES.join(', ')}`);
      return [mappingKey(word), status];
    }),
  );
}
