import { describe, type Pack } from '../scan/identify';
import { counts, misses, type Verdict } from '../scan/verdict';
import { wholeOrNull } from '../ui/fields';
import { number, sum } from '../ui/format';
import { daysUntil } from '../ui/status';
import type { Units } from './allocations';

/** `quantity` is what is set aside, and `typed` what is in the parcel. A row for another lot sets nothing aside. */
export type Packed = Units & { typed: string };

export const packedOf = ({ typed }: Packed): number => wholeOrNull(typed) || 0;

/** A row beside `row`, for units that were taken from another lot. */
export const withOtherLot = (rows: Packed[], row: Packed, lot = '', typed = ''): Packed[] =>
  rows.toSpliced(rows.indexOf(row) + 1, 0, { ...row, lot, expiresOn: null, quantity: 0, typed });

function whyNot(pack: Pack, own: Packed[], today: string): string | undefined {
  const { lot, known, tracking, expiresOn } = pack;
  const due = sum(own, ({ quantity }) => quantity);
  if (due === 0) return `${describe(pack)} is not in this parcel.`;
  if (tracking === 'serial' && own.some((row) => row.lot === lot && packedOf(row) > 0))
    return `${describe(pack)} is already packed.`;
  const left = due - sum(own, packedOf);
  if (left <= 0) return `All ${number(due)} of ${pack.name || pack.sku} are already packed.`;
  if (pack.quantity > left)
    return `This case holds ${number(pack.quantity)}, and only ${number(left)} are left to pack.`;
  if (lot === null) {
    const isInDoubt = tracking === 'serial' || new Set(own.map((row) => row.lot)).size > 1;
    return isInDoubt ? 'This barcode does not say which lot it is. Scan or type the lot.' : undefined;
  }
  if (!known?.onHand) return `${describe(pack)} is not in stock.`;
  if (known.status !== 'active') return `${describe(pack)} is ${known.status}. Do not ship it.`;
  return expiresOn && daysUntil(expiresOn, today) < 0 ? `${describe(pack)} has expired.` : undefined;
}

/** Ticks a scanned pack off. `todayAt` gives a location's date. */
export function withPack(
  rows: Packed[],
  pack: Pack,
  todayAt: (location?: string) => string,
): [Packed[], Verdict] {
  const own = rows.filter(({ sku }) => sku === pack.sku);
  const refusal = whyNot(pack, own, todayAt(own[0]?.location));
  if (refusal) return [rows, misses(refusal)];

  const hasRoom = (row: Packed) => packedOf(row) < row.quantity;
  const ofLot = own.filter(({ lot }) => pack.lot === null || lot === pack.lot);
  const row = ofLot.find(hasRoom) ?? ofLot[0];
  const packed = sum(own, packedOf) + pack.quantity;
  const text = `${describe(pack)}: ${number(packed)} of ${number(sum(own, ({ quantity }) => quantity))}`;
  if (!row) {
    const added = withOtherLot(rows, own.find(hasRoom)!, pack.lot!, String(pack.quantity));
    return [added, counts(text, 'It is not the lot that was set aside.')];
  }
  return [
    rows.map((it) => (it === row ? { ...row, typed: String(packedOf(row) + pack.quantity) } : it)),
    counts(text, row.lot !== pack.lot ? `Check that it is lot ${row.lot!}.` : undefined),
  ];
}
