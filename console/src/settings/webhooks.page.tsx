import { api } from '../api/api';
import { useList } from '../api/use-list';
import { Dialog } from '../work/dialog';
import { capped, instant } from '../ui/format';
import { To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { Rows, Sub } from '../ui/rows';
import { WebhookForm } from './webhook-form';
import { WebhookStatus } from './webhook-status';

export default function WebhooksPage() {
  const list = useList('webhooks', api.listWebhooks, {});
  return (
    <Page
      title="Webhooks"
      actions={
        <Dialog label="New webhook">
          <WebhookForm />
        </Dialog>
      }
    >
      <Card>
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={['No webhooks yet', 'Tell your mail, shipping or ERP system of each change as it happens.']}
          columns={[
            {
              label: 'Endpoint',
              cell: ({ id, url, description }) => (
                <>
                  <To to={`/webhooks/${id}`} row>
                    {url}
                  </To>
                  <Sub>{description}</Sub>
                </>
              ),
            },
            { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <WebhookStatus of={row} /> },
            { label: 'Events', phone: 'hidden', cell: ({ types }) => types?.join(', ') ?? 'All' },
            { label: 'Pending', kind: 'number', cell: ({ pending }) => capped(pending) },
            { label: 'Dead', kind: 'number', cell: ({ dead }) => capped(dead) },
            {
              label: 'Last delivered',
              kind: 'short',
              phone: 'hidden',
              cell: ({ lastDeliveredAt }) => (lastDeliveredAt ? instant(lastDeliveredAt) : 'Never'),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
