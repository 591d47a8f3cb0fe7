import { type Ask, idsIn, type ReadKind, type Reply } from '../../inventory/reader.js';
import { WHOLE_SHELF } from '../../inventory/stock.js';
import type { Query } from '../../platform/database/statement.js';
import type { Transaction } from '../../platform/database/transaction.js';
import { IS_PHYSICAL, IS_WAITING, isLive, isSellable, PAID, skuOf, unusableLots } from '../predicates.js';
import { encode, type Scalar } from './arrays.js';
import { CLAIM_READS } from './claim-reads.js';
import type { Hydrator } from './hydrator.js';
import * as incoming from './incoming-rows.js';
import { bought, SHIPMENTS } from './order-reads.sql.js';
import { isNumbered, NOW, NUMBERED, type Read, read } from './read.js';
import {
  type BalanceRow,
  dateFrom,
  dayOf,
  instantFrom,
  LOT,
  LOT_BALANCE,
  type LotRow,
  UNTRACKED_BALANCES,
} from './rows.js';
import { SERIAL_BATCH_READS } from './serial-batches.js';
import { liveOwnerOf } from './snapshot.js';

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
    { sku: 'item', locations: 'text', days: 'integer', limit: 'bigint' },
    `SELECT json_build_array(place.id, ARRAY(
       SELECT ${LOT_BALANCE} FROM stockhold.balances b
       WHERE b.item_id = u.item AND b.location_id = place.id AND b.lot_state IN ('free', 'mixed') AND ${isSellable('u.days', NOW)}
       ORDER BY b.expires_on, b.lot_number LIMIT u.limit))
     FROM stockhold.locations place WHERE place.id = ANY (u.locations::smallint[])`,
    (found: [number, BalanceRow[]][], { sku, days, limit }, hydrator) => {
      const stock = hydrator.books.stock(sku);
      const { shelves, shelfDays } = stock;
      if (days > (shelfDays ?? days)) return true;
      if (days !== shelfDays) shelves!.clear();
      stock.shelfDays = days;
      for (const [id, rows] of found) {
        const location = hydrator.directory.locationsById.get(id)!;
        const last = loadBalances(rows, hydrator)[limit - 1]?.lot;
        const edge = last ? { expiresOn: last.expiresOn, number: last.number } : null;
        if (limit > (shelves!.get(location)?.limit ?? 0)) shelves!.set(location, { limit, edge });
      }
      return true;
    },
  ),

  untracked: read<'untracked'>(
    { sku: 'item', locations: 'text' },
    `SELECT ${UNTRACKED_BALANCES} FROM stockhold.balances b
     WHERE b.item_id = u.item AND b.lot_number = 0 AND b.location_id = ANY (u.locations::smallint[])`,
    ([found]: (string | null)[], { sku, locations }, hydrator) => {
      loadBalances(JSON.parse(found ?? '[]') as BalanceRow[], hydrator);
      const { shelves } = hydrator.books.stock(sku);
      for (const id of idsIn(locations)) shelves!.set(hydrator.directory.locationsById.get(id)!, WHOLE_SHELF);
      return true;
    },
  ),

  unusable: read<'unusable'>(
    { sku: 'item', limit: 'bigint' },
    `SELECT ${LOT_BALANCE} FROM ${unusableLots('u.item', NOW)} LIMIT u.limit`,
    (found: BalanceRow[], { limit }, hydrator) => ({ more: loadBalances(found, hydrator).length === limit }),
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
    `SELECT json_build_array(location_id, withdrawn, ${dayOf('expires_on')}, on_hand, held, committed)
     FROM stockhold.lot_totals WHERE item_id + 0 = u.item AND stocked`,
    (found: [number, boolean, number | null, number, number, number][], _ask, { directory }) =>
      found.map(([location, withdrawn, expiresOn, onHand, held, committed]) => ({
        location: directory.locationsById.get(location)!,
        // Which way a lot was withdrawn changes no total.
        lot: { status: withdrawn ? 'quarantined' : 'active', expiresOn },
        onHand,
        held,
        committed,
      })),
  ),

  ...CLAIM_READS,
  ...SERIAL_BATCH_READS,

  missingAround: read<'missingAround'>(
    { sku: 'item', ids: 'text' },
    `SELECT json_build_object('paid', paid, 'gap', gap, 'units', sum(units)) FROM (
       SELECT a.open_until = ${PAID} AS paid, width_bucket(a.reservation_id, ids) AS gap,
              coalesce(a.shortfall, 0) + coalesce(a.backordered, 0) AS units, ids, a.reservation_id
       FROM (SELECT u.ids::uuid[] AS ids OFFSET 0) named, stockhold.allocations a
       WHERE a.item_id + 0 = u.item AND ${IS_WAITING} AND (${isLive(NOW)}) IS TRUE) waiting
     WHERE reservation_id IS DISTINCT FROM ids[gap] GROUP BY paid, gap`,
    (found: Reply<'missingAround'>) => found,
  ),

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
