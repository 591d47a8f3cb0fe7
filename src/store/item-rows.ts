import { type Table, userText } from './csv.js';
import { skuOf } from './predicates.js';

/** As `writeCounted` writes it, from rows of a `code` and a `quantity` in the order `at`. */
const counted = (rows: string): string => `(
  SELECT string_agg(concat(CASE WHEN code ~ '[;"]' THEN to_json(code)::text ELSE code END, ' x ', quantity), '; ' ORDER BY at)
  FROM (${rows}) entries (code, quantity, at))`;

const entriesOf = (list: string) => `jsonb_array_elements(${list}) WITH ORDINALITY listed (it, at)`;

/** Every item's settings, under the headings that an import reads. */
export const ITEMS_TABLE: Table = {
  columns: {
    sku: userText('sku'),
    name: userText('name'),
    status: 'status',
    tracking: 'tracking',
    gtin: 'gtin',
    barcodes: userText('further'),
    min_shelf_life_days: 'min_shelf_life_days',
    safety_stock: 'safety_stock',
    low_stock_threshold: 'low_stock_threshold',
    backorder_limit: 'backorder_limit',
    max_per_reservation: 'max_per_reservation',
    max_per_customer: `max_per_customer ->> 'quantity'`,
    max_per_customer_days: `max_per_customer ->> 'days'`,
    components: userText('parts'),
  },
  text: `
    SELECT *,
      CASE WHEN barcodes IS NOT NULL THEN ${counted(`SELECT it ->> 'gtin', it ->> 'quantity', at FROM ${entriesOf('barcodes')}`)} END AS further,
      CASE WHEN components IS NOT NULL THEN ${counted(`SELECT ${skuOf('(it ->> 0)::int')}, it ->> 1, at FROM ${entriesOf('components')}`)} END AS parts
    FROM stockhold.items ORDER BY sku`,
  values: [],
};
