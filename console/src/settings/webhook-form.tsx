import { Checkbox, MultiSelect, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { api, type Schemas } from '../api/api';
import { changesTo, orNull } from '../ui/fields';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraftForm } from '../work/draft';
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
  const form = useDraftForm({
    url: webhook?.url ?? '',
    description: webhook?.description ?? '',
    types: webhook?.types ?? [],
    enabled: webhook?.enabled ?? true,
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
  return webhook ? (
    <DialogForm
      submit="Save"
      run={(options) => api.updateWebhook(webhook.id, changesTo(webhook, settings), options)}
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

registerForms({ WebhookForm });
