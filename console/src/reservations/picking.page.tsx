import { Button } from '@mantine/core';
import { IconPrinter } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { api, LIVE_MS, unwrap } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { useCan } from '../api/session';
import { Dialog } from '../ui/dialog';
import { LocationSelect } from '../ui/fields';
import { useFilter } from '../ui/filters';
import { counted, instant } from '../ui/format';
import { ReservationLink, titleOf } from '../ui/links';
import { Card, Loading, Page, Problem } from '../ui/page';
import { Empty, Rows, SMALL } from '../ui/rows';
import { toPick } from './allocations';
import { FulfilForm } from './forms';
import { PickList } from './pick-list';
import { contentsOf, ReservationStatus } from './summary';

const MOST_ORDERS = 1_000;
/** The orders that one walk round the shelves collects. */
const WAVE = 25;

export default function PickingPage() {
  const can = useCan();
  const [location = 'main', setLocation] = useFilter('location');
  const place = useLocationNames()(location);
  const { data, error } = useQuery({
    queryKey: ['picking', location],
    queryFn: () =>
      unwrap(api.listReservations({ status: 'confirmed', location, first: 'oldest', limit: MOST_ORDERS })),
    refetchInterval: 3 * LIVE_MS,
  });
  const orders = data?.data.filter((order) => toPick([order], location).length > 0);
  const wave = orders?.slice(0, WAVE) ?? [];
  return (
    <Page
      title="Pick list"
      about={
        orders &&
        `${place}: ${data?.nextCursor ? 'at least ' : ''}${counted(orders.length, 'paid order')} to pick${orders.length > WAVE ? `, of which these are the oldest ${WAVE}` : ''}.`
      }
      actions={
        <>
          <LocationSelect
            aria-label="Location"
            value={location}
            onChange={(event) => setLocation(event.currentTarget.value)}
          />
          <Button
            variant="default"
            leftSection={<IconPrinter size={16} />}
            disabled={wave.length === 0}
            onClick={() => print()}
          >
            Print
          </Button>
        </>
      }
    >
      {orders ? <Problem error={error} /> : <Loading error={error} />}
      {orders?.length === 0 && (
        <Card>
          <Empty title="Nothing to pick">Paid orders appear here until they have shipped.</Empty>
        </Card>
      )}
      {wave.length > 0 && (
        <>
          <Card title="From the shelves">
            <PickList units={toPick(wave, location)} />
          </Card>
          <Card title="Into orders">
            <Rows
              rows={wave}
              keyOf={({ id }) => id}
              columns={[
                {
                  label: 'Reference',
                  cell: ({ id, reference }) => <ReservationLink id={id} reference={reference} />,
                },
                {
                  label: 'Status',
                  kind: 'short',
                  phone: 'hidden',
                  cell: (order) => <ReservationStatus of={order} />,
                },
                { label: 'Items', phone: 'wide', cell: (order) => contentsOf(toPick([order], location)) },
                {
                  label: 'Created',
                  kind: 'short',
                  phone: 'hidden',
                  cell: (order) => instant(order.createdAt),
                },
                can.warehouse && {
                  label: 'Actions',
                  phone: 'aside',
                  kind: 'actions',
                  cell: (order) => (
                    <Dialog
                      label="Fulfil"
                      title={`Fulfil ${titleOf(order.id, order.reference)}`}
                      wide
                      {...SMALL}
                    >
                      <FulfilForm reservation={order} location={location} />
                    </Dialog>
                  ),
                },
              ]}
            />
          </Card>
        </>
      )}
    </Page>
  );
}
