import { isPaid } from '../../inventory/claims.js';
import type { Ask, PickRank, ReadKind, Reply } from '../../inventory/reader.js';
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
import { type Statement, statement } from './statement.js';

/** The SQL behind one kind of question from the rules. All of a batch's questions of a kind go at once. */
export interface Read<K extends ReadKind> {
  columns: [keyof Ask<K> & string, ArrayType][];
  statement: Statement;
  reply(found: never[], ask: Ask<K>, hydrator: Hydrator): Reply<K>;
}

const NOW = '(SELECT now FROM clock)';
const TODAY = `(${NOW} AT TIME ZONE place.time_zone)::date`;

/** `select` gives one JSON value a row for the question `u`. $1 is the batch's clock. */
function read<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, ArrayType>,
  select: string,
  reply: Read<K>['reply'],
): Read<K> {
  const list = Object.entries(columns) as Read<K>['columns'];
  const text = `WITH clock AS (SELECT ${instantFrom('$1::float8')} AS now)
    SELECT array_to_json(ARRAY(${select})) AS found FROM ${tableOf(list, 2)}`;
  return { columns: list, statement: statement(text), reply };
}

type ClaimsRow = [OrderRow, AllocationRow[]];

/** Whole claims, for the allocation rows `a` that match, in order. */
const claims = (where: string, order: string): string => `
  SELECT (SELECT json_build_array(${ORDER},
                   (SELECT json_agg(allocation) FROM (${allocationsOf('u.sku', 'r.id')}) found))
          FROM stockhold.reservations r WHERE r.id = chosen.reservation_id)
  FROM (SELECT a.reservation_id FROM stockhold.allocations a
        WHERE a.sku = u.sku AND ${where} ORDER BY ${order} LIMIT u.limit) chosen`;

function edgeOf(found: ClaimsRow[], { limit }: { limit: number }, hydrator: Hydrator) {
  const last = found.map((row) => hydrator.claimsOf(...row)).at(-1);
  return last && found.length === limit ? { paid: isPaid(last), id: last.id } : null;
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
    { sku: 'text', limit: 'bigint' },
    `SELECT array_to_json(ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b
       WHERE b.sku = u.sku AND b.location = place.code AND b.lot_state IN ('free', 'mixed')
         AND b.expires_on >= ${TODAY}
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

  census: read<'census'>(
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

  overdue: read<'overdue'>(
    { sku: 'text', limit: 'bigint' },
    claims(`a.open_until <= ${NOW}`, 'a.open_until'),
    (found: ClaimsRow[], ask, hydrator) => ({ more: edgeOf(found, ask, hydrator) !== null }),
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
  holders: read<'holders'>(
    { sku: 'text', location: 'text', lot: 'text', limit: 'bigint' },
    `(${claims(`u.lot = '' AND a.location || '' = u.location AND ${LIVE}`, LOSING_ORDER)}) UNION ALL
     (${claims(`u.lot <> '' AND a.lot <> '' AND a.lot = u.lot AND a.location || '' = u.location AND (${LIVE}) IS TRUE`, LOSING_ORDER)})`,
    edgeOf,
  ),

  unpaid: read<'unpaid'>(
    { sku: 'text', limit: 'bigint' },
    claims(`${LIVE} AND a.open_until < 'infinity'`, LOSING_ORDER),
    edgeOf,
  ),

  waiting: read<'waiting'>(
    { sku: 'text', limit: 'bigint' },
    claims(`a.location = '' AND a.open_until > ${NOW}`, `${UNPAID}, a.reservation_id`),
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
