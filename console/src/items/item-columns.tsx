import type { Schemas } from '../api/api';
import { ItemLink } from '../ui/links';
import type { Column } from '../ui/rows';
import { ItemStatus } from './item-status';

export const ITEM_COLUMNS: Column<Schemas['ListedItem']>[] = [
  {
    label: 'Item',
    cell: (item) => <ItemLink sku={item.sku} name={item.name} kit={item.components !== null} row />,
  },
  { label: 'Status', kind: 'short', cell: (item) => <ItemStatus item={item} stock={item.stock} /> },
  { label: 'On hand', count: (item) => item.stock.onHand },
  { label: 'Held', count: (item) => item.stock.held, phone: 'hidden' },
  { label: 'Committed', count: (item) => item.stock.committed, phone: 'hidden' },
  { label: 'Unsellable', count: (item) => item.stock.unsellable, phone: 'hidden' },
  { label: 'Available', count: (item) => item.stock.available },
];
