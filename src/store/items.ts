import type { EntityManager } from 'typeorm';
import type { Item, ItemStatus } from '../inventory/records.js';
import { allOf } from './lists.js';
import { ATTENTION } from './predicates.js';

export interface ItemSearch {
  /** In lower case. */
  words: string[];
  attention?: keyof typeof ATTENTION | undefined;
  /** Without it or `attention`, any but retired. */
  status?: ItemStatus | 'all' | undefined;
  after: string;
  count: number;
}

interface Found {
  sku: string;
  bytes: number;
}

/** A GTIN is the same with or without the zeros that bring it to 12, 13 or 14 digits. */
const GTIN_PADDING = /^(?=\d{12,14}$)0{1,6}/;

/** How many items are read in order before the index is asked. Around here the two ways cost the same. */
const stretchFor = (count: number): number => Math.ceil(1_000 * Math.sqrt(count));

/** About what an item takes in a list. */
const BYTES = `600 + octet_length(i.search) + 200 * coalesce(jsonb_array_length(i.components), 0)`;

/** The index's query for the items that may hold every word. Single letters narrow it too little to repay their reading. */
function trigramsOf(words: string[]): string {
  const spelt = words.map((word) => [...word]);
  const enough = Math.min(3, Math.max(...spelt.map((letters) => letters.length)));
  const pieces = spelt.flatMap((letters) =>
    letters.slice(enough - 1).map((_, at) => letters.slice(at, at + enough).join('')),
  );
  const quoted = (piece: string) => `'${piece.replace(/['\\]/g, '$&$&')}'${enough < 3 ? ':*' : ''}`;
  return [...new Set(pieces)].map(quoted).join(' & ');
}

/**
 * The first SKUs of the items that hold every word. A common word soon fills the page from items read in
 * order. If a stretch of them does not, the index finds all further matches, and they are sorted.
 */
export async function findSkus(
  database: EntityManager,
  { attention, status, after, count, ...search }: ItemSearch,
): Promise<Found[]> {
  const words = search.words.map((word) => word.replace(GTIN_PADDING, ''));
  const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const conditions = allOf(
    attention && ATTENTION[attention],
    status === undefined
      ? !attention && `i.status <> 'retired'`
      : status !== 'all' && `i.status = '${status}'`,
  );
  const stretch = words.length > 0 ? stretchFor(count) : count;
  const near = await database.query<(Found & { matches: boolean; isLast: boolean })[]>(
    `SELECT sku, ${BYTES} AS bytes, search LIKE ALL ($2) AS matches, place = ${stretch} AS "isLast" FROM (
       SELECT sku, search, components, row_number() OVER (ORDER BY sku ROWS CURRENT ROW) AS place
       FROM stockhold.items i WHERE sku > $1 AND ${conditions} ORDER BY sku LIMIT ${stretch}) i
     WHERE search LIKE ALL ($2) OR place = ${stretch} LIMIT $3`,
    [after, patterns, count],
  );
  const found = near.filter((item) => item.matches);
  const last = near.at(-1);
  if (found.length === count || !last?.isLast) return found;

  // Not by the key itself, whose index would be read from end to end.
  const far = await database.query<Found[]>(
    `SELECT sku, ${BYTES} AS bytes FROM stockhold.items i
     WHERE sku || '' > $1 AND search LIKE ALL ($2) AND stockhold.trigrams(search) @@ $4::tsquery AND ${conditions}
     ORDER BY sku || '' LIMIT $3`,
    [last.sku, patterns, count - found.length, trigramsOf(words)],
  );
  return [...found, ...far];
}

export type ItemLabel = Pick<Item, 'sku' | 'name' | 'tracking'>;

export const labelsBySku = (database: EntityManager, skus: string[]): Promise<ItemLabel[]> =>
  database.query('SELECT sku, name, tracking FROM stockhold.items WHERE sku = ANY ($1)', [skus]);
