import { LIMITS } from '../../limits.js';
import { invalidField, Refusal } from '../../refusal.js';
import type { Books } from '../books.js';
import { termsOf } from '../cart.js';
import { sum } from '../claims.js';
import type { Command } from '../command.js';
import { groupsOf } from '../groups.js';
import { gather } from '../reader.js';
import type { Tracking } from '../records.js';
import type { Stock } from '../stock.js';
import {
  type CartAvailability,
  cartAvailability,
  type SkuAvailability,
  skuAvailability,
} from './availability.js';

export interface LevelsRequest {
  sku: string[];
  location: string[];
}

export interface LocationLevel {
  location: string;
  onHand: number;
  allocated: number;
  available: number;
}

export interface ItemLevels {
  sku: string;
  tracking: Tracking;
  kit: boolean;
  available: number;
  backorderable: number;
  locations: LocationLevel[];
}

/** A kit has as many as its scarcest component makes. */
function countersOf(books: Books, { item }: Stock, codes: string[]) {
  const counters = codes.map(() => ({ onHand: Infinity, free: Infinity }));
  gather(item.components ?? [{ sku: item.sku, quantity: 1 }], ({ sku, quantity }) => {
    const groups = Map.groupBy(groupsOf(books, books.stock(sku)), (it) => it.location.code);
    for (const [at, counter] of counters.entries()) {
      const here = groups.get(codes[at]!) ?? [];
      const onHand = sum(here, (it) => it.onHand);
      const free = onHand - sum(here, (it) => it.held + it.committed);
      counter.onHand = Math.min(counter.onHand, Math.floor(onHand / quantity));
      counter.free = Math.min(counter.free, Math.floor(free / quantity));
    }
  });
  return counters.map(({ onHand, free }) => ({ onHand, allocated: onHand - free }));
}

export function readLevels({ sku: skus, location }: LevelsRequest): Command<{ data: ItemLevels[] }> {
  return {
    lane: 'read',
    lines: skus.map((sku) => ({ sku })),
    decide(books) {
      const terms = termsOf(books, { locations: location });
      if (terms instanceof Refusal) return terms;
      const codes = terms.locations!;
      if (codes.length * skus.length > LIMITS.availabilityFigures)
        return invalidField('sku', `times "location" must be at most ${LIMITS.availabilityFigures}`);
      const figures = skuAvailability({ sku: skus, location, byLocation: true }).decide(books);
      if (figures instanceof Refusal) return figures;

      const data: ItemLevels[] = [];
      gather((figures as SkuAvailability).data, ({ sku, available, locations }) => {
        if (available === null) return;
        const stock = books.stock(sku);
        const cart = cartAvailability({ lines: [{ sku, quantity: 1 }], locations: codes }).decide(books);
        data.push({
          sku,
          tracking: stock.item.tracking,
          kit: stock.item.components !== null,
          available,
          backorderable: (cart as CartAvailability).lines[0]!.backorderable,
          locations: countersOf(books, stock, codes).map((counters, at) => ({
            location: codes[at]!,
            ...counters,
            available: locations![at]!.available,
          })),
        });
      });
      return { data };
    },
  };
}
