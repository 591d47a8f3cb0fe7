import { Checkbox, MultiSelect, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, type Schemas } from '../api/api';
import { DialogForm } from '../ui/dialog';
import { changesTo, orNull } from '../ui/fields';
import { Secret } from './secret';

interface Description {
  components: { schemas: { Event: { properties: { type: { enum: string[] } } } } };
}

/** Each family of events, then each event, as the service itself lists them. */
async function readTypes(): Promise<string[]> {
  const { components } = (await (await fetch('/openapi.json')).json()) as Description;
  const types = components.schemas.Event.properties.type.enum;
  return [...new Set(types.map((type) => type.replace(/\..*/, '.*'))), ...types];
}

export function WebhookForm({ webhook }: { webhook?: Schemas['Webhook'] }) {
  const { data: known } = useQuery({ queryKey: ['event types'], queryFn: readTypes, staleTime: 'static' });
  const [before] = useState(webhook);
  const form = useForm({
    initialValues: {
      url: webhook?.url ?? '',
      description: webhook?.description ?? '',
      types: webhook?.types ?? [],
      enabled: webhook?.enabled ?? true,
    },
  });
  const { url, description, types, enabled } = form.values;
  const settings = { url, description: orNull(description), types: types.length > 0 ? types : null, enabled };
  const fields = (
    <>
      <TextInput
        label="URL"
        type="url"
        placeholder="https://"
        required
        data-autofocus
        {...form.getInputProps('url')}
      />
      <TextInput label="Description" {...form.getInputProps('description')} />
      <MultiSelect
        label="Events"
        placeholder={types.length === 0 ? 'All events' : undefined}
        data={known}
        searchable
        hidePickedOptions
        {...form.getInputProps('types')}
      />
      <Checkbox
        label="Send deliveries"
        description="While this is off, its events wait."
        {...form.getInputProps('enabled', { type: 'checkbox' })}
      />
    </>
  );
  return before ? (
    <DialogForm
      submit="Save"
      run={(options) => api.updateWebhook(before.id, changesTo(before, settings), options)}
      done="Webhook saved"
    >
      {fields}
    </DialogForm>
  ) : (
    <DialogForm
      submit="Create"
      run={(options) => api.createWebhook(settings, options)}
      result={({ secret }) => <Secret label="Signing secret" secret={secret} />}
    >
      {fields}
    </DialogForm>
  );
}
