// The days on which missing units are expected.

import { dateOf } from '../dates.js';
import type { Books } from './books.js';
import { partsOf } from './cart.js';
import { isOverdue, isPaid, missingOf, sum } from './claims.js';
import { dueFor, dueGroupsOf, lessSafetyStock, unitsIn } from './due.js';
import { bySeniority } from './queues.js';
import { type DueGroup, gather, type OrderRank } from './reader.js';
import type { Order, Reservation, ReservationLine, Terms } from './records.js';
import { reservationView, type ReservationView } from './reservation-view.js';
import { whyUnsellable } from './sellable.js';
import type { Stock } from './stock.js';
import { totalsOf } from './totals.js';

function dayOfUnit(groups: DueGroup[], place: number): number | null {
  let left = place;
  return groups.find((group) => (left -= group.units) <= 0)?.expectedOn ?? null;
}

/** The day by which the unit at `place` in the item's queue will have come, if enough is due. */
function arrivalOf(books: Books, stock: Stock, terms: Terms, place: number): number | null {
  const groups = dueFor(books, stock, terms);
  if (groups.length === 0) return null;
  const day = dayOfUnit(lessSafetyStock(books, stock, groups), place);
  if (day !== null) return day;
  // Those ahead may be waiting for what is due elsewhere.
  const all = lessSafetyStock(books, stock, dueGroupsOf(books, stock));
  const anywhere = all.filter((group) => !whyUnsellable(group, 0));
  return place <= unitsIn(anywhere) ? groups.at(-1)!.expectedOn : null;
}

/** The place in the queue of the order's last missing unit. */
function placeInQueue(books: Books, { sku, claims }: Stock, order: Order): number {
  const own: OrderRank = { paid: isPaid(order), id: order.id };
  const stored = claims.map((claim) => claim.order).filter((it) => (it as Partial<Reservation>).row !== null);
  const ids = [...new Set(stored.map((it) => it.id))].sort();
  const lastGap = ids.includes(order.id) ? ids.indexOf(order.id) : ids.length;
  const others = books.reader.get('missingAround', { sku, ids: `{${ids.join()}}` });
  return (
    sum(others, (it) => ((it.paid === own.paid ? it.gap <= lastGap : it.paid) ? it.units : 0)) +
    sum(claims, (claim) => {
      const rank = { paid: isPaid(claim.order), id: claim.order.id };
      return bySeniority(rank, own) > 0 || isOverdue(claim.order, books.now) ? 0 : missingOf(claim);
    })
  );
}

const waitedFor = ({ item }: Stock): number => item.shortfall + item.backordered;

/** The day by which all that the order is missing of the item will have come. */
function expectedFor(books: Books, stock: Stock, order: Order, isLast: boolean): number | null {
  const last = arrivalOf(books, stock, order, waitedFor(stock));
  // The queue is read only if the place in it makes a difference.
  if (isLast || arrivalOf(books, stock, order, 1) === last) return last;
  return arrivalOf(books, stock, order, placeInQueue(books, stock, order));
}

/** The reservation as it is answered, with a date on each line that waits for what is due. A new hold is last in every queue. */
export function datedView(books: Books, reservation: Reservation, isNewHold = false): ReservationView {
  const view = reservationView(reservation, books.now);
  if (view.lines.every((line) => line.shortfall + line.backordered === 0)) return view;
  const waiting = reservation.claims.filter((claim) => missingOf(claim) > 0);
  const days = new Map<string, number | null>();
  gather(new Set(waiting.map((claim) => claim.sku)), (sku) => {
    days.set(sku, expectedFor(books, books.stock(sku), reservation, isNewHold));
  });
  const byLine = Map.groupBy(waiting, (claim) => claim.kit || claim.sku);
  for (const line of view.lines) {
    const parts = byLine.get(line.sku)?.map((claim) => days.get(claim.sku) ?? Infinity) ?? [];
    const day = Math.max(...parts);
    if (Number.isFinite(day)) line.expectedOn = dateOf(day)!;
  }
  return view;
}

export interface Outlook {
  incoming: number;
  expectedOn: string | null;
}

export const NOTHING_DUE: Outlook = { incoming: 0, expectedOn: null };

/**
 * How many more of a line can be had once all that is due has come, and when a new cart would have its `demand`, or
 * else one more than there is. If all that is due is spoken for, that is the last day on which any comes.
 */
export function outlookOf(
  books: Books,
  line: Pick<ReservationLine, 'sku' | 'components'>,
  terms: Terms,
  demand?: Map<string, number>,
): Outlook {
  const parts = partsOf(line);
  if (parts.every(({ sku }) => books.stock(sku).item.incoming === 0)) return NOTHING_DUE;
  if ([line, ...parts].some(({ sku }) => !books.stock(sku).onSale)) return NOTHING_DUE;
  const figures = parts.map(({ sku, quantity: each }) => {
    const stock = books.stock(sku);
    return { stock, each, free: totalsOf(books, stock, terms).available, due: dueFor(books, stock, terms) };
  });
  const now = Math.min(...figures.map(({ free, each }) => Math.floor(free / each)));
  const then = Math.min(...figures.map(({ free, each, due }) => Math.floor((free + unitsIn(due)) / each)));
  if (then === now) return NOTHING_DUE;
  const days = figures.flatMap(({ stock, each, free, due }) => {
    const missing = Math.max(demand?.get(stock.sku) ?? 0, (now + 1) * each) - free;
    if (missing <= 0 || due.length === 0) return [];
    return arrivalOf(books, stock, terms, waitedFor(stock) + missing) ?? due.at(-1)!.expectedOn;
  });
  return { incoming: then - now, expectedOn: dateOf(Math.max(...days)) };
}
