import { api } from '../api/api';
import { useCan } from '../api/session';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { Dialog } from '../work/dialog';
import { Filters, Search, useFilter, Views } from '../ui/filters';
import { ItemLink } from '../ui/links';
import { Card, Page } from '../ui/page';
import { NO_MATCH, Rows } from '../ui/rows';
import { ItemForm } from './item-form';
import { ItemStatus } from './item-status';

const VIEWS = [
  { value: 'low', label: 'Low' },
  { value: 'out', label: 'Sold out' },
  { value: 'short', label: 'Owing' },
  { value: 'quarantine', label: 'In quarantine' },
] as const;

export default function ItemsPage() {
  const [q] = useFilter('q');
  const [attention, setAttention] = useFilter(
    'attention',
    VIEWS.map(({ value }) => value),
  );
  const list = useList('items', api.listItems, { q, attention });
  return (
    <Page
      title="Items"
      actions={
        <>
          <Download name="stock.csv" read={() => api.exportStock()}>
            Export
          </Download>
          {useCan().admin && (
            <Dialog label="New item">
              <ItemForm />
            </Dialog>
          )}
        </>
      }
    >
      <Card>
        <Filters>
          <Views label="Stock level" value={attention} onChange={setAttention} options={VIEWS} />
          <Search name="q" label="Search by name, SKU or GTIN" main />
        </Filters>
        <Rows
          {...list}
          keyOf={(item) => item.sku}
          empty={(q ?? attention) ? NO_MATCH : ['No items yet', 'Add one, or import a stock file.']}
          columns={[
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
          ]}
        />
      </Card>
    </Page>
  );
}
