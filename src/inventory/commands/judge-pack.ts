import { dayOf } from '../../dates.js';
import { Refusal } from '../../refusal.js';
import type { Command } from '../command.js';
import {
  type Location,
  type Lot,
  type LotStatus,
  MAIN_LOCATION,
  QUARANTINE_LOCATION,
  stricter,
} from '../records.js';
import { whyUnsellable } from '../sellable.js';
import { findBatch } from '../serial-batches.js';
import type { Stock } from '../stock.js';

/** Of a lot that is in a customer's hand. A shop that takes no orders may still sell over the counter. */
export function whyNotToSell(
  { item }: Stock,
  lot: Pick<Lot, 'status' | 'expiresOn'>,
  at: Location,
  daysAgo = 0,
) {
  const location = { ...at, sellable: at.code !== QUARANTINE_LOCATION, today: at.today - daysAgo };
  const reason = whyUnsellable({ location, lot }, item.minShelfLifeDays);
  return reason as Exclude<typeof reason, 'closed' | 'inTransit'>;
}

export const OBJECTIONS = ['expired', 'quarantined', 'shortDated', 'unknownLot', 'offSale'] as const;

export interface Verdict {
  status: LotStatus | null;
  unsellableBecause: (typeof OBJECTIONS)[number] | null;
}

interface Scanned {
  sku: string;
  lot: string | null;
  batch: string | null;
  expiresOn: string | null;
}

/** Tells a till beforehand what a sale, which is never refused, would have to announce. */
export function judgePack(pack: Scanned, code: string | undefined): Command<Verdict> {
  return {
    lane: 'read',
    lines: [{ sku: pack.sku }],
    isolated: true,
    decide(books) {
      const stock = books.namedStock(pack.sku);
      if (stock instanceof Refusal) return stock;
      const at = code === undefined ? books.locations.get(MAIN_LOCATION)! : books.namedLocation(code);
      if (at instanceof Refusal) return at;
      const parts = stock.item.components?.map((part) => books.stock(part.sku)) ?? [];
      const offSale = [stock, ...parts].every((it) => it.onSale) ? null : 'offSale';
      if (!stock.tracked || !pack.lot) return { status: null, unsellableBecause: offSale };

      const known = books.findLot(stock, pack.lot);
      // The pack may be the first to tell which batch its serial number is of.
      const batch = pack.batch === null ? undefined : findBatch(books, stock, pack.batch);
      const status = stricter(known?.status ?? 'active', batch?.status ?? 'active');
      const expiresOn = known ? known.expiresOn : pack.expiresOn ? dayOf(pack.expiresOn) : null;
      return {
        status: known || status !== 'active' ? status : null,
        unsellableBecause: whyNotToSell(stock, { status, expiresOn }, at) ?? (known ? offSale : 'unknownLot'),
      };
    },
  };
}
