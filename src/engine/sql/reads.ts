import type { Ask, OrderRank, PickRank, ReadKind, Reply } from '../../inventory/reader.js';
import type { LotStatus } from '../../inventory/records.js';
import type { Hydrator } from '../hydrator.js';
import { type ArrayType, tableOf } from './arrays.js';
import {
  type AllocationRow,
  allocationsOf,
  BALANCE_OF_ALLOCATION,
  type BalanceRow,
  dayOf,
  instantFrom,
  LOT,
  LOT_BALANCE,
  type LotRow,
  ORDER,
  type OrderRow,
} from './rows.js';
import { liveOwnerOf } from './snapshot.js';
import { type Statement, statement } from '../../platform/database/statement.js';

/** The SQL behind one kind of question from the rules. All of a batch's questions of a kind go at once. */
export interface Read<K extends ReadKind> {
  columns: [keyof Ask<K> & string, ArrayType][];
  statement: Statement;
  reply(found: never[], ask: Ask<K>, hydrator: Hydrator): Reply<K>;
}

const NOW = '(SELECT now FROM clock)';
const TODAY = `(${NOW} AT TIME ZONE place.time_zone)::date`;

/** `query` gives one row, `found`, for each row of the table of questions `u`. $1 is the batch's clock. */
function readAll<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, ArrayType>,
  query: (questions: string) => string,
  reply: Read<K>['reply'],
): Read<K> {
  const list = Object.entries(columns) as Read<K>['columns'];
  const text = `WITH clock AS (SELECT ${instantFrom('$1::float8')} AS now) ${query(tableOf(list, 2))}`;
  return { columns: list, statement: statement(text), reply };
}

/** `select` gives one JSON value a row for the question `u`. */
function read<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, ArrayType>,
  select: string,
  reply: Read<K>['reply'],
): Read<K> {
  const query = (questions: string) => `SELECT array_to_json(ARRAY(${select})) AS found FROM ${questions}`;
  return readAll(columns, query, reply);
}

/** The reservations of the first allocation rows `a` that match. */
const firstOrders = (where: string, order: string): string => `
  SELECT a.reservation_id FROM stockhold.allocations a
  WHERE a.sku = u.sku AND ${where} ORDER BY ${order} LIMIT u.limit`;

type ClaimsFound = [edge: OrderRank | null, claims: [OrderRow, AllocationRow[]][] | null];

/**
 * Whole claims for the reservations that `select` names. An order for many serial numbers is named once
 * for each, within a question and across them, so all the claims go once, with the first reply.
 */
const claims = (select: string) => (questions: string) => `,
  asked AS MATERIALIZED (SELECT u.sku, u.limit, ARRAY(${select}) AS ids FROM ${questions})
  SELECT json_build_array(
    (SELECT json_build_object('paid', r.status = 'confirmed', 'id', r.id)
     FROM stockhold.reservations r WHERE cardinality(ids) = asked.limit AND r.id = ids[cardinality(ids)]),
    CASE WHEN row_number() OVER () = 1 THEN (
      SELECT json_agg((
        SELECT json_build_array(${ORDER},
                 (SELECT json_agg(allocation) FROM (${allocationsOf('chosen.sku', 'r.id')}) found))
        FROM stockhold.reservations r WHERE r.id = chosen.id))
      FROM (SELECT DISTINCT sku, unnest(ids) AS id FROM asked) chosen) END) AS found
  FROM asked`;

function edgeOf(found: unknown, _ask: object, hydrator: Hydrator): OrderRank | null {
  const [edge, rows] = found as ClaimsFound;
  for (const row of rows ?? []) hydrator.claimsOf(...row);
  return edge;
}

const UNPAID = `(a.open_until <> 'infinity')`;
const LIVE = `a.open_until > ${NOW} AND a.quantity > 0`;
const LOSING_ORDER = `${UNPAID} DESC, a.reservation_id DESC`;

const loadBalances = (found: BalanceRow[], hydrator: Hydrator) => found.map((row) => hydrator.balance(row));

export const READS: { [K in ReadKind]: Read<K> } = {
  lot: read<'lot'>(
    { sku: 'text', code: 'text' },
    `SELECT json_build_array(${LOT}, ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b WHERE b.sku = u.sku AND b.lot = u.code))
     FROM stockhold.lots l WHERE l.sku = u.sku AND l.code = u.code`,
    (found: [LotRow, BalanceRow[]][], { sku }, hydrator) => {
      for (const [lot, balances] of found) {
        hydrator.lot(hydrator.books.stock(sku), lot);
        loadBalances(balances, hydrator);
      }
      return true;
    },
  ),

  shelves: read<'shelves'>(
    { sku: 'text', days: 'integer', limit: 'bigint' },
    `SELECT array_to_json(ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b
       WHERE b.sku = u.sku AND b.location = place.code AND b.lot_state IN ('free', 'mixed')
         AND b.expires_on >= ${TODAY} + u.days
         AND (SELECT status FROM stockhold.lots l WHERE l.sku = b.sku AND l.code = b.lot) = 'active'
       ORDER BY b.expires_on, b.receipt LIMIT u.limit))
     FROM stockhold.locations place WHERE place.sellable`,
    (found: BalanceRow[][], { limit }, hydrator) => {
      const edges = new Map<string, PickRank>();
      for (const shelf of found) {
        const last = loadBalances(shelf, hydrator)[limit - 1];
        if (last?.lot)
          edges.set(last.location.code, { expiresOn: last.lot.expiresOn, receipt: last.lot.receipt });
      }
      return edges;
    },
  ),

  unusable: read<'unusable'>(
    { sku: 'text' },
    `SELECT balance FROM stockhold.locations place, LATERAL (
       SELECT ${LOT_BALANCE} AS balance FROM stockhold.balances b
       WHERE b.sku = u.sku AND b.location = place.code AND b.lot_state IN ('mixed', 'taken')
         AND b.expires_on <= CASE WHEN place.sellable THEN ${TODAY} - 1 ELSE 'infinity' END OFFSET 0) found`,
    (found: BalanceRow[], _ask, hydrator) => {
      loadBalances(found, hydrator);
      return true;
    },
  ),

  balances: read<'balances'>(
    { sku: 'text', limit: 'bigint' },
    `SELECT ${LOT_BALANCE} FROM stockhold.balances b WHERE b.sku = u.sku AND b.lot_state IS NOT NULL
     ORDER BY b.expires_on, b.receipt LIMIT u.limit`,
    (found: BalanceRow[], { limit }, hydrator) => {
      loadBalances(found, hydrator);
      return limit;
    },
  ),

  totals: read<'totals'>(
    { sku: 'text' },
    `SELECT json_build_array(location, status, ${dayOf('expires_on')}, sum(on_hand), sum(held), sum(committed))
     FROM (SELECT b.location, b.expires_on, b.on_hand, b.held, b.committed,
                  coalesce(withdrawn.statuses ->> b.lot, 'active') AS status
           FROM (SELECT jsonb_object_agg(code, status) AS statuses FROM stockhold.lots l
                 WHERE l.sku = u.sku AND l.status <> 'active') withdrawn, stockhold.balances b
           WHERE b.sku = u.sku AND b.lot_state IS NOT NULL) stocked
     GROUP BY location, status, expires_on`,
    (found: [string, LotStatus, number | null, number, number, number][], _ask, { books }) =>
      found.map(([location, status, expiresOn, onHand, held, committed]) => ({
        location: books.locations.get(location)!,
        lot: { status, expiresOn },
        onHand,
        held,
        committed,
      })),
  ),

  overdue: readAll<'overdue'>(
    { sku: 'text', limit: 'bigint' },
    claims(firstOrders(`a.open_until <= ${NOW}`, 'a.open_until')),
    (found, ask, hydrator) => ({ more: edgeOf(found, ask, hydrator) !== null }),
  ),

  overdueTotals: read<'overdueTotals'>(
    { sku: 'text' },
    `SELECT json_build_array(a.location, ${BALANCE_OF_ALLOCATION}, sum(quantity), sum(shortfall), sum(backordered))
     FROM stockhold.allocations a WHERE a.sku = u.sku AND a.open_until <= ${NOW} GROUP BY a.sku, a.location, a.lot`,
    (found: [string, BalanceRow | null, number, number, number][], { sku }, hydrator) =>
      found.map(([location, row, quantity, shortfall, backordered]) => ({
        balance: location === '' ? null : hydrator.balanceAt(sku, location, row),
        quantity,
        shortfall,
        backordered,
      })),
  ),

  // A lot has an index of its own, which spares a scan of the item's holds for each serial number.
  holders: readAll<'holders'>(
    { sku: 'text', location: 'text', lot: 'text', limit: 'bigint' },
    claims(`(${firstOrders(`u.lot = '' AND a.location || '' = u.location AND ${LIVE}`, LOSING_ORDER)}) UNION ALL
     (${firstOrders(`u.lot <> '' AND a.lot <> '' AND a.lot = u.lot AND a.location || '' = u.location AND (${LIVE}) IS TRUE`, LOSING_ORDER)})`),
    edgeOf,
  ),

  unpaid: readAll<'unpaid'>(
    { sku: 'text', limit: 'bigint' },
    claims(firstOrders(`${LIVE} AND a.open_until < 'infinity'`, LOSING_ORDER)),
    edgeOf,
  ),

  waiting: readAll<'waiting'>(
    { sku: 'text', limit: 'bigint' },
    claims(firstOrders(`a.location = '' AND a.open_until > ${NOW}`, `${UNPAID}, a.reservation_id`)),
    edgeOf,
  ),

  movedSince: read<'movedSince'>(
    { sku: 'text', location: 'text', lot: 'text', asOf: 'float8' },
    `SELECT sum(m.on_hand) FROM stockhold.movements m
     WHERE m.sku = u.sku AND m.lot = u.lot AND m.at > ${instantFrom('u."asOf"')}
       AND m.on_hand <> 0 AND m.kind <> 'counted' AND m.location || '' = u.location`,
    ([moved]: (number | null)[]) => moved ?? 0,
  ),

  referenceOwner: read<'referenceOwner'>(
    { reference: 'text' },
    `SELECT to_json(owner) FROM (${liveOwnerOf('u.reference')}) owner`,
    ([owner]: Reply<'referenceOwner'>[]) => owner ?? null,
  ),

  kitsUsing: read<'kitsUsing'>(
    { sku: 'text' },
    `SELECT kit.sku FROM stockhold.items kit
     WHERE kit.components IS NOT NULL AND kit.components @> jsonb_build_array(jsonb_build_object('sku', u.sku))`,
    (found: string[]) => found,
  ),

  gtinOwner: read<'gtinOwner'>(
    { gtin: 'text' },
    `SELECT sku FROM stockhold.items i WHERE i.gtin IS NOT NULL AND lpad(i.gtin, 14, '0') = u.gtin`,
    ([sku]: string[]) => sku ?? null,
  ),

  freeCodes: read<'freeCodes'>(
    { limit: 'bigint' },
    `SELECT json_build_object('sku', code, 'generated', n)
     FROM (SELECT generate_series((SELECT coalesce(max(generated), 0) + 1 FROM stockhold.items), 2147483647) AS n) numbers,
          concat('PRD-', lpad(n::text, greatest(4, length(n::text)), '0')) code
     WHERE (SELECT true FROM stockhold.items i WHERE i.sku = code) IS NULL LIMIT u.limit`,
    (found: Reply<'freeCodes'>) => found,
  ),
};
