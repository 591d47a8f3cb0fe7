import { api } from '../api/api';
import { useCan } from '../api/session';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { Dialog } from '../work/dialog';
import { Choice, Filters, Search, useFilter, Views } from '../ui/filters';
import { optionsOf } from '../ui/format';
import { Card, Page } from '../ui/page';
import { NO_MATCH, Rows } from '../ui/rows';
import { ITEM_COLUMNS } from './item-columns';
import { ItemForm } from './item-form';

const VIEWS = [
  { value: 'low', label: 'Low' },
  { value: 'out', label: 'Sold out' },
  { value: 'short', label: 'Owing' },
  { value: 'quarantine', label: 'In quarantine' },
] as const;

const STATUSES = ['active', 'paused', 'retired'] as const;

export default function ItemsPage() {
  const [q] = useFilter('q');
  const [attention, setAttention] = useFilter(
    'attention',
    VIEWS.map(({ value }) => value),
  );
  const [status, setStatus] = useFilter('status', STATUSES);
  // A search finds retired items too.
  const list = useList('items', api.listItems, {
    q,
    attention,
    status: status ?? (q ? 'all' : undefined),
  } as const);
  return (
    <Page
      title="Items"
      actions={
        <>
          <Download name="stock.csv" read={() => api.exportStock()}>
            Export stock
          </Download>
          <Download name="items.csv" read={() => api.exportItems()}>
            Export settings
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
          <Choice
            label="Status"
            none="Any status"
            value={status}
            onChange={setStatus}
            options={optionsOf(STATUSES)}
          />
        </Filters>
        <Rows
          {...list}
          keyOf={(item) => item.sku}
          empty={(q ?? attention ?? status) ? NO_MATCH : ['No items yet', 'Add one, or import a stock file.']}
          columns={ITEM_COLUMNS}
        />
      </Card>
    </Page>
  );
}
