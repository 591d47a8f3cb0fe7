import { Anchor, Button, Group, Text, TextInput } from '@mantine/core';
import { api, type Reservation } from '../api/api';
import { useLocationNames, useToday } from '../api/lookups';
import { Scanner } from '../scan/scanner';
import { orNull } from '../ui/fields';
import { counted, number, sum } from '../ui/format';
import { titleOf } from '../ui/links';
import { SMALL } from '../ui/rows';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraft } from '../work/draft';
import { toPick } from './allocations';
import { type Packed, withOtherLot, withPack } from './parcel';
import { Quantities, useQuantities } from './quantities';

/** With `location`, only what is set aside there. */
export function FulfilForm({ reservation, location }: { reservation: Reservation; location?: string }) {
  const placeOf = useLocationNames();
  const todayAt = useToday();
  const parcel = useQuantities(toPick([reservation], location));
  const [reference, setReference] = useDraft('reference', '');
  const { rows, total } = parcel;
  const lines = parcel.chosen.map((row) => ({
    sku: row.sku,
    lot: row.lot,
    location: row.location,
    quantity: row.quantity,
  }));
  const due = sum(rows, ({ quantity }) => quantity);
  const lotOf = (row: Packed) =>
    row.quantity === 0 ? (
      <TextInput
        aria-label={`Other lot of ${row.sku}`}
        required={row.typed !== ''}
        autoFocus={row.lot === ''}
        autoComplete="off"
        value={row.lot!}
        onChange={(event) => parcel.edit(row, { lot: event.currentTarget.value })}
      />
    ) : (
      <Group gap={0} justify="space-between">
        {row.lot}
        <Anchor component="button" type="button" fz="xs" onClick={() => parcel.set(withOtherLot(rows, row))}>
          Another lot
        </Anchor>
      </Group>
    );
  return (
    <DialogForm
      submit={
        total > 0 && total < due
          ? `Ship ${number(total)} of ${number(due)}`
          : `Ship ${counted(total, 'unit')}`
      }
      scanned
      disabled={lines.length === 0}
      run={(options) =>
        api.fulfill(
          reservation.id,
          { lines, reference: orNull(reference), expectedVersion: reservation.version },
          options,
        )
      }
      done={`Shipped ${counted(total, 'unit')} of ${titleOf(reservation.id, reservation.reference)}`}
    >
      <Scanner
        among={rows.map(({ sku }) => sku)}
        onPack={(pack) => {
          const [next, verdict] = withPack(parcel.latest(), pack, todayAt);
          parcel.set(next);
          return verdict;
        }}
        // A carrier's label is scanned like any other code.
        remedy={({ code }, dismiss) =>
          reference === '' && (
            <Anchor
              component="button"
              type="button"
              onClick={() => {
                setReference(code.replace(/\p{Cc}/gu, '').slice(0, 128));
                dismiss();
              }}
            >
              Use it as the parcel number
            </Anchor>
          )
        }
      />
      <Group justify="space-between">
        <Text c="dimmed">
          Scan or enter what is really in the parcel: {number(total)} of {counted(due, 'unit')} so far.
        </Text>
        <Button {...SMALL} onClick={parcel.fill}>
          All as listed
        </Button>
      </Group>
      <Quantities<Packed>
        of={parcel}
        most="To ship"
        columns={[
          location === undefined && { label: 'From', phone: 'wide', cell: (row) => placeOf(row.location) },
          rows.some(({ lot }) => lot !== null) && {
            label: 'Lot',
            width: 240,
            phone: 'wide',
            cell: (row) => row.lot !== null && lotOf(row),
          },
        ]}
      />
      <TextInput
        label="Parcel number"
        placeholder="Optional"
        autoComplete="off"
        maxLength={128}
        value={reference}
        onChange={(event) => setReference(event.currentTarget.value)}
      />
    </DialogForm>
  );
}

registerForms({ FulfilForm });
