import { quoted, Refusal } from '../../refusal.js';
import { fallShort, isShort, type Offer, offersFor, place } from '../allocation.js';
import { announceOrder } from '../announce.js';
import type { Books } from '../books.js';
import { cartOf, kitOf, owedOf, partsOf, refuseOverLimit, refuseTooLong, skusOf, termsOf } from '../cart.js';
import {
  allocate,
  allocatedOf,
  claimKey,
  claimsByKey,
  deallocate,
  drop,
  missingOf,
  openOf,
} from '../claims.js';
import { limitedIncreases, refuseOverCustomerLimit } from '../customer-limits.js';
import { closeIfDone, invalidState, owedLines, refuseStale } from '../lifecycle.js';
import { requireNoOverdue } from '../overdue.js';
import { gather } from '../reader.js';
import type { Line, Reservation, ReservationLine } from '../records.js';
import { locationsFor, pick } from '../sellable.js';
import { insufficientStock, shortagesOf } from '../shortages.js';
import { settleAll } from '../shortfall.js';
import { onReservation, type Target } from './on-reservation.js';

export interface AmendRequest {
  /** The whole order as it should be. */
  lines?: Line[];
  /** Null lifts the restriction. */
  locations?: string[] | null;
  expectedVersion?: number;
  overrideLimits?: boolean;
  allowShort?: boolean;
  /** It may add units to an order that has wholly shipped. */
  reopen?: boolean;
}

interface Plan {
  lines: ReservationLine[];
  /** Each has as its quantity the units by which a line changes. */
  increases: ReservationLine[];
  decreases: ReservationLine[];
}

export function amend(target: Target, request: AmendRequest) {
  return onReservation(target, request.lines ?? [], (books, reservation) => {
    const notConfirmed = () => invalidState(reservation, 'only a confirmed one can be amended');
    const isOpen =
      reservation.status === 'confirmed' ||
      (request.reopen && reservation.status === 'fulfilled' && !reservation.sale);
    // An amendment that ended the order may be sent again.
    if (!isOpen && reservation.paidVersion === null) return notConfirmed();
    const stale = refuseStale(reservation, request.expectedVersion);
    if (stale) return stale;
    const asked = request.lines ? cartOf(books, request.lines) : null;
    if (asked instanceof Refusal) return asked;
    const locations = locationsOf(books, reservation, request);
    if (locations instanceof Refusal) return locations;
    const { lines, increases, decreases } = planOf(reservation.lines, asked);
    const moves = JSON.stringify(locations) !== JSON.stringify(reservation.locations);
    if (!moves && increases.length + decreases.length === 0) return null;
    if (!isOpen) return notConfirmed();

    const overLimit = request.overrideLimits
      ? null
      : (refuseOverLimit(books, lines, reservation.lines) ??
        refuseOverCustomerLimit(books, reservation.customer, lines, reservation));
    const freed = refuseTooLong(lines) ?? overLimit ?? lower(books, reservation, decreases);
    if (freed instanceof Refusal) return freed;

    // Or an old order would be a way round its customer's limit.
    if (reservation.customer !== null && limitedIncreases(books, lines, reservation.lines).length > 0)
      books.journal.update(reservation, { boughtAt: books.now });
    books.journal.update(reservation, {
      status: 'confirmed',
      lines,
      locations,
      skus: [...new Set([...reservation.skus, ...skusOf(lines)])],
      version: reservation.version + 1,
      paidVersion: reservation.paidVersion ?? reservation.version,
    });
    const stranded = moves ? moveWithinTerms(books, reservation) : null;
    if (stranded) return stranded;
    const offers = offersFor(books, increases, reservation, { lines: decreases, allocated: freed });
    const short = offers.filter(isShort);
    if (short.length > 0 && !request.allowShort)
      return insufficientStock(shortagesOf(books, short, reservation));
    place(books, reservation, offers, 'amended', increases);
    closeIfDone(books, reservation);
    announceOrder(books, 'reservation.amended', reservation, owedLines(reservation), { locations });
    settleAll(books, reservation.skus, fallShort(books, reservation, short));
    return null;
  });
}

function locationsOf(books: Books, reservation: Reservation, { locations }: AmendRequest) {
  if (!locations) return locations === undefined ? reservation.locations : null;
  const terms = termsOf(books, { locations });
  return terms instanceof Refusal ? terms : terms.locations;
}

/** A line stays where it is. It is lowered by releasing, so that the order still shows what was paid for. */
function planOf(current: ReservationLine[], asked: ReservationLine[] | null): Plan {
  const plan: Plan = { lines: [], increases: [], decreases: [] };
  if (!asked) return { ...plan, lines: current };
  const wanted = new Map(asked.map((line) => [line.sku, line]));
  const had = new Set(current.map((line) => line.sku));
  const added = asked
    .filter((it) => !had.has(it.sku) && it.quantity > 0)
    .map((it) => ({ ...it, quantity: 0 }));
  for (const line of [...current, ...added]) {
    const ask = wanted.get(line.sku);
    const change = (ask?.quantity ?? 0) - owedOf(line);
    // A line of which nothing was left starts again, with today's recipe.
    const { components } = change > 0 && owedOf(line) === 0 ? ask! : line;
    plan.lines.push({
      ...line,
      components,
      quantity: line.quantity + Math.max(0, change),
      released: line.released + Math.max(0, -change),
    });
    if (change === 0) continue;
    const step = { sku: line.sku, components, quantity: Math.abs(change), released: 0 };
    (change > 0 ? plan.increases : plan.decreases).push(step);
  }
  return plan;
}

/** Returns the units that came free, by item. */
function lower(
  books: Books,
  reservation: Reservation,
  decreases: ReservationLine[],
): Map<string, number> | Refusal {
  const claims = claimsByKey(reservation);
  const freed = new Map<string, number>();
  for (const line of decreases) {
    for (const { sku, quantity: each } of partsOf(line)) {
      const claim = claims.get(claimKey(sku, kitOf(line)))!;
      if (line.quantity * each > openOf(claim)) {
        const left = Math.floor(openOf(claim) / each);
        const detail = `${quoted(line.sku)} can go down by ${left}, not ${line.quantity}: the rest has shipped${line.components ? ', whole or in part' : ''}.`;
        return new Refusal('quantity_exceeded', detail, { sku: line.sku });
      }
      const before = allocatedOf(claim);
      drop(books, claim, 'amended', line.quantity * each);
      freed.set(sku, (freed.get(sku) ?? 0) + before - allocatedOf(claim));
    }
  }
  return freed;
}

/** Units at a location that the order no longer names are exchanged one for one, so safety stock does not stand in the way. */
function moveWithinTerms(books: Books, reservation: Reservation): Refusal | null {
  const { locations } = reservation;
  // The rows of missing units are found by the order's terms.
  for (const claim of reservation.claims) if (missingOf(claim) > 0) books.journal.touch(claim);
  if (!locations) return null;
  const [named, sources] = [new Set(locations), locationsFor(books, reservation)];
  const totals = new Map<string, Omit<Offer, 'backorderable'>>();
  const { mark } = books.journal;
  gather(reservation.claims, (claim) => {
    let units = 0;
    for (const allocation of claim.allocations) {
      if (allocation.quantity === 0 || named.has(allocation.balance.location.code)) continue;
      units += allocation.quantity;
      deallocate(books, allocation, allocation.quantity, 'amended');
    }
    if (units === 0) return;
    const stock = books.stock(claim.sku);
    const total = totals.getOrInsert(claim.sku, { stock, requested: 0, inStock: 0 });
    total.requested += units;
    total.inStock += pick(books, stock, reservation, sources, units, (balance, quantity) => {
      allocate(books, claim, balance, quantity, 'amended');
    });
    if (total.inStock < total.requested) requireNoOverdue(books, stock);
  });
  const short = reservation.skus
    .flatMap((sku) => totals.get(sku) ?? [])
    .filter((it) => it.inStock < it.requested);
  if (short.length === 0) return null;
  // The figures must not count what this attempt took.
  books.journal.rollBackTo(mark);
  return insufficientStock(shortagesOf(books, short, reservation));
}
