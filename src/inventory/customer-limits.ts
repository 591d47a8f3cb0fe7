import { quoted, Refusal } from '../refusal.js';
import type { Books } from './books.js';
import { owedOf, unitsOf } from './cart.js';
import { isOverdue, openOf, shippedOf, sum } from './claims.js';
import { gather } from './reader.js';
import type { Reservation, ReservationLine } from './records.js';
import { reservationView } from './reservation-view.js';

const DAY_MS = 86_400_000;

const isLimited = (books: Books, { sku, components }: Pick<ReservationLine, 'sku' | 'components'>): boolean =>
  books.stock(sku).item.maxPerCustomer !== null || (components?.some((it) => isLimited(books, it)) ?? false);

/** The limited items of which `lines` have more than `before` had, with the units that they have now. */
export function limitedIncreases(
  books: Books,
  lines: readonly ReservationLine[],
  before: readonly ReservationLine[] = [],
): [sku: string, units: number][] {
  if (!lines.some((line) => isLimited(books, line))) return [];
  const had = unitsOf(before);
  return [...unitsOf(lines)].filter(
    ([sku, units]) => isLimited(books, { sku }) && units > (had.get(sku) ?? 0),
  );
}

/** For a cart that is to have `lines`. `own` is its reservation, still as it was. */
export function refuseOverCustomerLimit(
  books: Books,
  customer: string | null,
  lines: readonly ReservationLine[],
  own?: Reservation,
): Refusal | null {
  const increases = limitedIncreases(books, lines, own?.lines);
  if (increases.length === 0) return null;
  if (customer !== null) return refusePastLimit(books, customer, increases, own);
  const [sku] = increases[0]!;
  const detail = `${quoted(sku)} has a limit for each customer, so the reservation needs a "customer".`;
  return new Refusal('customer_required', detail, { sku });
}

/** It gives no totals, which would tell one client what the customer has bought from another. */
export function refusePastLimit(
  books: Books,
  customer: string | null,
  increases: [sku: string, units: number][],
  own?: Reservation,
): Refusal | null {
  let refusal: Refusal | null = null;
  gather(increases, ([sku, units]) => {
    const { quantity, days } = books.stock(sku).item.maxPerCustomer!;
    const others = customer === null ? 0 : boughtBy(books, customer, sku, books.now - days * DAY_MS, own);
    if (others + units - (own ? returnedOf(books, own, sku) : 0) <= quantity) return;
    const detail = `This would take the customer past the limit of ${quantity} of ${quoted(sku)} in ${days} days.`;
    refusal ??= new Refusal('quantity_exceeded', detail, { sku, maxPerCustomer: { quantity, days } });
  });
  return refusal;
}

/** Whatever changes this figure holds the item's lock. What this batch has loaded counts as it is now. */
function boughtBy(books: Books, customer: string, sku: string, since: number, except?: Reservation): number {
  const stored = books.reader.get('bought', { customer, sku, since });
  let total = sum(stored, ([id, units]) => (books.reservations.get(id) ? 0 : units));
  for (const it of books.reservations.values()) {
    if (it?.customer !== customer || it === except || !stillCounts(it, since, books.now)) continue;
    total += keptOf(it, sku) - returnedOf(books, it, sku);
  }
  return total;
}

function stillCounts(reservation: Reservation, since: number, now: number): boolean {
  const { status, boughtAt } = reservation;
  if (status === 'held') return !isOverdue(reservation, now);
  return (status === 'confirmed' || status === 'fulfilled') && boughtAt! > since;
}

/** A kit goes by its line. Anything else goes by its claims, which keep what shipped of a kit that was released. */
function keptOf({ lines, claims }: Reservation, sku: string): number {
  const kit = lines.find((line) => line.sku === sku && line.components);
  return (kit ? owedOf(kit) : 0) + sum(claims, (it) => (it.sku === sku ? openOf(it) + shippedOf(it) : 0));
}

function returnedOf(books: Books, reservation: Reservation, sku: string): number {
  const at = reservation.lines.findIndex((line) => line.sku === sku && line.components);
  const kits = at < 0 ? 0 : reservationView(reservation, books.now).lines[at]!.returned;
  return (
    kits + sum(reservation.claims, (it) => (it.sku === sku ? sum(it.allocations, (a) => a.returned) : 0))
  );
}
