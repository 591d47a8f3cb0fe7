import { Text } from '@mantine/core';
import { api, type operations, type Schemas } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { useList } from '../api/use-list';
import { instant, sentence, signed } from '../ui/format';
import { ItemLink, LotLink, ReservationLink } from '../ui/links';
import { type Column, NO_EXACT_MATCH, Rows, Sub } from '../ui/rows';

type Movement = Schemas['Movement'];
type Filters = NonNullable<operations['exportMovements']['parameters']['query']>;

export const KINDS: Record<Movement['kind'], string> = {
  adjusted: 'Receipts and write-offs',
  counted: 'Counts',
  transferred: 'Transfers',
  held: 'Holds',
  changed: 'Changed carts',
  confirmed: 'Payments',
  amended: 'Amendments',
  released: 'Releases',
  expired: 'Expired holds',
  displaced: 'Taken from orders',
  reallocated: 'Given to orders',
  fulfilled: 'Shipments and sales',
  unfulfilled: 'Shipments undone',
  returned: 'Returns',
  lot_changed: 'Edits of lots',
  merged: 'Merges of lots',
};

const change = (label: string, key: 'delta' | 'heldDelta' | 'committedDelta'): Column<Movement> => ({
  label,
  kind: 'number',
  cell: (row) =>
    row[key] !== 0 && (
      <Text span inherit fw={key === 'delta' ? 600 : undefined}>
        {signed(row[key])}
      </Text>
    ),
});

function What({ linked, ...movement }: Movement & { linked: boolean }) {
  const { kind, reason, reference, note, reservationId, orderReference } = movement;
  return (
    <>
      {kind === 'unfulfilled' ? 'Shipment undone' : sentence(reason ?? kind)}{' '}
      {linked && reservationId && <ReservationLink id={reservationId} reference={orderReference} />}
      <Sub>{[reference !== orderReference && reference, note].filter(Boolean).join(' · ')}</Sub>
    </>
  );
}

/** The ledger, newest first. `within` is the page's own subject, which no row needs to repeat. */
export function Movements({ filters, within }: { filters: Filters; within?: 'item' | 'reservation' }) {
  const list = useList('movements', api.listMovements, filters, { limit: within ? 10 : 50 });
  const placeOf = useLocationNames();
  return (
    <Rows
      {...list}
      keyOf={(row) => row.id}
      empty={
        !within && Object.values(filters).some(Boolean)
          ? NO_EXACT_MATCH
          : ['No movements', 'Every change to stock is recorded here, with who made it and why.']
      }
      columns={[
        { label: 'What', cell: (row) => <What {...row} linked={within !== 'reservation'} /> },
        within !== 'item' && { label: 'Item', phone: 'aside', cell: (row) => <ItemLink sku={row.sku} /> },
        {
          label: 'Where',
          phone: 'wide',
          cell: (row) => (
            <>
              {placeOf(row.location)}
              <Sub>
                <LotLink sku={row.sku} lot={row.lot} />
              </Sub>
            </>
          ),
        },
        change('On hand', 'delta'),
        change('Held', 'heldDelta'),
        change('Committed', 'committedDelta'),
        {
          label: 'When',
          kind: 'short',
          phone: 'wide',
          cell: (row) => (
            <>
              {instant(row.createdAt)}
              <Sub>by {row.client}</Sub>
            </>
          ),
        },
      ]}
    />
  );
}
