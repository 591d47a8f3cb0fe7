import { Checkbox } from '@mantine/core';
import { api, type Reservation } from '../api/api';
import { useSku } from '../api/lookups';
import { useList } from '../api/use-list';
import { Applied, Filters, LocationFilter, Search, useFilter, Views } from '../ui/filters';
import { optionsOf } from '../ui/format';
import { Card, Page } from '../ui/page';
import { NO_EXACT_MATCH, Rows } from '../ui/rows';
import { RESERVATION_COLUMNS, withoutHash } from './reservation-columns';

const STATUSES: Reservation['status'][] = ['held', 'confirmed', 'fulfilled', 'released', 'expired'];

export default function ReservationsPage() {
  const [status, setStatus] = useFilter('status', STATUSES);
  const [[q], [short, setShort]] = [useFilter('q'), useFilter('short', ['true'])];
  const filters = {
    status,
    q: q && withoutHash(q),
    short: short && true,
    client: useFilter('client')[0],
    customer: useFilter('customer')[0],
    sku: useSku(useFilter('sku')[0]),
    location: useFilter('location')[0],
  };
  const list = useList('reservations', api.listReservations, filters);
  return (
    <Page title="Reservations">
      <Card>
        <Filters>
          <Views label="Status" value={status} onChange={setStatus} options={optionsOf(STATUSES)} />
          <Search name="q" label="Reference or id" main />
          <Search name="sku" label="SKU" />
          <LocationFilter />
          <Checkbox
            label="Missing units"
            checked={short !== undefined}
            onChange={(event) => setShort(event.currentTarget.checked ? 'true' : null)}
          />
          <Applied name="client" label="Client" />
          <Applied name="customer" label="Customer" />
        </Filters>
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={
            Object.values(filters).some(Boolean)
              ? NO_EXACT_MATCH
              : ['No reservations yet', 'They appear here as your checkout makes them.']
          }
          columns={RESERVATION_COLUMNS}
        />
      </Card>
    </Page>
  );
}
