import { Alert, Button, Checkbox, Group, NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { api, type Reservation, unwrap } from '../api/api';
import { useLocationNames, useLocations } from '../api/lookups';
import { LocationSelect, orNull } from '../ui/fields';
import { counted, DAY_MS, instant } from '../ui/format';
import { SMALL } from '../ui/rows';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraft, useDraftForm, useSentAt } from '../work/draft';
import { stillOut, toReturn, type Units } from './allocations';
import { Quantities, useQuantities } from './quantities';

interface Props {
  reservation: Reservation;
}

export function ReturnForm({ reservation }: Props) {
  const back = useQuantities(toReturn(reservation));
  const form = useDraftForm({ location: '', reference: '', note: '' });
  const { location, reference, note } = form.values;
  const placeOf = useLocationNames();
  const sells = useLocations().data?.find(({ code }) => code === location)?.sellable;
  const lines = back.chosen.map(({ sku, lot, quantity }) => ({ sku, lot, quantity }));
  return (
    <DialogForm
      submit={`Return ${counted(back.total, 'unit')}`}
      disabled={lines.length === 0}
      run={(options) =>
        api.returnGoods(
          reservation.id,
          { lines, location: location || undefined, reference: orNull(reference), note: orNull(note) },
          options,
        )
      }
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
        {...form.getInputProps('location')}
      />
      <SimpleGrid cols={2}>
        <TextInput label="Return number" maxLength={128} {...form.getInputProps('reference')} />
        <TextInput label="Note" {...form.getInputProps('note')} />
      </SimpleGrid>
      {sells && back.chosen.some(({ lot }) => lot !== null) && (
        <Alert color="orange" title={`At ${placeOf(location)} these go back on sale at once`}>
          <Checkbox key={location} label="They have been inspected, and are fit to sell" required />
        </Alert>
      )}
    </DialogForm>
  );
}

export function UnfulfilForm({ reservation }: Props) {
  const placeOf = useLocationNames();
  const back = useQuantities(stillOut([reservation]));
  const lines = back.chosen.map(({ sku, lot, location, quantity }) => ({ sku, lot, location, quantity }));
  return (
    <DialogForm
      submit={`Put ${counted(back.total, 'unit')} back`}
      disabled={lines.length === 0}
      run={(options) => api.unfulfill(reservation.id, { lines }, options)}
      done="Shipment undone"
    >
      <Group justify="space-between">
        <Text c="dimmed" flex="1 1 280px">
          For goods that never left. They are on hand and on the pick list again. For goods that came back,
          use Return.
        </Text>
        <Button {...SMALL} onClick={back.fill}>
          All as listed
        </Button>
      </Group>
      <Quantities
        of={back}
        most="Shipped"
        columns={[
          { label: 'From', cell: ({ location }: Units) => placeOf(location) },
          back.rows.some(({ lot }) => lot !== null) && { label: 'Lot', cell: ({ lot }: Units) => lot },
        ]}
      />
    </DialogForm>
  );
}

/** A warehouse key may release only what is `missing`. */
export function ReleaseForm({ reservation, missing }: Props & { missing?: boolean }) {
  const open = reservation.lines.map(({ sku, quantity, fulfilled, released, shortfall, backordered }) => ({
    sku,
    quantity: missing ? shortfall + backordered : quantity - fulfilled - released,
  }));
  const freed = useQuantities(open.filter(({ quantity }) => quantity > 0));
  // Naming no lines also frees the loose components of a kit that has partly shipped.
  const everything = !missing && freed.rows.every(({ typed, quantity }) => typed === String(quantity));
  const lines = everything ? undefined : freed.chosen.map(({ sku, quantity }) => ({ sku, quantity }));
  return (
    <DialogForm
      submit={everything ? 'Release all' : `Release ${counted(freed.total, 'unit')}`}
      danger
      disabled={lines?.length === 0}
      run={(options) => api.release(reservation.id, { lines, expectedVersion: reservation.version }, options)}
      done="Released"
    >
      <Group justify="space-between">
        <Text c="dimmed" flex="1 1 280px">
          {missing ? 'The order stops waiting for them.' : 'The units go back on sale.'} This cannot be undone
          {reservation.status === 'confirmed' && ', and it does not refund the customer'}.
        </Text>
        <Button {...SMALL} onClick={freed.fill}>
          All as listed
        </Button>
      </Group>
      <Quantities of={freed} most={missing ? 'Missing' : 'Open'} />
    </DialogForm>
  );
}

const EXTENSIONS = { '30 minutes': 1_800, '2 hours': 7_200, '1 day': 86_400, '3 days': 259_200 };
const MINUTE_MS = 60_000;
const LONGEST_HOLD_MS = 7 * DAY_MS;

export function ExtendForm({ reservation: { id, createdAt, expiresAt } }: Props) {
  const [span, setSpan] = useDraft<keyof typeof EXTENSIONS>('span', '2 hours');
  const sentAt = useSentAt();
  const latest = Date.parse(createdAt) + LONGEST_HOLD_MS - MINUTE_MS;
  const deadline = Math.min(Date.parse(expiresAt!) + 1000 * EXTENSIONS[span], latest);
  const isLater = deadline > Date.parse(expiresAt!);
  return (
    <DialogForm
      submit="Extend"
      disabled={!isLater}
      run={async (options) => {
        // The route would as readily shorten a hold that someone else has extended meanwhile.
        const current = (await unwrap(api.getReservation(id))).expiresAt;
        if (current && Date.parse(current) > deadline + MINUTE_MS)
          throw new Error(`It has already been extended, until ${instant(current)}.`);
        return api.extend(id, { ttlSeconds: Math.max(1, Math.ceil((deadline - sentAt()) / 1000)) }, options);
      }}
      done={(held) => `Held until ${instant(held.expiresAt!)}`}
    >
      <NativeSelect
        label="Add to the hold"
        data-autofocus
        data={Object.keys(EXTENSIONS)}
        value={span}
        onChange={(event) => setSpan(event.currentTarget.value as typeof span)}
      />
      <Text>
        It ends at {instant(expiresAt!)}
        {isLater && `, and will end at ${instant(deadline)}`}.
        {deadline === latest && ' A hold lasts at most 7 days.'}
      </Text>
    </DialogForm>
  );
}

export function ConfirmForm({ reservation: { id, version, status } }: Props) {
  return (
    <DialogForm
      submit="Mark as paid"
      run={(options) => api.confirm(id, { expectedVersion: version }, options)}
      done={({ late }) => (late ? 'Marked as paid, and its stock was still there' : 'Marked as paid')}
    >
      <Text>
        {status === 'expired'
          ? 'The hold has expired. If its stock is still there it goes on the pick list. If not, you must refund the payment, and it can never be marked as paid.'
          : 'The hold stops expiring and goes on the pick list. Use this for a payment that your checkout does not hear of.'}
      </Text>
    </DialogForm>
  );
}

registerForms({ ReturnForm, UnfulfilForm, ReleaseForm, ExtendForm, ConfirmForm });
