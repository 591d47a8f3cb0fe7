import { Alert, Button, Group, Text } from '@mantine/core';
import { IconPrinter } from '@tabler/icons-react';
import { useIsFetching, useMutation, useQuery } from '@tanstack/react-query';
import { useDeferredValue } from 'react';
import { useNavigate } from 'react-router';
import { LIVE_MS, type Reservation } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { useCan } from '../api/session';
import { shippedFrom, toPick, wholePick } from '../reservations/allocations';
import { FulfilForm } from '../reservations/fulfil-form';
import { PickList } from '../reservations/pick-list';
import { ReservationStatus } from '../reservations/summary';
import { useFilter } from '../ui/filters';
import { counted, instant, number, sum } from '../ui/format';
import { pathTo, ReservationLink, titleOf } from '../ui/links';
import { Card, Page, Pending, Problem } from '../ui/page';
import { SMALL } from '../ui/rows';
import { Dialog } from '../work/dialog';
import { hasPicks, ordersAfter, readWave, SIZES, wavePath } from './waves';

const unitsIn = (units: { quantity: number }[]) => sum(units, ({ quantity }) => quantity);

function Order({ order, place, location }: { order: Reservation; place: number; location: string }) {
  const can = useCan();
  const { id, reference, status, lines } = order;
  const units = wholePick([order], location);
  const elsewhere = unitsIn(toPick([order])) - unitsIn(toPick([order], location));
  const missing = sum(lines, (line) => line.shortfall + line.backordered);
  const notes = [
    units.length === 0 && 'Nothing of it is to be picked here any more.',
    elsewhere > 0 && `Other locations ship ${counted(elsewhere, 'more unit')}.`,
    missing > 0 && `It is waiting for ${counted(missing, 'unit')}.`,
  ].filter(Boolean);
  return (
    <Card
      title={
        <>
          {place}. <ReservationLink id={id} reference={reference} />
        </>
      }
      aside={
        <Group gap="xs">
          <ReservationStatus of={order} />
          {can.warehouse && status === 'confirmed' && hasPicks(order, location) && (
            <Dialog label="Fulfil" title={`Fulfil ${titleOf(id, reference)}`} wide {...SMALL}>
              <FulfilForm reservation={order} location={location} />
            </Dialog>
          )}
        </Group>
      }
    >
      {units.length > 0 && <PickList units={units} shipped={shippedFrom([order], location)} whole />}
      {notes.length > 0 && (
        <Text px="md" py="xs">
          {notes.join(' ')}
        </Text>
      )}
    </Card>
  );
}

export default function WavePage() {
  const navigate = useNavigate();
  const [[location = 'main'], [named = ''], [size = '25']] = [
    useFilter('location'),
    useFilter('orders'),
    useFilter('size', SIZES),
  ];
  const ids = [...new Set(named.split('_'))];
  const place = useLocationNames()(location);
  const {
    data: orders,
    error,
    dataUpdatedAt,
  } = useQuery({
    queryKey: ['wave', ids],
    queryFn: () => readWave(ids),
    refetchInterval: 3 * LIVE_MS,
  });
  // The shelves come first, since drawing a hundred orders takes as long again.
  const drawn = useDeferredValue(orders);
  const naming =
    useIsFetching({ queryKey: ['name'], predicate: ({ state }) => state.data === undefined }) > 0;
  const next = useMutation({
    mutationFn: () => ordersAfter(ids.at(-1)!, location, Number(size)),
    onSuccess(found) {
      if (found.length > 0) void navigate(wavePath(location, found, Number(size)));
    },
  });
  const back: [string, string] = ['Pick list', pathTo('/picking', { location, size })];
  if (!orders) return <Pending title="Wave" back={back} error={error} />;
  const units = wholePick(orders, location);
  const left = orders.filter((order) => hasPicks(order, location)).length;
  return (
    <Page
      title={`Wave from ${titleOf(orders[0]!.id, orders[0]!.reference)}`}
      back={back}
      about={`${place}: ${counted(unitsIn(units), 'unit')} in ${counted(orders.length, 'order')}, with ${number(left)} left to ship at ${instant(dataUpdatedAt)}.`}
      actions={
        <>
          <Button variant="default" loading={next.isPending} onClick={() => next.mutate()}>
            Next wave
          </Button>
          <Button leftSection={<IconPrinter size={16} />} loading={naming || !drawn} onClick={() => print()}>
            Print
          </Button>
        </>
      }
    >
      <Problem error={error ?? next.error} />
      {next.data?.length === 0 && <Alert className="screen-only">No paid order follows this wave yet.</Alert>}
      <Card title="From the shelves">
        <PickList units={units} shipped={shippedFrom(orders, location)} whole />
      </Card>
      {drawn?.map((order, at) => (
        <Order key={order.id} order={order} place={at + 1} location={location} />
      ))}
    </Page>
  );
}
