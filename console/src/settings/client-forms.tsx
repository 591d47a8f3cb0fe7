import { Checkbox, MultiSelect, Text } from '@mantine/core';
import { api, type Schemas } from '../api/api';
import { useLocationNames, useLocations } from '../api/lookups';
import { changesTo, WholeInput } from '../ui/fields';
import { counted } from '../ui/format';
import { pathTo, To } from '../ui/links';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraftForm } from '../work/draft';

type Client = Schemas['Client'];

const valuesOf = ({ locations, maxHoldSeconds }: Client) => ({
  confined: locations !== null,
  locations: locations ?? [],
  minutes: maxHoldSeconds === null ? '' : String(Math.ceil(maxHoldSeconds / 60)),
});

const editOf = ({ confined, locations, minutes }: ReturnType<typeof valuesOf>): Schemas['ClientEdit'] => ({
  locations: confined ? locations : null,
  maxHoldSeconds: minutes === '' ? null : 60 * Number(minutes),
});

export function ClientForm({ client }: { client: Client }) {
  const form = useDraftForm(valuesOf(client));
  const placeOf = useLocationNames();
  const { data = [] } = useLocations();
  const { confined, locations } = form.values;
  const edit = changesTo(editOf(valuesOf(client)), editOf(form.values));
  return (
    <DialogForm
      submit="Save"
      disabled={confined && locations.length === 0}
      run={(options) => api.putClient(client.name, edit, options)}
      done="Client saved"
    >
      <Checkbox
        label="Only at some locations"
        description="Its keys see, sell and change stock only there. What its orders hold elsewhere still ships."
        data-autofocus
        {...form.getInputProps('confined', { type: 'checkbox' })}
      />
      {confined && (
        <MultiSelect
          label="Locations"
          searchable
          data={data.map(({ code }) => ({ value: code, label: placeOf(code) }))}
          {...form.getInputProps('locations')}
        />
      )}
      <WholeInput
        label="Longest hold, in minutes"
        placeholder="No limit"
        {...form.getInputProps('minutes')}
      />
    </DialogForm>
  );
}

export function EndHoldsForm({ name }: { name: string }) {
  return (
    <DialogForm
      submit="End its holds"
      danger
      run={(options) => api.expireHolds(name, options)}
      done={({ expired }) => `Ended ${counted(expired, 'hold')}`}
    >
      <Text>
        All <To to={pathTo('/reservations', { client: name, status: 'held' })}>unpaid holds of {name}</To>{' '}
        expire now, and their units go back on sale. A late payment still works while the stock is there. If a
        key has leaked, revoke it first.
      </Text>
    </DialogForm>
  );
}

registerForms({ ClientForm, EndHoldsForm });
