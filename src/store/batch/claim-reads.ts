import type { OrderRank } from '../../inventory/reader.js';
import { IS_OPEN, IS_WAITING, isLive, isOfLot, isOverdue, PAID, today } from '../predicates.js';
import type { Hydrator } from './hydrator.js';
import { NOW, read, readAll } from './read.js';
import {
  type AllocationRow,
  allocationRows,
  BALANCE_OF_ALLOCATION,
  type BalanceRow,
  ORDER,
  type OrderRow,
} from './rows.js';

/** The reservations of the first allocation rows `a` that match. */
const firstOrders = (where: string, order: string): string => `
  SELECT a.reservation_id FROM stockhold.allocations a WHERE ${where} ORDER BY ${order} LIMIT u.limit`;

type ClaimsFound = [edge: OrderRank | null, claims: [OrderRow, AllocationRow[] | null][] | null];

/**
 * Whole claims for the reservations that `select` names. An order for many serial numbers is named once
 * for each, within a question and across them, so all the claims go once, with the first reply.
 */
const claims = (select: string) => (questions: string) => `,
  asked AS MATERIALIZED (SELECT u.item, u.limit, ARRAY(${select}) AS ids FROM ${questions})
  SELECT json_build_array(
    (SELECT json_build_object('paid', r.status = 'confirmed', 'id', r.id)
     FROM stockhold.reservations r WHERE cardinality(ids) = asked.limit AND r.id = ids[cardinality(ids)]),
    CASE WHEN row_number() OVER () = 1 THEN (
      SELECT json_agg((
        SELECT json_build_array(${ORDER}, ${allocationRows('ARRAY[chosen.item]')})
        FROM stockhold.reservations r WHERE r.id = chosen.id))
      FROM (SELECT DISTINCT item, unnest(ids) AS id FROM asked) chosen) END) AS found
  FROM asked`;

function edgeOf(found: unknown, _ask: object, hydrator: Hydrator): OrderRank | null {
  const [edge, rows] = found as ClaimsFound;
  for (const [order, allocations] of rows ?? []) hydrator.claimsOf(order, allocations ?? []);
  return edge;
}

const OF_ITEM = 'a.item_id = u.item';
const UNPAID = `(a.open_until <> 'infinity')`;
const HOLDING = `${isLive(NOW)} AND a.quantity > 0`;
const LOSING_ORDER = `${UNPAID} DESC, a.reservation_id DESC`;
const IN_LINE = `a.item_id + 0 = u.item AND ${IS_WAITING}`;

/** A lot has an index of its own, which spares a scan of the item's holds for each serial number. */
const onBalance = (select: (where: string) => string, condition: string): string => `
  (${select(`u.lot = 0 AND ${OF_ITEM} AND a.location_id = u.location AND ${condition}`)}) UNION ALL
  (${select(`${isOfLot('u.item', 'u.lot')} AND a.location_id = u.location AND (${condition}) IS TRUE`)})`;

const CAN_KEEP = `(a.lot_number = 0 OR (
  SELECT NOT b.withdrawn AND b.expires_on >= ${today(NOW)} FROM stockhold.balances b, stockhold.locations place
  WHERE b.item_id = a.item_id AND b.lot_number = a.lot_number AND b.location_id = a.location_id AND place.id = a.location_id))`;

const firstInQueue = (after: string): string => `
  SELECT a.queue, a.reservation_id, a.shortfall > 0 AS short FROM stockhold.allocations a
  WHERE ${IN_LINE} AND ${after} ORDER BY a.queue LIMIT 1`;

/** The questions about other orders' claims on an item. */
export const CLAIM_READS = {
  overdue: readAll<'overdue'>(
    { sku: 'item', limit: 'bigint' },
    claims(firstOrders(`${OF_ITEM} AND ${isOverdue(NOW)}`, 'a.open_until')),
    (found, ask, hydrator) => ({ more: edgeOf(found, ask, hydrator) !== null }),
  ),

  overdueTotals: read<'overdueTotals'>(
    { sku: 'item' },
    `SELECT json_build_array(a.location_id, ${BALANCE_OF_ALLOCATION},
       coalesce(sum(quantity), 0), coalesce(sum(shortfall), 0), coalesce(sum(backordered), 0))
     FROM stockhold.allocations a WHERE ${OF_ITEM} AND ${isOverdue(NOW)} GROUP BY a.item_id, a.location_id, a.lot_number`,
    (found: [number, BalanceRow | null, number, number, number][], { sku }, hydrator) =>
      found.map(([location, row, quantity, shortfall, backordered]) => ({
        balance: location === 0 ? null : hydrator.balanceAt(hydrator.books.stock(sku), location, row),
        quantity,
        shortfall,
        backordered,
      })),
  ),

  holders: readAll<'holders'>(
    { sku: 'item', location: 'location', lot: 'integer', limit: 'bigint' },
    claims(onBalance((where) => firstOrders(where, LOSING_ORDER), HOLDING)),
    edgeOf,
  ),

  holderCount: read<'holderCount'>(
    { sku: 'item', location: 'location', lot: 'integer', most: 'bigint' },
    `SELECT count(*) FROM (${onBalance((where) => `SELECT FROM stockhold.allocations a WHERE ${where} LIMIT u.most`, IS_OPEN)}) found`,
    ([count]: number[]) => count!,
  ),

  unpaid: readAll<'unpaid'>(
    { sku: 'item', locations: 'text', limit: 'bigint' },
    claims(
      firstOrders(
        `${OF_ITEM} AND ${HOLDING} AND a.open_until < ${PAID} AND a.location_id + 0 = ANY (u.locations::smallint[]) AND ${CAN_KEEP}`,
        LOSING_ORDER,
      ),
    ),
    edgeOf,
  ),

  // Skips from one queue to the next through the index.
  queues: read<'queues'>(
    { sku: 'item' },
    `WITH RECURSIVE head AS (
       (${firstInQueue('true')}) UNION ALL SELECT next.* FROM head, LATERAL (${firstInQueue('a.queue > head.queue')}) next)
     SELECT json_build_array(queue::text, short IS TRUE, (SELECT ${ORDER} FROM stockhold.reservations r WHERE r.id = reservation_id))
     FROM head`,
    (found: [string, boolean, OrderRow][], _ask, hydrator) =>
      found.map(([id, short, row]) => ({ id, short, terms: hydrator.termsOf(row) })),
  ),

  waiting: readAll<'waiting'>(
    { sku: 'item', queues: 'text', limit: 'bigint' },
    claims(`SELECT a.reservation_id FROM unnest(u.queues::bigint[]) chosen, LATERAL (
      SELECT a.reservation_id, a.open_until FROM stockhold.allocations a
      WHERE ${IN_LINE} AND a.queue = chosen AND (${isLive(NOW)}) IS TRUE ORDER BY ${UNPAID}, a.reservation_id LIMIT u.limit) a
      ORDER BY ${UNPAID}, a.reservation_id LIMIT u.limit`),
    edgeOf,
  ),

  claims: readAll<'claims'>(
    { sku: 'item', ids: 'text', limit: 'bigint' },
    claims('SELECT unnest(u.ids::uuid[])'),
    edgeOf,
  ),
};
