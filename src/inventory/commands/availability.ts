import { backorderRoom } from '../allocation.js';
import type { Books } from '../books.js';
import { cartOf, demandOf, drawFrom, partsOf, refuseOverLimit, termsOf, type TermsRequest } from '../cart.js';
import { totalsOf } from '../totals.js';
import type { Command } from '../command.js';
import { gather } from '../reader.js';
import type { Line, Terms } from '../records.js';
import { Refusal } from '../../refusal.js';
import { ANY_TERMS } from '../sellable.js';
import type { Stock } from '../stock.js';

export interface AvailabilityRequest extends TermsRequest {
  lines: Line[];
}

export interface CartAvailability {
  ok: boolean;
  refusal: 'insufficient_stock' | 'quantity_exceeded' | null;
  lines: { sku: string; requested: number; available: number; backorderable: number }[];
}

export interface SkuAvailability {
  data: { sku: string; available: number | null }[];
}

export function availableOf(books: Books, stock: Stock, terms: Terms): number {
  const { item } = stock;
  if (!item.components) return totalsOf(books, stock, terms).available;
  let units = Infinity;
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
      gather(demandOf(cart).keys(), (sku) => {
        const stock = books.stock(sku);
        const { available } = totalsOf(books, stock, terms);
        inStock.set(sku, available);
        promisable.set(sku, available + backorderRoom(stock));
      });
      const lines = cart.map((line) => {
        // An earlier kit may have been promised units that are in stock, though too few to make one.
        const most = drawFrom(line, promisable);
        const available = Math.min(most, drawFrom(line, inStock));
        const backorderable = most - available;
        return { sku: line.sku, requested: line.quantity, available, backorderable };
      });
      const short = lines.some((line) => line.available + line.backorderable < line.requested);
      const refusal = refuseOverLimit(books, cart)
        ? 'quantity_exceeded'
        : short
          ? 'insufficient_stock'
          : null;
      return { ok: refusal === null, refusal, lines };
    },
  };
}

export function skuAvailability(skus: string[]): Command<SkuAvailability> {
  return {
    lane: 'read',
    lines: skus.map((sku) => ({ sku })),
    decide(books) {
      const data: SkuAvailability['data'] = [];
      gather(skus, (sku) => {
        const stock = books.findStock(sku);
        data.push({ sku, available: stock && availableOf(books, stock, ANY_TERMS) });
      });
      return { data };
    },
  };
}
