import { newIdempotencyKey } from '../api/api';
import { describe, type Pack } from '../scan/identify';
import { counts, misses, type Verdict } from '../scan/verdict';
import { wholeOrNull } from '../ui/fields';
import { counted, number } from '../ui/format';
import { daysUntil } from '../ui/status';

export interface Line extends Pick<Pack, 'sku' | 'tracking'> {
  id: string;
  lot: string;
  /** As scanned with a serial number. */
  batch?: string | undefined;
  expiresOn: string;
  undated: boolean;
  quantity: string;
  /** The item's days of shelf life needed, and the status of the lot that was scanned. */
  shelfLife: number;
  withdrawn?: { lot: string; status: string };
}

/** Why the line's units will not go on sale, if they will not. `today` is the location's. */
export function warningOf({ lot, expiresOn, shelfLife, withdrawn }: Line, today: string): string | undefined {
  if (withdrawn?.lot === lot) return `This lot is ${withdrawn.status}.`;
  if (!/^\d{4}-\d\d(-\d\d)?$/.test(expiresOn)) return undefined;
  if (!JSON.stringify(new Date(expiresOn)).includes(expiresOn)) return 'There is no such date.';
  const days = daysUntil(expiresOn, today);
  if (days < 0) return 'It has expired.';
  return days < shelfLife
    ? `Too short-dated to sell: ${counted(days, 'day')} left of ${shelfLife}.`
    : undefined;
}

function lineOf({ sku, tracking, lot, batch, expiresOn, item, known, status: scanned }: Pack): Line {
  const status = scanned ?? known?.status ?? 'active';
  return {
    id: newIdempotencyKey(),
    sku,
    tracking,
    lot: lot ?? '',
    batch: batch ?? undefined,
    expiresOn: expiresOn ?? '',
    undated: !expiresOn && (tracking === 'serial' || known !== undefined),
    quantity: '0',
    shelfLife: item.minShelfLifeDays,
    ...(lot && status !== 'active' && { withdrawn: { lot, status } }),
  };
}

/**
 * Another pack or case of a listed lot raises its quantity, and the latest scan comes first. A serial number counts
 * once, and must not be on hand, unless it is `inTransit`.
 */
export function withPack(lines: Line[], pack: Pack, today: string, inTransit = false): [Line[], Verdict] {
  const fresh = lineOf(pack);
  const isSerial = pack.tracking === 'serial';
  const same = lines.find(
    ({ sku, lot, expiresOn }) =>
      sku === fresh.sku && lot === fresh.lot && (isSerial ? lot !== '' : expiresOn === fresh.expiresOn),
  );
  const { known } = pack;
  if (isSerial && (same || (known?.onHand && !inTransit)))
    return [lines, misses(`${describe(pack)} is already ${same ? 'on the list' : 'in stock'}.`)];
  if (known && known.expiresOn !== pack.expiresOn)
    return [
      lines,
      misses(`${describe(pack)} is on record with the date ${known.expiresOn ?? '"No expiry"'}.`),
    ];

  const quantity = (wholeOrNull((same ?? fresh).quantity) || 0) + pack.quantity;
  const line = { ...(same ?? fresh), quantity: String(quantity) };
  const lacksLot = !same && pack.tracking !== 'none' && !pack.lot;
  return [
    [line, ...lines.filter((it) => it !== same)],
    counts(`${describe(pack)}: ${number(quantity)}`, lacksLot ? 'Enter its lot.' : warningOf(line, today)),
  ];
}

export const receiptOf = (lines: Line[], location: string) =>
  lines.toReversed().map(({ sku, tracking, lot, batch, expiresOn, undated, quantity }) => ({
    sku,
    location,
    delta: Number(quantity),
    ...(tracking !== 'none' && { lot, batch, expiresOn: undated ? null : expiresOn || undefined }),
  }));
