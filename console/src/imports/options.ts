import type { operations, Schemas } from '../api/api';
import { keep, useKept } from '../work/kept';

type Query = operations['createImport']['parameters']['query'];
export type Choice = Schemas['ImportChoice'];

export interface Options {
  /** Nothing is assumed, since counts overwrite stock. */
  mode?: Query['mode'];
  /** At first, when the first file was chosen. A mended file keeps it, so that sales made since are not undone. */
  countedAt?: string;
  reference: string;
  skipInvalid: boolean;
  zeroMissing: boolean;
  answers: Choice[];
}

/** The name of the draft. */
export const IMPORT = 'import';

export const FIRST_OPTIONS: Options = { reference: '', skipInvalid: false, zeroMissing: false, answers: [] };

const LISTS: Choice['option'][] = ['column', 'locationMap', 'statusMap'];

/** For an option that is a list of `name=meaning`. A name may itself hold "=". */
export function sidesOf({ value }: Choice): [name: string, meaning: string] {
  const at = value.lastIndexOf('=');
  return [value.slice(0, at), value.slice(at + 1)];
}

function replaces(answer: Choice, earlier: Choice): boolean {
  if (answer.option !== earlier.option || !LISTS.includes(answer.option))
    return answer.option === earlier.option;
  const [[name, meaning], [earlierName, earlierMeaning]] = [sidesOf(answer), sidesOf(earlier)];
  // One column holds the SKU, but many may be ignored or add up.
  const isSole = answer.option === 'column' && !['ignore', 'bin', 'unavailable'].includes(meaning);
  return name === earlierName || (isSole && meaning === earlierMeaning);
}

/** An empty value takes the earlier answer back. */
export const withAnswer = (answers: Choice[], answer: Choice): Choice[] => [
  ...answers.filter((earlier) => !replaces(answer, earlier)),
  ...(answer.value ? [answer] : []),
];

export function queryOf(
  { mode, countedAt, reference, skipInvalid, zeroMissing, answers }: Options,
  fileName: string,
): Query {
  const answered = [...Map.groupBy(answers, ({ option }) => option)].map(([option, choices]) => [
    option,
    choices.map(({ value }) => value),
  ]);
  return {
    mode: mode!,
    fileName: fileName.trim().slice(0, 255) || undefined,
    reference: reference.trim() || undefined,
    skipInvalid,
    ...(mode === 'set' && { asOf: countedAt, missing: zeroMissing ? 'zero' : 'keep' }),
    ...(Object.fromEntries(answered) as object),
  };
}

const LAST = 'last import';

/** The rows that an import left out are mended and sent with the options that it had. */
export const rememberOptions = (id: string, options: Options): void => keep(LAST, { id, options });

export const useLastImport = () => useKept(LAST) as { id: string; options: Options } | undefined;
