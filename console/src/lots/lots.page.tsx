import { api } from '../api/api';
import { useSku } from '../api/lookups';
import { useCan } from '../api/session';
import { useList } from '../api/use-list';
import { Filters, Search, useFilter, Views } from '../ui/filters';
import { Card, Page } from '../ui/page';
import { NO_EXACT_MATCH, Rows } from '../ui/rows';
import { Dialog } from '../work/dialog';
import { BatchForm } from './batch-form';
import { LOT_COLUMNS } from './lot-columns';
import { NewLotForm } from './naming-forms';

const VIEWS = [
  { value: 'short_dated', label: 'Short-dated' },
  { value: 'quarantined', label: 'Quarantined' },
  { value: 'recalled', label: 'Recalled' },
] as const;

export default function LotsPage() {
  const [view, setView] = useFilter(
    'view',
    VIEWS.map(({ value }) => value),
  );
  const [[lot], sku] = [useFilter('lot'), useSku(useFilter('sku')[0])];
  // A search finds lots that have sold out too: a recall is most often of one.
  const chosen =
    view === 'short_dated'
      ? { shortDated: true }
      : { status: view, inStock: !(view ?? lot ?? sku) || undefined };
  const list = useList('lots', api.listLots, { q: lot, sku, ...chosen });
  return (
    <Page
      title="Lots"
      about="Earliest expiry first. Search to find a lot that has sold out."
      actions={
        useCan().warehouse && (
          <>
            <Dialog label="Withdraw a batch" variant="default" wide>
              <BatchForm />
            </Dialog>
            <Dialog label="New lot" variant="default">
              <NewLotForm />
            </Dialog>
          </>
        )
      }
    >
      <Card>
        <Filters>
          <Views label="View" none="Current" value={view} onChange={setView} options={VIEWS} />
          <Search name="lot" label="Lot or serial" main />
          <Search name="sku" label="SKU or barcode" />
        </Filters>
        <Rows
          {...list}
          keyOf={(row) => JSON.stringify([row.sku, row.lot])}
          empty={
            (view ?? lot ?? sku)
              ? NO_EXACT_MATCH
              : [
                  'No lots in stock',
                  'A lot begins when you receive an item that is tracked by lot or serial number.',
                ]
          }
          columns={LOT_COLUMNS}
        />
      </Card>
    </Page>
  );
}
