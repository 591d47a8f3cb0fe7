import type { Item } from '../../../inventory/records.js';
import { writeCounted } from '../../../platform/counted-list.js';
import type { ItemField } from '../reading/column-names.js';

/** An item as the cells that an import reads. */
export const itemCells = (
  item: Partial<Omit<Item, 'lease'>>,
): Record<ItemField, string | number | null | undefined> => ({
  sku: item.sku,
  name: item.name,
  status: item.status,
  tracking: item.tracking,
  gtin: item.gtin,
  barcodes: item.barcodes?.[0] && writeCounted(item.barcodes.map((it) => [it.gtin, it.quantity])),
  min_shelf_life_days: item.minShelfLifeDays,
  safety_stock: item.safetyStock,
  low_stock_threshold: item.lowStockThreshold,
  backorder_limit: item.backorderLimit,
  max_per_reservation: item.maxPerReservation,
  max_per_customer: item.maxPerCustomer?.quantity,
  max_per_customer_days: item.maxPerCustomer?.days,
  components: item.components && writeCounted(item.components.map((it) => [it.sku, it.quantity])),
});
