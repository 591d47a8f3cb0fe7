import { api } from '../api/api';
import { useSku } from '../api/lookups';
import { useCan } from '../api/session';
import { useList } from '../api/use-list';
import { Filters, LocationFilter, Search, useFilter, Views } from '../ui/filters';
import { optionsOf, sum } from '../ui/format';
import { titleOf, To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { NO_EXACT_MATCH, Rows } from '../ui/rows';
import { Dialog } from '../work/dialog';
import type { Incoming } from './due';
import { NewIncomingForm } from './forms';
import { IncomingStatus, Route } from './summary';

const STATUSES: Incoming['status'][] = ['open', 'received', 'cancelled'];

export default function IncomingPage() {
  const [status, setStatus] = useFilter('status', STATUSES);
  const filters = {
    status,
    reference: useFilter('reference')[0],
    sku: useSku(useFilter('sku')[0]),
    location: useFilter('location')[0],
  };
  const list = useList('incoming', api.listIncoming, filters);
  return (
    <Page
      title="Incoming"
      actions={
        useCan().warehouse && (
          <>
            <Dialog label="Send a transfer" variant="default" wide>
              <NewIncomingForm transfer />
            </Dialog>
            <Dialog label="Expect a delivery" wide>
              <NewIncomingForm />
            </Dialog>
          </>
        )
      }
    >
      <Card>
        <Filters>
          <Views label="Status" value={status} onChange={setStatus} options={optionsOf(STATUSES)} />
          <Search name="reference" label="Whole reference" main />
          <Search name="sku" label="SKU or barcode" />
          <LocationFilter />
        </Filters>
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={
            Object.values(filters).some(Boolean)
              ? NO_EXACT_MATCH
              : [
                  'Nothing is expected',
                  "Record a supplier's delivery, or a transfer that takes time to arrive.",
                ]
          }
          columns={[
            {
              label: 'Reference',
              cell: ({ id, reference }) => (
                <To to={`/incoming/${id}`} row>
                  {titleOf(id, reference)}
                </To>
              ),
            },
            { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <IncomingStatus of={row} /> },
            { label: 'Route', phone: 'wide', cell: (row) => <Route of={row} /> },
            { label: 'Expected', kind: 'short', cell: (row) => row.expectedOn },
            { label: 'Units', count: ({ lines }) => sum(lines, (line) => line.quantity) },
            { label: 'Received', count: ({ lines }) => sum(lines, (line) => line.received) },
          ]}
        />
      </Card>
    </Page>
  );
}
