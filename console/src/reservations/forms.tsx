import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useState } from 'react';
import { api, type Reservation } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { DialogForm } from '../ui/dialog';
import { LocationSelect } from '../ui/fields';
import { counted } from '../ui/format';
import { toPick, toReturn, type Units } from './allocations';
import { Quantities, useQuantities } from './quantities';

interface Props {
  reservation: Reservation;
}

/** With `location`, only what is set aside there. */
export function FulfilForm({ reservation, location }: Props & { location?: string }) {
  const placeOf = useLocationNames();
  const picked = useQuantities(toPick([reservation], location), 'full');
  const lines = picked.chosen.map((row) => ({
    sku: row.sku,
    lot: row.lot,
    location: row.location,
    quantity: row.quantity,
  }));
  return (
    <DialogForm
      submit={`Ship ${counted(picked.total, 'unit')}`}
      disabled={lines.length === 0}
      run={(options) => api.fulfill(reservation.id, { lines }, options)}
      done="Shipped"
    >
      <Text c="dimmed">Enter what is really in the parcel. If you took another lot, type its code.</Text>
      <Quantities
        of={picked}
        most="To ship"
        columns={[
          { label: 'From', phone: 'wide', cell: (row) => placeOf(row.location) },
          picked.rows.some(({ lot }) => lot !== null) && {
            label: 'Lot',
            width: 160,
            cell: (row) =>
              row.lot !== null && (
                <TextInput
                  aria-label={`Lot of ${row.sku}`}
                  required
                  autoComplete="off"
                  value={row.lot}
                  onChange={(event) => picked.edit(row, { lot: event.currentTarget.value })}
                />
              ),
          },
        ]}
      />
    </DialogForm>
  );
}

export function ReturnForm({ reservation }: Props) {
  const back = useQuantities(toReturn(reservation), 'empty');
  const [location, setLocation] = useState('');
  const lines = back.chosen.map(({ sku, lot, quantity }) => ({ sku, lot, quantity }));
  return (
    <DialogForm
      submit={`Return ${counted(back.total, 'unit')}`}
      disabled={lines.length === 0}
      run={(options) => api.returnGoods(reservation.id, { lines, location: location || undefined }, options)}
      done="Return recorded"
    >
      <Quantities
        of={back}
        most="With the customer"
        columns={[
          back.rows.some(({ lot }) => lot !== null) && { label: 'Lot', cell: ({ lot }: Units) => lot },
        ]}
      />
      <LocationSelect
        label="Return to"
        none="Quarantine if tracked, otherwise where it left"
        value={location}
        onChange={(event) => setLocation(event.currentTarget.value)}
      />
    </DialogForm>
  );
}

export function ReleaseForm({ reservation }: Props) {
  const open = reservation.lines.map(({ sku, quantity, fulfilled, released }) => ({
    sku,
    quantity: quantity - fulfilled - released,
  }));
  const freed = useQuantities(
    open.filter(({ quantity }) => quantity > 0),
    'full',
  );
  // Naming no lines also frees the loose components of a kit that has partly shipped.
  const everything = freed.rows.every(({ typed, quantity }) => typed === String(quantity));
  const lines = everything ? undefined : freed.chosen.map(({ sku, quantity }) => ({ sku, quantity }));
  return (
    <DialogForm
      submit={everything ? 'Release all' : `Release ${counted(freed.total, 'unit')}`}
      danger
      disabled={lines?.length === 0}
      run={(options) => api.release(reservation.id, { lines }, options)}
      done="Released"
    >
      <Text c="dimmed">
        The units go back on sale. This cannot be undone
        {reservation.status === 'confirmed' && ', and it does not refund the customer'}.
      </Text>
      <Quantities of={freed} most="Open" />
    </DialogForm>
  );
}

const EXTENSIONS = { '30 minutes': 1_800, '2 hours': 7_200, '1 day': 86_400, '3 days': 259_200 };

export function ExtendForm({ reservation }: Props) {
  const [span, setSpan] = useState<keyof typeof EXTENSIONS>('2 hours');
  return (
    <DialogForm
      submit="Extend"
      run={(options) => api.extend(reservation.id, { ttlSeconds: EXTENSIONS[span] }, options)}
      done="Deadline moved"
    >
      <NativeSelect
        label="Hold from now for"
        data-autofocus
        data={Object.keys(EXTENSIONS)}
        value={span}
        onChange={(event) => setSpan(event.currentTarget.value as typeof span)}
      />
    </DialogForm>
  );
}

export function ConfirmForm({ reservation }: Props) {
  const [expectedVersion] = useState(reservation.version);
  return (
    <DialogForm
      submit="Mark as paid"
      run={(options) => api.confirm(reservation.id, { expectedVersion }, options)}
      done="Marked as paid"
    >
      <Text>
        The hold stops expiring and goes on the pick list. Use this for a payment that your checkout does not
        hear of.
      </Text>
    </DialogForm>
  );
}
