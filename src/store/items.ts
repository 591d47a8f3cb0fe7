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

/** A GTIN is the same with or without the zeros that bring it to 12, 13 or 14 digits. */
const GTIN_PADDING = /^(?=\d{12,14}$)0{1,6}/;

/** The share of the catalogue from which a search is too common for the index. */
const COMMON = 0.02;

/** About what an item takes in a list. */
const BYTES = `600 + octet_length(i.search) + 200 * coalesce(jsonb_array_length(i.components), 0)`;

/**
 * The first SKUs of the items that hold every word. A common word soon fills the page
 * from items read in order; a rare one needs the index, which finds all matches before it can sort
 * them. A sample decides, since the planner takes a word's trigrams to be independent.
 */
export async function findSkus(
  database: EntityManager,
  { attention, status, after, count, ...search }: ItemSearch,
): Promise<{ sku: string; bytes: number }[]> {
  const words = search.words.map((word) => word.replace(GTIN_PADDING, ''));
  const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const long = words.filter((word) => [...word].length >= 3);
  const indexed = long.length === 0 || (await isCommon(database, patterns)) ? [] : long;
  const trigrams = indexed.map((_, at) => `stockhold.trigrams($${at + 4})`).join(' || ');
  // With the trigrams, not in order of the key itself, whose index would be read from end to end.
  const rest = trigrams
    ? `AND stockhold.trigrams(i.search) @> (${trigrams}) ORDER BY i.sku || ''`
    : 'ORDER BY i.sku';
  const conditions = allOf(
    attention && ATTENTION[attention],
    status === undefined
      ? !attention && `i.status <> 'retired'`
      : status !== 'all' && `i.status = '${status}'`,
  );
  return database.query(
    `SELECT sku, ${BYTES} AS bytes FROM stockhold.items i
     WHERE i.sku > $1 AND i.search LIKE ALL ($2) AND ${conditions} ${rest} LIMIT $3`,
    [after, patterns, count, ...indexed],
  );
}

/** A catalogue too small to give a sample is quickly read whole. */
async function isCommon(database: EntityManager, patterns: string[]): Promise<boolean> {
  const [{ share }] = await database.query<[{ share: number | null }]>(
    `SELECT avg((search LIKE ALL ($1))::int) AS share FROM stockhold.items TABLESAMPLE SYSTEM (1) REPEATABLE (0)`,
    [patterns],
  );
  return share === null || share >= COMMON;
}

export type ItemLabel = Pick<Item, 'sku' | 'name' | 'tracking'>;

export const labelsBySku = (database: EntityManager, skus: string[]): Promise<ItemLabel[]> =>
  database.query('SELECT sku, name, tracking FROM stockhold.items WHERE sku = ANY ($1)', [skus]);
