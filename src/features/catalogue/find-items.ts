import type { Database } from '../../platform/database/database.js';
import { ItemEntity } from '../../store/entities.js';
import { normalised } from '../../platform/validation/validator.js';
import type { ItemsQuery } from './items.dto.js';

const ATTENTION = {
  low: `i.level = 'low'`,
  out: `i.level = 'out'`,
  short: 'i.shortfall + i.backordered > 0',
};

/** The share of the catalogue from which a search is too common for the index. */
const COMMON = 0.02;

/**
 * The first `count` items after a SKU that hold every word of `q`. A common word soon fills the page
 * from items read in order; a rare one needs the index, which finds all matches before it can sort
 * them. A sample decides, since the planner takes a word's trigrams to be independent.
 */
export async function findItems(
  database: Database,
  { q = '', attention }: ItemsQuery,
  after: string,
  count: number,
): Promise<ItemEntity[]> {
  const words = normalised(q).toLowerCase().split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const select = database
    .createQueryBuilder(ItemEntity, 'i')
    .where('i.sku > :after AND i.search LIKE ALL (:patterns)', { after, patterns })
    .andWhere(attention ? ATTENTION[attention] : 'true')
    .limit(count);

  const indexed = words.filter((word) => [...word].length >= 3);
  if (indexed.length === 0 || (await isCommon(database, patterns))) return select.orderBy('i.sku').getMany();
  const trigrams = indexed.map((_, at) => `stockhold.trigrams(:word${at})`).join(' || ');
  return select
    .andWhere(`stockhold.trigrams(i.search) @> (${trigrams})`)
    .setParameters(Object.fromEntries(indexed.map((word, at) => [`word${at}`, word])))
    .orderBy(`i.sku || ''`) // Not the key itself, whose index would be read from end to end.
    .getMany();
}

/** A catalogue too small to give a sample is quickly read whole. */
async function isCommon(database: Database, patterns: string[]): Promise<boolean> {
  const [{ share }] = await database.query<[{ share: number | null }]>(
    `SELECT avg((search LIKE ALL ($1))::int) AS share FROM stockhold.items TABLESAMPLE SYSTEM (1) REPEATABLE (0)`,
    [patterns],
  );
  return share === null || share >= COMMON;
}
