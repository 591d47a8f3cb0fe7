import { announceOrder } from '../announce.js';
import { balanceFor, lotCodeOf, move, placeOf, refuseOverfill } from '../balances.js';
import type { Books } from '../books.js';
import { inPickOrder, sum } from '../claims.js';
import { invalidState } from '../lifecycle.js';
import { notTracked } from '../lots.js';
import { type Allocation, type Claim, type Line, QUARANTINE_LOCATION } from '../records.js';
import { quoted, Refusal } from '../../refusal.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';
import { type Parcel, type ParcelLine, unpack } from './parcel.js';

export interface ReturnRequest {
  lines: Omit<ParcelLine, 'location'>[];
  location?: string;
}

const returnableOf = (allocation: Allocation): number => allocation.fulfilled - allocation.returned;

export function returnGoods(target: Target, request: ReturnRequest) {
  return onReservation(target, [], (books, reservation) => {
    if (reservation.status !== 'confirmed' && reservation.status !== 'fulfilled') {
      return invalidState(reservation, 'nothing has shipped');
    }
    const named = request.location === undefined ? null : books.namedLocation(request.location);
    if (named instanceof Refusal) return named;
    const parcels = unpack(books, reservation, request.lines);
    if (parcels instanceof Refusal) return parcels;
    const shipped = reservation.claims
      .flatMap((claim) => claim.allocations)
      .filter((it) => returnableOf(it) > 0);
    books.readLots(shipped.map((it) => placeOf(it.balance)));

    const shipments = new Map(reservation.claims.map((claim) => [claim, shipmentsOf(claim)]));
    const lines: Line[] = [];
    for (const parcel of parcels) {
      const allocations = sourcesOf(
        books,
        parcel,
        parcel.claims.map((claim) => shipments.get(claim)!),
      );
      if (allocations instanceof Refusal) return allocations;
      const stock = books.stock(parcel.sku);
      let left = parcel.quantity;
      for (const allocation of allocations) {
        const quantity = Math.min(left, returnableOf(allocation));
        if (quantity === 0) continue;
        const { lot: shippedAs, location: origin } = allocation.balance;
        // It may have been merged into another since.
        const lot = shippedAs && books.findLot(stock, shippedAs.code);
        const location = named ?? (lot ? books.locations.get(QUARANTINE_LOCATION)! : origin);
        const balance = balanceFor(books, stock, location, lot);
        const overfill = refuseOverfill(stock, balance, quantity);
        if (overfill) return overfill;
        books.journal.update(allocation, { returned: allocation.returned + quantity });
        move(books, balance, 'returned', { onHand: quantity }, reservation.id);
        lines.push({ ...placeOf(balance), quantity });
        left -= quantity;
      }
    }
    announceOrder(books, 'reservation.returned', reservation, lines);
    settleAll(books, reservation.skus);
    return null;
  });
}

/** What a claim has shipped, by lot; untracked goods are under null. */
type Shipments = Map<string | null, Allocation[]>;

function shipmentsOf(claim: Claim): Shipments {
  const shipments: Shipments = new Map();
  for (const allocation of inPickOrder(claim.allocations.filter((it) => it.fulfilled > 0))) {
    const lot = lotCodeOf(allocation.balance);
    shipments.set(lot, [...(shipments.get(lot) ?? []), allocation]);
  }
  return shipments;
}

/** The shipments that the parcel comes back from. */
function sourcesOf(
  books: Books,
  { sku, lot, quantity }: Parcel,
  shipped: Shipments[],
): Allocation[] | Refusal {
  const stock = books.stock(sku);
  const isRetracked = (it: Shipments) => (stock.tracked ? it.has(null) : it.size > Number(it.has(null)));
  if (stock.item.components || shipped.some(isRetracked)) {
    const detail = `How ${quoted(sku)} is stocked has changed since it shipped; receive it by an adjustment.`;
    return new Refusal('lot_mismatch', detail, { sku });
  }
  if (lot && !stock.tracked) return notTracked(stock);
  const lots = lot ? [lot] : [...new Set(shipped.flatMap((it) => [...it.keys()]))];
  if (lots.length > 1) {
    return new Refusal(
      'lot_required',
      `${quoted(sku)} shipped from several lots; name the one that came back.`,
      { sku },
    );
  }
  const sources = shipped.flatMap((it) => it.get(lots[0] ?? null) ?? []);
  const returnable = sum(sources, returnableOf);
  if (quantity <= returnable) return sources;
  const what = `${quoted(sku)}${lot ? ` from lot ${quoted(lot)}` : ''}`;
  return new Refusal(
    'quantity_exceeded',
    `At most ${returnable} of ${what} can come back, not ${quantity}.`,
    { sku },
  );
}
