import { NativeSelect } from '@mantine/core';
import { api, LIVE_MS, type Reservation } from '../api/api';
import { useLocations } from '../api/lookups';
import { useList } from '../api/use-list';
import { toPick } from '../reservations/allocations';
import { LocationSelect } from '../ui/fields';
import { useFilter } from '../ui/filters';
import { counted, instant, sum } from '../ui/format';
import { titleOf, To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { Rows } from '../ui/rows';
import { hasPicks, paidAt, SIZES, wavePath } from './waves';

function spanOf(wave: Reservation[]): string {
  const [first, last] = [wave[0]!, wave.at(-1)!].map(({ id, reference }) => titleOf(id, reference));
  return wave.length > 1 ? `${first!} to ${last!}` : first!;
}

export default function PickingPage() {
  const [location = 'main', setLocation] = useFilter('location');
  const [chosen = '25', setSize] = useFilter('size', SIZES);
  const size = Number(chosen);
  const isUnknown = useLocations().data?.every(({ code }) => code !== location);
  const { rows, ...list } = useList('picking', api.listReservations, paidAt(location), {
    limit: 500,
    refetchInterval: 3 * LIVE_MS,
  });
  const orders = rows?.filter((order) => hasPicks(order, location));
  const waves =
    orders &&
    Array.from({ length: Math.ceil(orders.length / size) }, (_, at) =>
      orders.slice(at * size, (at + 1) * size),
    );
  return (
    <Page
      title="Pick list"
      about={
        orders &&
        `${list.next || list.previous ? 'Over ' : ''}${counted(orders.length, 'paid order')} to pick, oldest first. A wave stays as it is once you open it.`
      }
      actions={
        <>
          <LocationSelect
            aria-label="Location"
            value={location}
            onChange={(event) => setLocation(event.currentTarget.value)}
          />
          <NativeSelect
            aria-label="Orders in a wave"
            data={SIZES.map((value) => ({ value, label: `${value} orders a wave` }))}
            value={chosen}
            onChange={(event) => setSize(event.currentTarget.value)}
          />
        </>
      }
    >
      <Card>
        <Rows
          {...list}
          rows={waves}
          keyOf={(wave) => wave[0]!.id}
          empty={
            isUnknown
              ? ['There is no such location', `No location has the code "${location}".`]
              : ['Nothing to pick', 'Paid orders appear here until they have shipped.']
          }
          columns={[
            {
              label: 'Wave',
              cell: (wave) => (
                <To to={wavePath(location, wave, size)} row>
                  {spanOf(wave)}
                </To>
              ),
            },
            { label: 'Orders', count: (wave) => wave.length },
            { label: 'Units', count: (wave) => sum(toPick(wave, location), ({ quantity }) => quantity) },
            { label: 'Oldest', kind: 'short', phone: 'wide', cell: (wave) => instant(wave[0]!.createdAt) },
          ]}
        />
      </Card>
    </Page>
  );
}
