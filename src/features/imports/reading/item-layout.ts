import { headingKey, ITEM_FIELDS, type ItemField, meaningsOf } from './column-names.js';
import {
  type Candidate,
  choose,
  emptyLayout,
  type Layout,
  MAPPED,
  refuseUnusedMapping,
  withoutRowNumbers,
} from './layout.js';
import { type ColumnMapping, mappingKey } from './mappings.js';
import type { TableRow } from './table.js';

/** The headings that need no mapping, beside each field's own name. A SKU and a name have those of a stock file. */
const HEADINGS: Partial<Record<ItemField, string>> = {
  status: 'item status, product status',
  tracking: 'tracked by, tracking type',
  gtin: 'barcode, variant barcode, ean, ean13, upc, gtin13, gtin14, gtin upc ean or isbn',
  barcodes: 'further barcodes, other barcodes, additional barcodes',
  min_shelf_life_days: 'minimum shelf life days',
  low_stock_threshold: 'low stock amount, reorder point, reorder level',
  max_per_reservation: 'max per order, maximum per order',
  max_per_customer: 'max per customer quantity, maximum per customer',
  components: 'kit components',
};

const FIELD_OF = new Map(
  ITEM_FIELDS.flatMap((field) =>
    [field, ...(HEADINGS[field]?.split(',') ?? [])].map((it) => [headingKey(it), field] as const),
  ),
);

/** `below` is the first rows under the headings. */
export function itemLayoutOf(
  header: TableRow,
  below: TableRow[],
  width: number,
  mapping: ColumnMapping,
): Layout {
  const layout = emptyLayout(header, width, mapping);
  const candidates = layout.columns
    .flatMap((column): Candidate[] => {
      const place = { column, location: null };
      const mapped = mapping.get(mappingKey(column.heading));
      if (mapped) return mapped.field ? [{ ...place, field: mapped.field, rank: MAPPED }] : [];
      const field = FIELD_OF.get(headingKey(column.heading));
      if (field) return [{ ...place, field, rank: 0 }];
      const meanings = meaningsOf(column.heading);
      column.kind = meanings[0]?.kind;
      return meanings.flatMap((it) => (it.field === 'sku' || it.field === 'name' ? { ...place, ...it } : []));
    })
    .sort((a, b) => a.rank - b.rank);
  for (const field of ITEM_FIELDS) {
    const rivals = candidates.filter((it) => it.field === field && it.column.field === null);
    layout.single[field] = choose(layout, withoutRowNumbers(layout, rivals, below));
  }
  refuseUnusedMapping(layout, mapping);
  return layout;
}
