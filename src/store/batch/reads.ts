import type { Ask, OrderRank, PickRank, ReadKind, Reply } from '../../inventory/reader.js';
import type { LotStatus } from '../../inventory/records.js';
import { type Query, type Statement, statement } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import {
  IS_PHYSICAL,
  IS_WAITING,
  isLive,
  isOfLot,
  isOverdue,
  isSellable,
  PAID,
  skuOf,
  today,
} from '../predicates.js';
import { type ArrayType, encode, type Scalar, tableOf } from './arrays.js';
import type { Hydrator } from './hydrator.js';
import * as incoming from './incoming-rows.js';
import { bought, SHIPMENTS } from './order-reads.sql.js';
import {
  type AllocationRow,
  allocationRows,
  BALANCE_OF_ALLOCATION,
  type BalanceRow,
  dateFrom,
  dayOf,
  instantFrom,
  LOT,
  LOT_BALANCE,
  type LotRow,
  ORDER,
  type OrderRow,
} from './rows.js';
import { liveOwnerOf } from './snapshot.js';

/** The rules ask by name, and the tables know these by number. */
const NUMBERED = {
  item: (sku: string, { books }: Hydrator) => books.stocks.get(sku)?.item.id ?? 0,
  location: (code: string, { books }: Hydrator) => books.locations.get(code)!.id,
  client: (name: string, { directory }: Hydrator) => directory.clientIds.get(name) ?? 0,
};
type AskType = ArrayType | keyof typeof NUMBERED;
const isNumbered = (type: AskType): type is keyof typeof NUMBERED => type in NUMBERED;

/** The SQL behind one kind of question from the rules. All of a batch's questions of a kind go at once. */
interface Read<K extends ReadKind> {
  columns: [keyof Ask<K> & string, AskType][];
  statement: Statement;
  reply(found: never[], ask: Ask<K>, hydrator: Hydrator): Reply<K>;
}

const NOW = '(SELECT now FROM clock)';

/**
 * `query` gives one row, `found`, for each row of the table of questions `u`. A numbered column is called
 * after its type there. $1 is the batch's clock.
 */
function readAll<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, AskType>,
  query: (questions: string) => string,
  reply: Read<K>['reply'],
): Read<K> {
  const list = Object.entries(columns) as Read<K>['columns'];
  const table = tableOf(
    list.map(([name, type]) => (isNumbered(type) ? [type, 'integer'] : [name, type])),
    2,
  );
  const text = `WITH clock AS (SELECT ${instantFrom('$1::float8')} AS now) ${query(table)}`;
  return { columns: list, statement: statement(text), reply };
}

/** `select` gives one JSON value a row for the question `u`. */
function read<K extends ReadKind>(
  columns: Record<keyof Ask<K> & string, AskType>,
  select: string,
  reply: Read<K>['reply'],
): Read<K> {
  const query = (questions: string) => `SELECT array_to_json(ARRAY(${select})) AS found FROM ${questions}`;
  return readAll(columns, query, reply);
}

/** The reservations of the first allocation rows `a` that match. */
const firstOrders = (where: string, order: string): string => `
  SELECT a.reservation_id FROM stockhold.allocations a WHERE ${where} ORDER BY ${order} LIMIT u.limit`;

type ClaimsFound = [edge: OrderRank | null, claims: [OrderRow, AllocationRow[]][] | null];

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
  for (const row of rows ?? []) hydrator.claimsOf(...row);
  return edge;
}

const OF_ITEM = 'a.item_id = u.item';
const UNPAID = `(a.open_until <> 'infinity')`;
const HOLDING = `${isLive(NOW)} AND a.quantity > 0`;
const LOSING_ORDER = `${UNPAID} DESC, a.reservation_id DESC`;

const stocked = (relation: '=' | '>'): string => `
  SELECT b.ctid, b.* FROM stockhold.balances b WHERE b.item_id = u.item AND b.lot_state IS NOT NULL
    AND (b.expires_on, b.lot_number) ${relation} (${dateFrom('u."expiresOn"')}, u.number)
    AND (b.location_id = ANY (u.locations::smallint[])) IS NOT FALSE`;

const loadBalances = (found: BalanceRow[], hydrator: Hydrator) => found.map((row) => hydrator.balance(row));

export const READS: { [K in ReadKind]: Read<K> } = {
  lots: read<'lots'>(
    { sku: 'item', lookAlikeKey: 'text' },
    `SELECT json_build_array(${LOT}, ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b WHERE b.item_id = l.item_id AND b.lot_number = l.number))
     FROM stockhold.lots l WHERE l.item_id + 0 = u.item AND l.look_alike_key = u."lookAlikeKey"`,
    (found: [LotRow, BalanceRow[]][], { sku }, hydrator) =>
      found.map(([row, balances]) => {
        loadBalances(balances, hydrator);
        return hydrator.lot(hydrator.books.stock(sku), row);
      }),
  ),

  shelves: read<'shelves'>(
    { sku: 'item', days: 'integer', limit: 'bigint' },
    `SELECT array_to_json(ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b
       WHERE b.item_id = u.item AND b.location_id = place.id AND b.lot_state IN ('free', 'mixed') AND ${isSellable('u.days', NOW)}
       ORDER BY b.expires_on, b.lot_number LIMIT u.limit))
     FROM stockhold.locations place WHERE place.sellable`,
    (found: BalanceRow[][], { limit }, hydrator) => {
      const edges = new Map<string, PickRank>();
      for (const shelf of found) {
        const last = loadBalances(shelf, hydrator)[limit - 1];
        if (last?.lot)
          edges.set(last.location.code, { expiresOn: last.lot.expiresOn, number: last.lot.number });
      }
      return edges;
    },
  ),

  unusable: read<'unusable'>(
    { sku: 'item' },
    `SELECT balance FROM stockhold.locations place, LATERAL (
       SELECT ${LOT_BALANCE} AS balance FROM stockhold.balances b
       WHERE b.item_id = u.item AND b.location_id = place.id AND b.lot_state IN ('mixed', 'taken')
         AND b.expires_on <= CASE WHEN place.sellable THEN ${today(NOW)} - 1 ELSE 'infinity' END OFFSET 0) found`,
    (found: BalanceRow[], _ask, hydrator) => {
      loadBalances(found, hydrator);
      return true;
    },
  ),

  balances: read<'balances'>(
    { sku: 'item', expiresOn: 'integer', number: 'bigint', locations: 'text', limit: 'bigint' },
    `SELECT ${LOT_BALANCE} FROM (
       (${stocked('=')}) UNION ALL
       (${stocked('>')} ORDER BY b.expires_on, b.lot_number FETCH FIRST (u.limit) ROWS WITH TIES)) b`,
    (found: BalanceRow[], { limit }, hydrator) => {
      loadBalances(found, hydrator);
      return limit;
    },
  ),

  totals: read<'totals'>(
    { sku: 'item' },
    `SELECT json_build_array(location_id, status, ${dayOf('expires_on')}, sum(on_hand), sum(held), sum(committed))
     FROM (SELECT b.location_id, b.expires_on, b.on_hand, b.held, b.committed,
                  coalesce(withdrawn.statuses ->> b.lot_number::text, 'active') AS status
           FROM (SELECT jsonb_object_agg(number, status) AS statuses FROM stockhold.lots l
                 WHERE l.item_id = u.item AND l.status <> 'active') withdrawn, stockhold.balances b
           WHERE b.item_id = u.item AND b.lot_state IS NOT NULL) stocked
     GROUP BY location_id, status, expires_on`,
    (found: [number, LotStatus, number | null, number, number, number][], _ask, { directory }) =>
      found.map(([location, status, expiresOn, onHand, held, committed]) => ({
        location: directory.locationsById.get(location)!,
        lot: { status, expiresOn },
        onHand,
        held,
        committed,
      })),
  ),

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

  // A lot has an index of its own, which spares a scan of the item's holds for each serial number.
  holders: readAll<'holders'>(
    { sku: 'item', location: 'location', lot: 'integer', limit: 'bigint' },
    claims(`(${firstOrders(`u.lot = 0 AND ${OF_ITEM} AND a.location_id = u.location AND ${HOLDING}`, LOSING_ORDER)}) UNION ALL
     (${firstOrders(`${isOfLot('u.item', 'u.lot')} AND a.location_id = u.location AND (${HOLDING}) IS TRUE`, LOSING_ORDER)})`),
    edgeOf,
  ),

  unpaid: readAll<'unpaid'>(
    { sku: 'item', limit: 'bigint' },
    claims(firstOrders(`${OF_ITEM} AND ${HOLDING} AND a.open_until < ${PAID}`, LOSING_ORDER)),
    edgeOf,
  ),

  waiting: readAll<'waiting'>(
    { sku: 'item', limit: 'bigint' },
    claims(
      firstOrders(
        `a.item_id + 0 = u.item AND ${IS_WAITING} AND (${isLive(NOW)}) IS TRUE`,
        `${UNPAID}, a.reservation_id`,
      ),
    ),
    edgeOf,
  ),

  queue: read<'queue'>({ sku: 'item' }, incoming.queue(NOW), incoming.queueIn),
  incoming: read<'incoming'>({ id: 'text' }, incoming.WHOLE, incoming.wholeIn),
  due: read<'due'>({ sku: 'item' }, incoming.DUE, incoming.dueGroupsIn),
  dueLines: read<'dueLines'>({ sku: 'item' }, incoming.DUE_LINES, incoming.linesIn),
  linesOfLot: read<'linesOfLot'>({ sku: 'item', lot: 'text' }, incoming.LINES_OF_LOT, incoming.linesIn),

  movedSince: read<'movedSince'>(
    { sku: 'item', location: 'location', lot: 'integer', asOf: 'float8' },
    `SELECT sum(m.on_hand) FROM stockhold.movements m
     WHERE m.item_id = u.item AND m.lot_number = u.lot AND m.at > ${instantFrom('u."asOf"')}
       AND ${IS_PHYSICAL} AND m.location_id + 0 = u.location AND (m.kind <> 'adjusted' OR m.reservation_id IS NULL)
       AND coalesce(m.occurred_at, m.at) > ${instantFrom('u."asOf"')}`,
    ([moved]: (number | null)[]) => moved ?? 0,
  ),

  bought: read<'bought'>(
    { customer: 'text', sku: 'item', since: 'float8' },
    bought(NOW),
    (found: Reply<'bought'>) => found,
  ),

  shipments: read<'shipments'>(
    { id: 'text' },
    SHIPMENTS,
    (found: [number, number, string | null, number, number][], _ask, hydrator) =>
      found.map(([item, location, lot, at, units]) => ({
        sku: hydrator.stock(item).sku,
        location: hydrator.directory.locationsById.get(location)!.code,
        lot,
        at,
        units,
      })),
  ),

  referenceOwner: read<'referenceOwner'>(
    { client: 'client', reference: 'text' },
    `SELECT to_json(owner) FROM (${liveOwnerOf('u.client', 'u.reference', NOW)}) owner`,
    ([owner]: Reply<'referenceOwner'>[]) => owner ?? null,
  ),

  kitsUsing: read<'kitsUsing'>(
    { sku: 'item' },
    `SELECT kit.sku FROM stockhold.items kit WHERE kit.components IS NOT NULL
       AND EXISTS (SELECT FROM jsonb_array_elements(kit.components) part WHERE (part ->> 0)::int = u.item)`,
    (found: string[]) => found,
  ),

  gtinOwner: read<'gtinOwner'>(
    { gtin: 'text' },
    `SELECT ${skuOf('code.item_id')} FROM stockhold.barcodes code WHERE code.gtin = u.gtin`,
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

  renames: read<'renames'>(
    { since: 'float8' },
    `SELECT json_build_object('sku', sku, 'oldName', old_name, 'newName', new_name) FROM stockhold.renames
     WHERE at >= ${instantFrom('u.since')} ORDER BY id + 0`,
    (found: Reply<'renames'>) => found,
  ),
};

/** Reads all that the rules found missing, in one round trip. The items' locks already guard it. */
export async function loadWanted(transaction: Transaction, hydrator: Hydrator): Promise<void> {
  const { reader, now } = hydrator.books;
  const groups = [...Map.groupBy(reader.wanted.values(), (it) => it.kind)];
  const queries = groups.map(([kind, list]): Query => {
    const { statement, columns } = READS[kind];
    const arrays = columns.map(([name, type]) => {
      const values = list.map(({ ask }) => (ask as Record<string, Scalar>)[name]!);
      return isNumbered(type)
        ? encode(
            'integer',
            values.map((value) => NUMBERED[type](value as string, hydrator)),
          )
        : encode(type, values);
    });
    return [statement, [String(now), ...arrays]];
  });
  const results = await transaction.send<never[]>(...queries);
  for (const [index, [kind, list]] of groups.entries()) {
    for (const [at, found] of results[index]!.rows.entries())
      reply(hydrator, kind, list[at]!.ask as Ask<ReadKind>, found);
  }
}

function reply<K extends ReadKind>(hydrator: Hydrator, kind: K, ask: Ask<K>, found: never[]): void {
  hydrator.books.reader.reply(kind, ask, READS[kind].reply(found, ask, hydrator));
}
