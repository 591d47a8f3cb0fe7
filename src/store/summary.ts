// The past is worked out backwards, from today's balances less what has moved since, so that its cost follows
// how long ago it is and not how long the ledger is.

import type { EntityManager } from 'typeorm';
import { REASONS } from '../inventory/records.js';
import { joinInBulk, type Table, userText } from './csv.js';
import { isWithin, type Period, since } from './ledger-spans.js';
import { allOf, type Named, numbersOf, readPage } from './lists.js';

export const CHANGES = [...new Set(['received', 'shipped', 'returned', 'transferred', ...REASONS] as const)];
export type Change = (typeof CHANGES)[number];

export interface SummaryFilters extends Period, Omit<Named, 'client'> {}
export type SummaryRow = { sku: string; opening: number; closing: number } & Record<Change, number>;

/** A shipment that was undone counts against `shipped`. A merge of lots adds up to nothing. */
const CHANGE = `CASE WHEN m.kind IN ('fulfilled', 'unfulfilled') THEN 'shipped'
  WHEN m.kind = 'returned' THEN 'returned' WHEN m.kind = 'transferred' THEN 'transferred'
  ELSE coalesce((SELECT reason FROM stockhold.causes WHERE id = m.cause_id), 'correction') END`;

/** Sums of a double are exact in this range, and several times quicker than those of a bigint. */
const units = (where: string): string => `coalesce(sum(units) FILTER (WHERE ${where}), 0)::bigint`;

/** Gives a query of the figures of all items, or of the one whose id is `item`. */
async function figuresOf(database: EntityManager, filters: SummaryFilters) {
  const numbers = await numbersOf(database, filters);
  const recent = await since(database, filters.from ?? 0);
  return (item?: string): string => {
    const chosen = (row: string) =>
      allOf(
        !numbers && 'false',
        item && `${row}.item_id = ${item} AND ${row}.item_id > 0`,
        numbers?.item && `${row}.item_id = ${numbers.item}`,
        numbers?.location && `${row}.location_id = ${numbers.location}`,
      );
    const during = isWithin({ to: filters.to });
    // An item with nothing to show is left out, or making one would change a month that is closed.
    return `SELECT item_id, ${units('NOT during')} - ${units('during')} AS opening, ${units('NOT during')} AS closing,
        ${CHANGES.map((change) => `${units(`during AND change = '${change}'`)} AS ${change}`).join()}
      FROM (SELECT item_id, false AS during, NULL AS change, on_hand::float8 AS units FROM stockhold.balances b WHERE ${chosen('b')}
            UNION ALL SELECT item_id, ${during}, CASE WHEN ${during} THEN ${CHANGE} END, CASE WHEN ${during} THEN on_hand ELSE -on_hand END
            FROM stockhold.movements m WHERE on_hand IS NOT NULL AND ${chosen('m')} AND ${recent}) entries
      GROUP BY item_id HAVING bool_or(during) OR ${units('NOT during')} <> 0`;
  };
}

/** The first `count` items after a SKU that had stock in the period. */
export async function findSummary(
  database: EntityManager,
  filters: SummaryFilters,
  after: string,
  count: number,
): Promise<SummaryRow[]> {
  const figures = await figuresOf(database, filters);
  return readPage(
    database,
    `SELECT i.sku, opening, ${CHANGES.join()}, closing FROM stockhold.items i, LATERAL (${figures('i.id')}) figures
     WHERE i.sku > $1 AND ($2::text IS NULL OR i.sku = $2) ORDER BY i.sku LIMIT ${count}`,
    [after, filters.sku],
  );
}

export async function summaryTable(database: EntityManager, filters: SummaryFilters): Promise<Table> {
  const figures = await figuresOf(database, filters);
  if (filters.sku === undefined) await joinInBulk(database);
  const plain = ['opening', ...CHANGES, 'closing'].map((name) => [name, name] as const);
  return {
    columns: { sku: userText('sku'), ...Object.fromEntries(plain) },
    text: `SELECT i.sku, figures.* FROM (${figures()}) figures JOIN stockhold.items i ON i.id = item_id ORDER BY i.sku`,
    values: [],
  };
}
