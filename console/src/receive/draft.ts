import { newIdempotencyKey, type Schemas } from '../api/api';

export interface Line extends Pick<Schemas['Scan'], 'sku' | 'tracking'> {
  id: string;
  lot: string;
  expiresOn: string;
  undated: boolean;
  quantity: string;
}

/** A delivery that is being scanned in. It has one key for its whole life, so it is received at most once. */
export interface Draft {
  key: string;
  location: string;
  reference: string;
  /** The latest scan first. */
  lines: Line[];
}

export const emptyDraft = (location = 'main'): Draft => ({
  key: newIdempotencyKey(),
  location,
  reference: '',
  lines: [],
});

/** Another pack of a listed lot raises its quantity. A serial number counts once, however often it is scanned. */
export function withScan(lines: Line[], { sku, tracking, ...scan }: Schemas['Scan'], id: string): Line[] {
  const [lot, expiresOn] = [scan.lot ?? '', scan.expiresOn ?? ''];
  const same = lines.find(
    (line) =>
      line.sku === sku &&
      line.lot === lot &&
      (tracking === 'serial' ? lot !== '' : line.expiresOn === expiresOn),
  );
  if (!same)
    return [
      {
        id,
        sku,
        tracking,
        lot,
        expiresOn,
        undated: tracking === 'serial' && !expiresOn,
        quantity: '1',
      },
      ...lines,
    ];
  const quantity = tracking === 'serial' ? '1' : String(Number(same.quantity) + 1);
  return [{ ...same, quantity }, ...lines.filter((line) => line !== same)];
}

export const receiptOf = ({ location, reference, lines }: Draft): Schemas['Adjust'] => ({
  reason: 'received',
  reference: reference.trim() || null,
  lines: lines.toReversed().map(({ sku, tracking, lot, expiresOn, undated, quantity }) => ({
    sku,
    location,
    delta: Number(quantity),
    ...(tracking !== 'none' && { lot, expiresOn: undated ? null : expiresOn || undefined }),
  })),
});
