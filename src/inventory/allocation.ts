import type { Books } from './books.js';
import { demandOf, drawFrom, kitOf, kitsOf, owedOf, partsOf } from './cart.js';
import { addMissing, allocate, claimKey, claimsByKey, looseFirst, newClaim } from './claims.js';
import { presaleFor } from './due.js';
import { requireNoOverdue } from './overdue.js';
import { gather } from './reader.js';
import type {
  Balance,
  Claim,
  Location,
  MovementKind,
  Reservation,
  ReservationLine,
  Terms,
} from './records.js';
import { quoted } from '../refusal.js';
import { availableUpTo, freeUpTo, locationsFor, pick, spareOf } from './sellable.js';
import { readShelves, shelfAt } from './shelves.js';
import type { Stock } from './stock.js';

/** What one stocked item can give a cart. */
export interface Offer {
  stock: Stock;
  requested: number;
  inStock: number;
  backorderable: number;
  /** The most of `inStock` that may come from general locations, if not all of it may. */
  spare?: number;
}

export function backorderRoom(books: Books, stock: Stock, terms: Terms): number {
  const { backorderLimit, backordered } = stock.item;
  return Math.max(0, backorderLimit + presaleFor(books, stock, terms) - backordered);
}

/** A cart as it was before a change. It keeps that much, even if the item is now off sale or safety stock has risen. */
export interface Earlier {
  lines: readonly ReservationLine[];
  allocated: Map<string, number>;
}

/** One for each stocked item, and an empty one for each kit that is off sale. */
export function offersFor(
  books: Books,
  lines: readonly ReservationLine[],
  terms: Terms,
  earlier?: Earlier,
): Offer[] {
  const offers: Offer[] = [];
  const [demanded, kits] = earlier ? [demandOf(earlier.lines), kitsOf(earlier.lines)] : [];
  gather(demandOf(lines), ([sku, requested]) => {
    const stock = books.stock(sku);
    const most = stock.onSale ? requested : Math.min(requested, demanded?.get(sku) ?? 0);
    const offer: Offer = {
      stock,
      requested,
      inStock: availableUpTo(books, stock, terms, most),
      backorderable: 0,
    };
    if (terms.locations) offer.spare = spareOf(books, stock, most);
    if (offer.inStock < most) {
      requireNoOverdue(books, stock);
      const kept = freeUpTo(books, stock, terms, Math.min(most, earlier?.allocated.get(sku) ?? 0));
      if (kept > offer.inStock) offer.inStock = offer.spare = kept;
      offer.backorderable = Math.min(most - offer.inStock, backorderRoom(books, stock, terms));
    }
    offers.push(offer);
  });
  for (const line of lines) {
    const stock = line.components && books.stock(line.sku);
    if (stock && !stock.onSale && owedOf(line) > (kits?.get(line.sku) ?? 0))
      offers.push({ stock, requested: owedOf(line), inStock: 0, backorderable: 0 });
  }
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
  const whole = locations.find((location, at) => {
    let unread = false;
    for (const { stock, inStock, spare } of offers) {
      if (inStock === 0) continue;
      if (!shelfAt(stock, location)) unread = true;
      else if (pick(books, stock, terms, [location], inStock, undefined, spare) < inStock) return false;
    }
    if (unread) {
      gather(offers, ({ stock }) => {
        readShelves(books, stock, locations.slice(at));
      });
    }
    return true;
  });
  return whole ? [whole] : locations;
}

/** Sets aside what the offers have in stock for the reservation's lines, and backorders the rest. */
export function place(
  books: Books,
  reservation: Reservation,
  offers: Offer[],
  kind: MovementKind,
  lines = reservation.lines,
): void {
  const sources = sourcesOf(books, offers, reservation);
  const left = new Map(
    offers.map((offer) => [offer.stock.sku, { units: offer.inStock, spare: offer.spare ?? Infinity }]),
  );
  const earlier = reservation.claims.length > 0 ? claimsByKey(reservation) : null;
  for (const line of lines) {
    if (owedOf(line) === 0) continue;
    const kit = kitOf(line);
    for (const { sku, quantity: each } of partsOf(line)) {
      const claim = earlier?.get(claimKey(sku, kit)) ?? newClaim(books, reservation, sku, kit);
      const units = each * owedOf(line);
      const rest = left.get(sku)!;
      const wanted = Math.min(units, rest.units);
      const take = (balance: Balance, quantity: number) => {
        allocate(books, claim, balance, quantity, kind);
        if (!balance.location.onlyWhenNamed) rest.spare -= quantity;
      };
      const found = pick(books, books.stock(sku), reservation, sources, wanted, take, rest.spare);
      if (found !== wanted) throw new Error(`${quoted(sku)} offered ${wanted} units but gave ${found}`);
      rest.units -= found;
      addMissing(books, claim, 'backordered', units - found);
    }
  }
}

/** After `place`, for an order that was sold whatever the stock: what may not be a backorder is a shortfall. */
export function fallShort(books: Books, reservation: Reservation, short: Offer[]): Map<Claim, number> {
  const left = new Map(short.map((it) => [it.stock.sku, it.requested - it.inStock - it.backorderable]));
  const lost = new Map<Claim, number>();
  for (const claim of looseFirst(reservation.claims).toReversed()) {
    const units = Math.min(left.get(claim.sku) ?? 0, claim.backordered);
    if (units === 0) continue;
    addMissing(books, claim, 'backordered', -units);
    addMissing(books, claim, 'shortfall', units);
    left.set(claim.sku, left.get(claim.sku)! - units);
    lost.set(claim, units);
  }
  return lost;
}
