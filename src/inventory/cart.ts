import { LIMITS } from '../limits.js';
import type { Books } from './books.js';
import type { Line, ReservationLine, Terms } from './records.js';
import { quoted, Refusal } from '../refusal.js';

export interface TermsRequest {
  locations?: string[];
  minShelfLifeDays?: number;
}

export function termsOf(books: Books, { locations, minShelfLifeDays = 0 }: TermsRequest): Terms | Refusal {
  for (const code of locations ?? []) {
    const location = books.namedLocation(code);
    if (location instanceof Refusal) return location;
  }
  return {
    locations: locations ? [...new Set(locations)] : null,
    allowed: books.settingsOf(books.client).locations,
    minShelfLifeDays,
  };
}

/** Sums the quantities of each SKU, in order of first appearance. */
export function merged(lines: readonly Line[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const { sku, quantity } of lines) totals.set(sku, (totals.get(sku) ?? 0) + quantity);
  return totals;
}

export function cartOf(books: Books, request: readonly Line[]): ReservationLine[] | Refusal {
  const lines: ReservationLine[] = [];
  let expanded = 0;
  for (const [sku, quantity] of merged(request)) {
    const stock = books.namedStock(sku);
    if (stock instanceof Refusal) return stock;
    if (quantity > LIMITS.quantity) {
      return new Refusal(
        'quantity_exceeded',
        `The lines of ${quoted(sku)} add up to more than ${LIMITS.quantity}.`,
      );
    }
    const { components } = stock.item;
    lines.push(components ? { sku, quantity, released: 0, components } : { sku, quantity, released: 0 });
    expanded += components?.length ?? 1;
  }
  return refuseExpanded(expanded) ?? lines;
}

function refuseExpanded(count: number): Refusal | null {
  if (count <= LIMITS.expandedLines) return null;
  return new Refusal(
    'quantity_exceeded',
    `With its kits expanded, the cart passes ${LIMITS.expandedLines} lines.`,
  );
}

/** For an order that has gained lines. Those that it has released are still there. */
export const refuseTooLong = (lines: readonly ReservationLine[]): Refusal | null =>
  refuseExpanded(lines.reduce((count, line) => count + (line.components?.length ?? 1), 0));

/** The stocked items in one unit of a line. */
export const partsOf = (line: Pick<ReservationLine, 'sku' | 'components'>): Line[] =>
  line.components ?? [{ sku: line.sku, quantity: 1 }];

export const kitOf = (line: ReservationLine): string => (line.components ? line.sku : '');

export const owedOf = (line: ReservationLine): number => line.quantity - line.released;

export function demandOf(lines: readonly ReservationLine[]): Map<string, number> {
  const demand = new Map<string, number>();
  for (const line of lines) {
    for (const { sku, quantity } of partsOf(line)) {
      demand.set(sku, (demand.get(sku) ?? 0) + quantity * owedOf(line));
    }
  }
  return demand;
}

export const kitsOf = (lines: readonly ReservationLine[]): Map<string, number> =>
  new Map(lines.filter((line) => line.components).map((line) => [line.sku, owedOf(line)]));

export function skusOf(lines: readonly ReservationLine[]): string[] {
  const skus = new Set<string>();
  for (const line of lines) {
    skus.add(line.sku);
    if (line.components) for (const { sku } of line.components) skus.add(sku);
  }
  return [...skus];
}

/** What limits count: each kit, and each stocked item with what comes inside kits, so a bundle is no way round. */
export function unitsOf(lines: readonly ReservationLine[]): Map<string, number> {
  const totals = demandOf(lines);
  for (const line of lines) if (line.components) totals.set(line.sku, owedOf(line));
  return totals;
}

/** An order may keep what it had `before`. */
export function refuseOverLimit(
  books: Books,
  lines: readonly ReservationLine[],
  before?: readonly ReservationLine[],
): Refusal | null {
  const had = before && unitsOf(before);
  for (const [sku, requested] of unitsOf(lines)) {
    const limit = books.stock(sku).item.maxPerReservation;
    if (limit !== null && requested > Math.max(limit, had?.get(sku) ?? 0)) {
      const detail = `One reservation may have at most ${limit} of ${quoted(sku)}; this one asks for ${requested}.`;
      return new Refusal('quantity_exceeded', detail, { sku, requested, maxPerReservation: limit });
    }
  }
  return null;
}

/** How many of a line can be made from `supply`, in which a kit that is off sale stands as 0. */
export function unitsFrom(line: ReservationLine, supply: Map<string, number>): number {
  if (supply.get(line.sku) === 0) return 0;
  return Math.min(...partsOf(line).map((part) => Math.floor(supply.get(part.sku)! / part.quantity)));
}

/** Serves the line from `supply` as far as it goes. Returns how many it could have had. */
export function drawFrom(line: ReservationLine, supply: Map<string, number>): number {
  const units = unitsFrom(line, supply);
  for (const { sku, quantity } of partsOf(line)) {
    supply.set(sku, supply.get(sku)! - quantity * Math.min(units, line.quantity));
  }
  return units;
}
