import { Alert, Checkbox, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useNavigate, useParams } from 'react-router';
import { api, LIVE_MS, unwrap } from '../api/api';
import { counted, instant } from '../ui/format';
import { Card, Facts, Page, Pending, Problem } from '../ui/page';
import { Dialog, DialogForm, registerForms } from '../work/dialog';
import { useDraft } from '../work/draft';
import { Deliveries } from './deliveries';
import { Secret } from './secret';
import { WebhookForm } from './webhook-form';
import { WebhookStatus } from './webhook-status';

const BACK: [string, string] = ['Webhooks', '/webhooks'];

function RotateForm({ id }: { id: string }) {
  const [leaked, setLeaked] = useDraft('leaked', false);
  return (
    <DialogForm
      submit="Rotate"
      run={(options) => api.rotateWebhookSecret(id, leaked ? { overlapSeconds: 0 } : {}, options)}
      result={({ secret }) => <Secret label="Signing secret" secret={secret} />}
    >
      <Text>Deliveries are signed with both secrets for a while, so that the endpoint can change over.</Text>
      <Checkbox
        label="Stop using the old secret at once"
        checked={leaked}
        onChange={(event) => setLeaked(event.currentTarget.checked)}
      />
    </DialogForm>
  );
}

function DeleteForm({ id, url }: { id: string; url: string }) {
  const navigate = useNavigate();
  return (
    <DialogForm
      submit="Delete"
      danger
      run={(options) => api.deleteWebhook(id, options)}
      done="Webhook deleted"
      onDone={() => void navigate('/webhooks')}
    >
      <Text>Nothing more is sent to {url}, not even what is pending.</Text>
    </DialogForm>
  );
}

registerForms({ RotateForm, DeleteForm });

export default function WebhookPage() {
  const { id = '' } = useParams();
  const { data: webhook, error } = useQuery({
    queryKey: ['webhook', id],
    queryFn: () => unwrap(api.getWebhook(id)),
    refetchInterval: LIVE_MS,
  });
  if (!webhook) return <Pending title="Webhook" back={BACK} error={error} />;
  const { url, description, types, failingSince, lastDeliveredAt, previousSecretExpiresAt } = webhook;
  return (
    <Page
      title={description || new URL(url).host}
      about={url}
      back={BACK}
      badges={<WebhookStatus of={webhook} />}
      actions={
        <>
          <Dialog label="Delete" title="Delete webhook" variant="default">
            <DeleteForm id={id} url={url} />
          </Dialog>
          <Dialog label="Rotate secret" variant="default">
            <RotateForm id={id} />
          </Dialog>
          <Dialog label="Edit" title="Edit webhook" variant="default">
            <WebhookForm webhook={webhook} />
          </Dialog>
        </>
      }
    >
      <Problem error={error} />
      {failingSince && (
        <Alert color="red" title={`Failing since ${instant(failingSince)}`}>
          {webhook.lastError}
        </Alert>
      )}
      {!webhook.enabled && !failingSince && webhook.lastError && (
        <Alert color="orange">{webhook.lastError}</Alert>
      )}
      {webhook.missed > 0 && (
        <Alert color="orange">
          {counted(webhook.missed, 'event')} waited too long, and will never be sent.
        </Alert>
      )}
      <Card>
        <Facts
          of={[
            ['Events', types?.join(', ') ?? 'All'],
            ['Last delivered', lastDeliveredAt ? instant(lastDeliveredAt) : 'Never'],
            ['The old secret signs until', previousSecretExpiresAt && instant(previousSecretExpiresAt)],
          ]}
        />
      </Card>
      <Deliveries webhook={webhook} />
    </Page>
  );
}
