import { backorderRoom } from '../allocation.js';
import type { Books } from '../books.js';
import { cartOf, demandOf, drawFrom, partsOf, refuseOverLimit, termsOf, type TermsRequest } from '../cart.js';
import { availableAtEach, totalsOf } from '../totals.js';
import type { Command } from '../command.js';
import { refuseOverCustomerLimit } from '../customer-limits.js';
import { NOTHING_DUE, type Outlook, outlookOf } from '../expected.js';
import { gather } from '../reader.js';
import type { Line, Location, Terms } from '../records.js';
import { invalidField, Refusal } from '../../refusal.js';
import { LIMITS } from '../../limits.js';
import type { Stock } from '../stock.js';

export interface AvailabilityRequest extends TermsRequest {
  lines: Line[];
  customer?: string | null;
}

export interface CartAvailability {
  ok: boolean;
  refusal: 'insufficient_stock' | 'quantity_exceeded' | 'customer_required' | null;
  lines: ({ sku: string; requested: number; available: number; backorderable: number } & Outlook)[];
}

export interface SkuAvailability {
  data: (Outlook & {
    sku: string;
    available: number | null;
    locations?: { location: string; available: number }[];
  })[];
}

export interface SkusRequest {
  sku: string[];
  location?: string[];
  byLocation?: boolean;
}

export function availableOf(books: Books, stock: Stock, terms: Terms): number {
  const { item } = stock;
  if (!item.components) return totalsOf(books, stock, terms).available;
  let units = stock.onSale ? Infinity : 0;
  gather(partsOf({ sku: item.sku, components: item.components }), ({ sku, quantity }) => {
    units = Math.min(units, Math.floor(totalsOf(books, books.stock(sku), terms).available / quantity));
  });
  return units;
}

/** Lines that share a component draw on it in turn, as they would in a reservation. */
export function cartAvailability(request: AvailabilityRequest): Command<CartAvailability> {
  return {
    lane: 'read',
    lines: request.lines,
    decide(books) {
      const terms = termsOf(books, request);
      if (terms instanceof Refusal) return terms;
      const cart = cartOf(books, request.lines);
      if (cart instanceof Refusal) return cart;

      const [inStock, promisable] = [new Map<string, number>(), new Map<string, number>()];
      const demand = demandOf(cart);
      gather(demand.keys(), (sku) => {
        const stock = books.stock(sku);
        const { available } = totalsOf(books, stock, terms);
        inStock.set(sku, available);
        promisable.set(sku, stock.onSale ? available + backorderRoom(books, stock, terms) : 0);
      });
      for (const { sku } of cart) {
        if (!books.stock(sku).onSale) for (const supply of [inStock, promisable]) supply.set(sku, 0);
      }
      const lines = cart.map((line) => {
        // An earlier kit may have been promised units that are in stock, though too few to make one.
        const most = drawFrom(line, promisable);
        const available = Math.min(most, drawFrom(line, inStock));
        const backorderable = most - available;
        const outlook = outlookOf(books, line, terms, demand);
        return { sku: line.sku, requested: line.quantity, available, backorderable, ...outlook };
      });
      const short = lines.some((line) => line.available + line.backorderable < line.requested);
      const overLimit =
        refuseOverLimit(books, cart) ?? refuseOverCustomerLimit(books, request.customer ?? null, cart);
      const refusal = (overLimit?.code ??
        (short ? 'insufficient_stock' : null)) as CartAvailability['refusal'];
      return { ok: refusal === null, refusal, lines };
    },
  };
}

function availableByLocation(books: Books, stock: Stock, locations: Location[]) {
  const units = locations.map(() => (stock.onSale ? Infinity : 0));
  gather(stock.item.components ?? [{ sku: stock.sku, quantity: 1 }], ({ sku, quantity }) => {
    for (const [at, available] of availableAtEach(books, books.stock(sku), locations).entries())
      units[at] = Math.min(units[at]!, Math.floor(available / quantity));
  });
  return locations.map(({ code }, at) => ({ location: code, available: units[at]! }));
}

export function skuAvailability({ sku: skus, location, byLocation }: SkusRequest): Command<SkuAvailability> {
  return {
    lane: 'read',
    lines: skus.map((sku) => ({ sku })),
    decide(books) {
      const terms = termsOf(books, { locations: location });
      if (terms instanceof Refusal) return terms;
      const locations =
        byLocation &&
        (terms.locations?.map((code) => books.locations.get(code)!) ??
          books.sellableLocations.filter((it) => books.mayName(it)));
      if (locations && locations.length * skus.length > LIMITS.availabilityFigures) {
        const advice = 'ask for fewer SKUs, or name some locations';
        return invalidField('byLocation', `gives at most ${LIMITS.availabilityFigures} figures; ${advice}`);
      }
      const data: SkuAvailability['data'] = [];
      gather(skus, (sku) => {
        const stock = books.findStock(sku);
        const available = stock && availableOf(books, stock, terms);
        const { incoming, expectedOn } = stock
          ? outlookOf(books, { sku, components: stock.item.components ?? undefined }, terms)
          : NOTHING_DUE;
        const figure = { sku, available, incoming, expectedOn };
        data.push(
          locations
            ? { ...figure, locations: stock ? availableByLocation(books, stock, locations) : [] }
            : figure,
        );
      });
      return { data };
    },
  };
}
