import { Alert, Autocomplete, Checkbox, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useState } from 'react';
import { api, type CallOptions, type Schemas, unwrap } from '../api/api';
import { useLocations } from '../api/lookups';
import { useCan } from '../api/session';
import { Download } from '../ui/buttons';
import { Dialog, DialogForm } from '../ui/dialog';
import { changesTo, orNull, WholeInput } from '../ui/fields';
import { Card, Page } from '../ui/page';
import { RowActions, Rows, SMALL, Sub } from '../ui/rows';
import { Status } from '../ui/status';

async function create(code: string, edit: Schemas['LocationEdit'], options: CallOptions) {
  // The route would take an existing code for an edit.
  const { data } = await unwrap(api.listLocations({ limit: 1_000 }));
  if (data.some((location) => location.code === code))
    throw new Error(`There is already a location with the code "${code}".`);
  return api.putLocation(code, edit, options);
}

function LocationForm({ location }: { location?: Schemas['Location'] }) {
  const [before] = useState(
    location ?? {
      code: '',
      name: null,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      priority: 100,
      sellable: true,
    },
  );
  const form = useForm({
    initialValues: { ...before, name: before.name ?? '', priority: String(before.priority) },
  });
  const { code, name, priority, timeZone, sellable } = form.values;
  const edit = { name: orNull(name), priority: Number(priority), timeZone, sellable };
  return (
    <DialogForm
      submit="Save"
      run={(options) =>
        location
          ? api.putLocation(code, changesTo(before, edit), options)
          : create(code.trim(), edit, options)
      }
      done="Location saved"
    >
      <TextInput label="Name" data-autofocus {...form.getInputProps('name')} />
      {!location && (
        <TextInput
          label="Code"
          description="What the API and files call it. It cannot change."
          required
          autoCapitalize="none"
          {...form.getInputProps('code')}
        />
      )}
      <Autocomplete
        label="Time zone"
        description="Lots there expire at its midnight."
        data={Intl.supportedValuesOf('timeZone')}
        limit={8}
        required
        {...form.getInputProps('timeZone')}
      />
      <WholeInput
        label="Priority"
        description="The lowest fills carts first."
        pattern="-?\d{1,7}"
        required
        {...form.getInputProps('priority')}
      />
      <Checkbox label="Sell from this location" {...form.getInputProps('sellable', { type: 'checkbox' })} />
      {location?.sellable && !sellable && (
        <Alert color="orange">
          Its stock goes off sale. Open orders move to other locations, or are left short.
        </Alert>
      )}
    </DialogForm>
  );
}

export default function LocationsPage() {
  const can = useCan();
  const { data, error } = useLocations();
  return (
    <Page
      title="Locations"
      about="Carts are filled in this order."
      actions={
        can.admin && (
          <Dialog label="New location">
            <LocationForm />
          </Dialog>
        )
      }
    >
      <Card>
        <Rows
          rows={data}
          error={error}
          pageSize={50}
          keyOf={({ code }) => code}
          columns={[
            {
              label: 'Location',
              cell: ({ code, name }) => (
                <>
                  <Text span inherit fw={500}>
                    {name || code}
                  </Text>
                  <Sub>{name && code}</Sub>
                </>
              ),
            },
            {
              label: 'Status',
              kind: 'short',
              cell: ({ sellable }) => <Status of={sellable ? 'sellable' : 'not_selling'} />,
            },
            { label: 'Time zone', cell: ({ timeZone }) => timeZone },
            { label: 'Priority', count: (row) => row.priority },
            {
              label: 'Actions',
              kind: 'actions',
              cell: (row) => (
                <RowActions>
                  <Download
                    {...SMALL}
                    name={`stock ${row.code}.csv`}
                    read={() => api.exportStock({ location: row.code })}
                  >
                    Stock
                  </Download>
                  {can.admin && (
                    <Dialog label="Edit" title="Edit location" {...SMALL}>
                      <LocationForm location={row} />
                    </Dialog>
                  )}
                </RowActions>
              ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
