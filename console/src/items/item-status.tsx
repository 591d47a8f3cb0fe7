import type { Schemas } from '../api/api';
import { Status } from '../ui/status';

export function ItemStatus({ item, stock }: { item: Schemas['Item']; stock: Schemas['StockTotals'] }) {
  if (stock.shortfall > 0) return <Status of="short" />;
  if (item.status !== 'active') return <Status of={item.status} />;
  if (stock.backordered > 0) return <Status of="backordered" />;
  if (stock.available === 0) return <Status of="sold_out" />;
  return <Status of={stock.available <= (item.lowStockThreshold ?? 0) ? 'low' : 'in_stock'} />;
}
