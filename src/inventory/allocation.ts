import type { Books } from './books.js';
import { demandOf, drawFrom, kitOf, owedOf, partsOf } from './cart.js';
import { addMissing, allocate, claimKey, claimsByKey, newClaim } from './claims.js';
import { requireNoOverdue } from './overdue.js';
import { gather } from './reader.js';
import type { Location, MovementKind, Reservation, ReservationLine, Terms } from './records.js';
import { quoted } from '../refusal.js';
import { availableUpTo, freeUpTo, locationsFor, pick } from './sellable.js';
import type { Stock } from './stock.js';

/** What one stocked item can give a cart. */
export interface Offer {
  stock: Stock;
  requested: number;
  inStock: number;
  backorderable: number;
}

export const backorderRoom = ({ item }: Stock): number => Math.max(0, item.backorderLimit - item.backordered);

/** `had` is what the cart held before a change: it keeps that even where safety stock has since risen. */
export function offersFor(
  books: Books,
  lines: readonly ReservationLine[],
  terms: Terms,
  had?: Map<string, number>,
): Offer[] {
  const offers: Offer[] = [];
  gather(demandOf(lines), ([sku, requested]) => {
    const stock = books.stock(sku);
    let inStock = availableUpTo(books, stock, terms, requested);
    if (inStock < requested) {
      requireNoOverdue(books, stock);
      inStock = Math.max(inStock, freeUpTo(books, stock, terms, Math.min(requested, had?.get(sku) ?? 0)));
    }
    offers.push({ stock, requested, inStock, backorderable: backorderRoom(stock) });
  });
  return offers;
}

export const isShort = (offer: Offer): boolean => offer.inStock + offer.backorderable < offer.requested;

/** Lowers each line to what there is, earlier lines first. */
export function trimmed(lines: readonly ReservationLine[], offers: Offer[]): ReservationLine[] {
  const supply = new Map(offers.map((offer) => [offer.stock.sku, offer.inStock + offer.backorderable]));
  return lines.map((line) => ({
    ...line,
    requested: line.quantity,
    quantity: Math.min(line.quantity, drawFrom(line, supply)),
  }));
}

/** One parcel where a location has the whole cart; otherwise the cart is split. */
function sourcesOf(books: Books, offers: Offer[], terms: Terms): Location[] {
  const locations = locationsFor(books, terms);
  if (locations.length < 2) return locations;
  const whole = locations.find((location) =>
    offers.every(({ stock, inStock }) => pick(books, stock, terms, [location], inStock) === inStock),
  );
  return whole ? [whole] : locations;
}

/** Sets aside what the offers have in stock for the reservation's lines, and backorders the rest. */
export function place(books: Books, reservation: Reservation, offers: Offer[], kind: MovementKind): void {
  const sources = sourcesOf(books, offers, reservation);
  const left = new Map(offers.map((offer) => [offer.stock.sku, offer.inStock]));
  const earlier = reservation.claims.length > 0 ? claimsByKey(reservation) : null;
  for (const line of reservation.lines) {
    if (owedOf(line) === 0) continue;
    const kit = kitOf(line);
    for (const { sku, quantity: each } of partsOf(line)) {
      const claim = earlier?.get(claimKey(sku, kit)) ?? newClaim(books, reservation, sku, kit);
      const units = each * owedOf(line);
      const wanted = Math.min(units, left.get(sku)!);
      const found = pick(books, books.stock(sku), reservation, sources, wanted, (balance, quantity) => {
        allocate(books, claim, balance, quantity, kind);
      });
      if (found !== wanted) throw new Error(`${quoted(sku)} offered ${wanted} units but gave ${found}`);
      left.set(sku, left.get(sku)! - found);
      addMissing(books, claim, 'backordered', units - found);
    }
  }
}
