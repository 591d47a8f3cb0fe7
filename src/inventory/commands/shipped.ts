import { quoted, Refusal } from '../../refusal.js';
import { lotCodeOf, placeOf } from '../balances.js';
import type { Books } from '../books.js';
import { inPickOrder, sum } from '../claims.js';
import { notTracked } from '../lots.js';
import type { Allocation, Claim, Lot, Reservation } from '../records.js';
import type { Parcel } from './parcel.js';

export const stillOutOf = (allocation: Allocation): number => allocation.fulfilled - allocation.returned;

/** Untracked goods are under null. */
type ByLot = Map<string | null, Allocation[]>;

/** What a reservation has shipped, for taking it back. */
export class Shipped {
  /** Those with units that have not come back. */
  readonly allocations: Allocation[];
  private readonly byClaim: Map<Claim, ByLot>;

  constructor(
    private readonly books: Books,
    { claims }: Reservation,
  ) {
    const shipped = claims.map((claim) => inPickOrder(claim.allocations.filter((it) => it.fulfilled > 0)));
    this.byClaim = new Map(
      claims.map((claim, at) => [claim, Map.groupBy(shipped[at]!, (it) => lotCodeOf(it.balance))]),
    );
    this.allocations = shipped.flat().filter((it) => stillOutOf(it) > 0);
    books.readLots(this.allocations.map((it) => placeOf(it.balance)));
  }

  /** Today's lot, since the one that shipped may have been merged into another. */
  lotOf({ balance: { sku, lot } }: Allocation): Lot | null {
    return lot && this.books.findLot(this.books.stock(sku), lot.code);
  }

  /** The shipments that the parcel comes back from. */
  sourcesOf({ sku, lot, location, quantity, claims }: Parcel): Allocation[] | Refusal {
    const stock = this.books.stock(sku);
    const shipped = claims.map((claim) => this.byClaim.get(claim)!);
    const isRetracked = (it: ByLot) => (stock.tracked ? it.has(null) : it.size > Number(it.has(null)));
    if (stock.item.components || shipped.some(isRetracked)) {
      const detail = `How ${quoted(sku)} is stocked has changed since it shipped; receive it by an adjustment.`;
      return new Refusal('lot_mismatch', detail, { sku });
    }
    if (lot && !stock.tracked) return notTracked(stock);
    const lots = lot ? [lot] : [...new Set(shipped.flatMap((it) => [...it.keys()]))];
    if (lots.length > 1) {
      const detail = `${quoted(sku)} shipped from several lots; name the one that came back.`;
      return new Refusal('lot_required', detail, { sku });
    }
    const sources = shipped
      .flatMap((it) => it.get(lots[0] ?? null) ?? [])
      .filter((it) => location === undefined || it.balance.location.code === location);
    const out = sum(sources, stillOutOf);
    if (quantity <= out) return sources;
    const what = `${quoted(sku)}${lot ? ` from lot ${quoted(lot)}` : ''}${location ? ` at ${quoted(location)}` : ''}`;
    return new Refusal('quantity_exceeded', `At most ${out} of ${what} can come back, not ${quantity}.`, {
      sku,
    });
  }
}
