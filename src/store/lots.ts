import type { EntityManager } from 'typeorm';
import type { LotView } from '../inventory/commands/edit-lot.js';
import { lookAlikeKey } from '../inventory/look-alike.js';
import { type LotStatus, MAIN_LOCATION } from '../inventory/records.js';
import { allOf, numbersOf, Parameters } from './lists.js';
import { isOverdue, SHORT_DATED_LOTS, today } from './predicates.js';

export interface LotFilters {
  sku?: string | undefined;
  lot?: string | undefined;
  batch?: string | undefined;
  status?: LotStatus | undefined;
  expiresBefore?: string | null | undefined;
  inStock?: boolean | undefined;
  shortDated?: boolean | undefined;
  /** Part of a code, however it is written. */
  q?: string | undefined;
  /** The date, SKU and code that the page starts after. */
  after: string[] | null;
  count: number;
}

const ITS_BALANCES = 'stockhold.balances b WHERE b.item_id = l.item_id AND b.lot_number = l.number';
// Found by deadline alone: any other index would read all of the lot's history.
const OVERDUE_UNITS = `(SELECT coalesce(sum(a.quantity) FILTER (WHERE a.lot_number = l.number), 0)
  FROM stockhold.allocations a WHERE a.item_id = l.item_id AND ${isOverdue()})`;

/** The earliest date among the places that have it, since there it is still good. */
const ITS_DAY = `coalesce(
  (SELECT min(${today()}) FROM stockhold.locations place, ${ITS_BALANCES} AND b.on_hand > 0 AND place.id = b.location_id),
  (SELECT ${today()} FROM stockhold.locations place WHERE code = '${MAIN_LOCATION}'))`;

export type ListedLot = LotView & { daysLeft: number | null };

/** Earliest expiry first. */
export async function findLots(database: EntityManager, filters: LotFilters): Promise<ListedLot[]> {
  const numbers = await numbersOf(database, filters);
  if (!numbers) return [];
  const { lot, batch, status, expiresBefore, inStock, shortDated, q, after, count } = filters;
  const parameters = new Parameters();
  const [date, sku, code] = after?.map((part, at) => parameters.add(part, at === 0 ? 'date' : 'text')) ?? [];
  const conditions = allOf(
    'NOT l.merged',
    date && `l.expires_on >= ${date} AND (l.expires_on, i.sku, l.code) > (${date}, ${sku!}, ${code!})`,
    numbers.item && `l.item_id = ${numbers.item}`,
    lot && `l.code = ${parameters.add(lot, 'text')}`,
    batch && `l.batch = ${parameters.add(batch, 'text')}`,
    q &&
      `(strpos(l.look_alike_key, ${parameters.add(lookAlikeKey(q), 'text')}) > 0 OR upper(l.batch) = upper(${parameters.add(q, 'text')} COLLATE "C"))`,
    shortDated && `(l.item_id, l.number) IN (${SHORT_DATED_LOTS})`,
    status && `l.status = ${parameters.add(status, 'text')}`,
    expiresBefore && `l.expires_on < ${parameters.add(expiresBefore, 'date')}`,
    inStock && `EXISTS (SELECT FROM ${ITS_BALANCES} AND b.lot_state IS NOT NULL)`,
  );
  const lots = await database.query<ListedLot[]>(
    `SELECT l.sku, l.code AS lot, l.batch, nullif(l.expires_on, 'infinity') AS "expiresOn", l.status, l.note,
       nullif(l.expires_on, 'infinity') - ${ITS_DAY} AS "daysLeft",
       coalesce(on_hand, 0) AS "onHand", coalesce(held, 0) - ${OVERDUE_UNITS} AS held, coalesce(committed, 0) AS committed
     FROM (SELECT l.*, i.sku FROM stockhold.lots l JOIN stockhold.items i ON i.id = l.item_id
           WHERE ${conditions} ORDER BY l.expires_on, i.sku, l.code LIMIT ${count}) l,
       LATERAL (SELECT sum(on_hand) AS on_hand, sum(held) AS held, sum(committed) AS committed FROM ${ITS_BALANCES}) totals
     ORDER BY l.expires_on, l.sku, l.code`,
    parameters.values,
  );
  for (const it of lots) it.batch ??= undefined;
  return lots;
}
