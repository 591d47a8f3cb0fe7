import { cursorOf, keyIn } from '../../platform/http/page.js';
import type { ChangedItem, Mark, Round } from '../../store/changes.js';

/** Where a reader is: in a round, after one of its items. */
export interface Position extends Round {
  after: ChangedItem;
  /** Nothing before the round's end can still commit. Otherwise the next round covers it again. */
  settled: boolean;
}

export const FIRST: ChangedItem = { id: 0, sku: '' };

/** Between rounds. */
export const at = (mark: Mark): Position => ({
  from: mark,
  to: mark,
  all: false,
  settled: true,
  after: FIRST,
});

const partsOf = ({ movement, revision, event, instant }: Mark) => [movement, revision, event, instant];
const markOf = ([movement, revision, event, instant]: number[]) =>
  ({ movement, revision, event, instant }) as Mark;

export const cursorAt = ({ from, to, all, settled, after }: Position): string =>
  cursorOf([after.sku, after.id, Number(all), Number(settled), ...partsOf(from), ...partsOf(to)]);

export function positionIn(cursor: string | undefined): Position | null {
  const key = keyIn(cursor, ['name', ...Array<'number'>(11).fill('number')]);
  if (!key) return null;
  const [id, all, settled, ...marks] = key.slice(1).map(Number);
  return {
    from: markOf(marks),
    to: markOf(marks.slice(4)),
    all: all === 1,
    settled: settled === 1,
    after: { id: id!, sku: key[0]! },
  };
}
