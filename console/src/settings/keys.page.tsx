import { Alert, Checkbox, Code, Radio, Stack, Text, TextInput } from '@mantine/core';
import { api, type Schemas } from '../api/api';
import { useSession } from '../api/session';
import { useList } from '../api/use-list';
import { instant, sentence } from '../ui/format';
import { Card, Page } from '../ui/page';
import { Rows, SMALL } from '../ui/rows';
import { Status } from '../ui/status';
import { Dialog, DialogForm, registerForms } from '../work/dialog';
import { useDraftForm } from '../work/draft';
import { Secret } from './secret';

const SCOPES: Record<Schemas['Key']['scope'], string> = {
  checkout: 'For a storefront: availability, and its own reservations.',
  till: 'For a till: availability, scans, sales, and returns of its own sales.',
  shop: 'For a shop platform: as checkout, and it ships and records orders sold elsewhere.',
  read: 'Sees stock and orders, and changes nothing.',
  warehouse: 'Receives, counts, ships, recalls and imports.',
  admin: 'Everything, keys included.',
};

function KeyForm() {
  const form = useDraftForm<Schemas['NewKey']>({ client: '', scope: 'checkout' });
  return (
    <DialogForm
      submit="Create"
      run={(options) => api.createKey(form.values, options)}
      result={({ secret }) => <Secret label="API key" secret={secret} />}
    >
      <TextInput
        label="Client"
        description="The person or system, as the ledger will name it."
        required
        data-autofocus
        {...form.getInputProps('client')}
      />
      <Radio.Group label="Scope" {...form.getInputProps('scope')}>
        <Stack gap="xs" mt={6}>
          {Object.entries(SCOPES).map(([scope, about]) => (
            <Radio key={scope} value={scope} label={sentence(scope)} description={about} />
          ))}
        </Stack>
      </Radio.Group>
    </DialogForm>
  );
}

function RevokeForm({ of: { id, client, hint } }: { of: Schemas['Key'] }) {
  const isOwn = useSession().data?.keyId === id;
  return (
    <DialogForm submit="Revoke" danger run={(options) => api.revokeKey(id, options)} done="Key revoked">
      <Text>
        The key of {client} that ends in {hint} stops working within 5 seconds, and signs out whoever uses it
        here. This cannot be undone.
      </Text>
      {isOwn && (
        <Alert color="orange" title="You are signed in with this key">
          <Checkbox label="I have another key to sign in with" required />
        </Alert>
      )}
    </DialogForm>
  );
}

registerForms({ KeyForm, RevokeForm });

export default function KeysPage() {
  const list = useList('keys', api.listKeys, {});
  return (
    <Page
      title="API keys"
      about="Give each person and system a key of its own, so that the ledger says who did what."
      actions={
        <Dialog label="New key">
          <KeyForm />
        </Dialog>
      }
    >
      <Card>
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={['No keys yet', 'The key in STOCKHOLD_ADMIN_KEY works, and is not listed.']}
          columns={[
            {
              label: 'Client',
              cell: ({ client }) => (
                <Text span inherit fw={500}>
                  {client}
                </Text>
              ),
            },
            { label: 'Scope', kind: 'short', cell: ({ scope }) => <Status of={scope} /> },
            { label: 'Ends in', kind: 'short', cell: ({ hint }) => <Code>…{hint}</Code> },
            { label: 'Created', kind: 'short', phone: 'hidden', cell: ({ createdAt }) => instant(createdAt) },
            {
              label: 'Actions',
              phone: 'aside',
              kind: 'actions',
              cell: (key) => (
                <Dialog label="Revoke" title="Revoke key" {...SMALL}>
                  <RevokeForm of={key} />
                </Dialog>
              ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
