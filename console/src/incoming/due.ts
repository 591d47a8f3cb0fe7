import type { Schemas } from '../api/api';
import { type Line, withPack } from '../receive/receipt';
import { describe, type Pack } from '../scan/identify';
import { counts, misses, type Verdict } from '../scan/verdict';
import { number, sum } from '../ui/format';

export type Incoming = Schemas['Incoming'];

export const dueOf = ({ quantity, received }: Incoming['lines'][number]): number =>
  Math.max(0, quantity - received);

/** For each item, what is still due and what the list would receive. A supplier may send any lot. */
export function tallyOf(incoming: Incoming, lines: Line[]) {
  const listed = Map.groupBy(lines, ({ sku }) => sku);
  return [...Map.groupBy(incoming.lines, ({ sku }) => sku)].map(([sku, own]) => ({
    sku,
    due: sum(own, dueOf),
    listed: sum(listed.get(sku) ?? [], ({ quantity }) => Number(quantity) || 0),
  }));
}

export const excessOf = (incoming: Incoming, lines: Line[]): number =>
  sum(tallyOf(incoming, lines), ({ due, listed }) => Math.max(0, listed - due));

/** Adds a pack that is on the delivery. A transfer has only the lots and units that were sent. */
export function withDuePack(incoming: Incoming, lines: Line[], pack: Pack, today: string): [Line[], Verdict] {
  const { sku, lot } = pack;
  const isTransfer = incoming.from !== null;
  const own = incoming.lines.filter(
    (line) => line.sku === sku && (!isTransfer || lot === null || line.lot === lot),
  );
  if (own.length === 0)
    return [lines, misses(`${describe(pack)} is not on this ${isTransfer ? 'transfer' : 'delivery'}.`)];
  const [next, verdict] = withPack(lines, pack, today, isTransfer);
  const { due, listed } = tallyOf(incoming, next).find((it) => it.sku === sku)!;
  if (verdict.kind === 'missed' || listed <= due) return [next, verdict];
  const why = `Only ${number(due)} of ${pack.name || sku} are due.`;
  return isTransfer ? [lines, misses(why)] : [next, counts(verdict.text, why)];
}
