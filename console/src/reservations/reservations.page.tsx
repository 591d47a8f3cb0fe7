import { api, type Reservation } from '../api/api';
import { useSku } from '../api/lookups';
import { useList } from '../api/use-list';
import { Filters, LocationFilter, Search, useFilter, Views } from '../ui/filters';
import { instant, optionsOf } from '../ui/format';
import { ReservationLink } from '../ui/links';
import { Card, Page } from '../ui/page';
import { NO_EXACT_MATCH, Rows } from '../ui/rows';
import { Countdown } from '../ui/status';
import { contentsOf, ReservationStatus } from './summary';

const STATUSES: Reservation['status'][] = ['held', 'confirmed', 'fulfilled', 'released', 'expired'];

export default function ReservationsPage() {
  const [status, setStatus] = useFilter('status', STATUSES);
  const filters = {
    status,
    reference: useFilter('reference')[0],
    sku: useSku(useFilter('sku')[0]),
    location: useFilter('location')[0],
  };
  const list = useList('reservations', api.listReservations, filters);
  return (
    <Page title="Reservations">
      <Card>
        <Filters>
          <Views label="Status" value={status} onChange={setStatus} options={optionsOf(STATUSES)} />
          <Search name="reference" label="Reference" main />
          <Search name="sku" label="SKU" />
          <LocationFilter />
        </Filters>
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={
            Object.values(filters).some(Boolean)
              ? NO_EXACT_MATCH
              : ['No reservations yet', 'They appear here as your checkout makes them.']
          }
          columns={[
            {
              label: 'Reference',
              cell: ({ id, reference }) => <ReservationLink id={id} reference={reference} row />,
            },
            { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <ReservationStatus of={row} /> },
            {
              label: 'Time left',
              kind: 'short',
              cell: (row) => row.status === 'held' && <Countdown to={row.expiresAt!} />,
            },
            { label: 'Items', phone: 'wide', cell: (row) => contentsOf(row) },
            { label: 'Created', kind: 'short', phone: 'hidden', cell: (row) => instant(row.createdAt) },
          ]}
        />
      </Card>
    </Page>
  );
}
