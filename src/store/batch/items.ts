import { type Item, NEW_ITEM } from '../../inventory/records.js';
import { type Fields, IGNORE, statement } from '../../platform/database/statement.js';
import { describe, ItemEntity } from '../entities.js';
import { skuOf } from '../predicates.js';
import { RESERVATIONS_FIT } from './sizes.js';

// $1: the SKUs named. $2: the reservations named.
const RESERVED = `SELECT r.id::text AS name, ${skuOf('item')} AS sku
  FROM stockhold.reservations r, unnest(r.item_ids) item WHERE r.id = ANY ($2::uuid[]) AND ${RESERVATIONS_FIT}`;

const componentsOf = (skus: string) => `SELECT kit.sku AS name, ${skuOf('(part ->> 0)::int')} AS sku
  FROM stockhold.items kit, jsonb_array_elements(kit.components) part
  WHERE kit.sku = ANY (${skus}) AND kit.components IS NOT NULL
    AND EXISTS (SELECT FROM stockhold.items WHERE components IS NOT NULL)`;

/** The items named, those of the reservations named, and the components of any kit among them. */
const NEEDED = `sku = ANY ((
  SELECT skus || ARRAY(SELECT sku FROM (${componentsOf('skus')}) parts)
  FROM (SELECT $1::text[] || ARRAY(SELECT DISTINCT sku FROM (${RESERVED}) reserved) AS skus OFFSET 0) named)::text[])`;

/** A column's usual value travels as null, which costs neither end anything. */
const USUAL: Record<string, unknown> = { ...NEW_ITEM, level: 'ok' };

const COLUMNS = describe(ItemEntity)
  .columns.filter((column) => column.select !== false)
  .map(({ property, name, type }) => {
    const usual = (USUAL[property] ?? null) as string | number | boolean | null;
    const value = usual === null ? name : `nullif(${name}, '${String(usual)}')`;
    return {
      property,
      isText: type === 'text',
      sql: `${type === 'boolean' ? `${value}::text` : value} AS ${name}`,
    };
  });

/** Its `components` still hold ids. */
function itemOf(fields: Fields): Item {
  const item: Record<string, unknown> = { ...USUAL };
  item.row = fields[COLUMNS.length];
  for (const [index, { property, isText }] of COLUMNS.entries()) {
    const field = fields[index]!;
    if ((field as string | null) !== null) item[property] = isText ? field : JSON.parse(field);
  }
  return item as unknown as Item;
}

/** For the transaction's later statements: the ids of the items that it has read. */
export const ITEM_IDS = `current_setting('stockhold.items')::integer[]`;

const items = (locking: string) =>
  statement(
    `WITH found AS MATERIALIZED (
       SELECT ${COLUMNS.map((column) => column.sql).join(', ')}, ctid AS address FROM stockhold.items WHERE ${NEEDED} ${locking})
     SELECT * FROM found WHERE (SELECT set_config('stockhold.items', ARRAY(SELECT id FROM found)::text, true)) IS NOT NULL`,
    itemOf,
  );

export const READ_ITEMS = items('');

/** The only locks that a batch asks for, in one order everywhere, so that batches cannot deadlock on them. */
export const LOCK_ITEMS = items('ORDER BY id FOR NO KEY UPDATE');

export const FIND_LOCKED = statement(
  `SELECT sku FROM stockhold.items WHERE ${NEEDED}
   EXCEPT SELECT sku FROM (SELECT sku FROM stockhold.items WHERE ${NEEDED} FOR NO KEY UPDATE SKIP LOCKED) free`,
  ([sku]) => sku,
);

/** Which of the kits and reservations named need one of the items in $3. */
export const FIND_DEPENDENTS = statement(
  `WITH reserved AS (${RESERVED})
   SELECT name, sku FROM (
     ${componentsOf('$1::text[]')} UNION ALL TABLE reserved
     UNION ALL SELECT reserved.name, parts.sku FROM reserved, LATERAL (${componentsOf('ARRAY[reserved.sku]')}) parts) needs
   WHERE sku = ANY ($3::text[])`,
  (pair) => pair,
);

/** Takes a place in the lock's queue, which skipping never does. */
export const AWAIT_ITEM = statement(`SELECT FROM stockhold.items WHERE sku = $1 FOR NO KEY UPDATE`, IGNORE);
