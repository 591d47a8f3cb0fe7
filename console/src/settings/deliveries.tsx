import { Text } from '@mantine/core';
import { api, type Schemas } from '../api/api';
import { useList } from '../api/use-list';
import { ActionButton } from '../ui/buttons';
import { Dialog, DialogForm, registerForms } from '../work/dialog';
import { Filters, useFilter, Views } from '../ui/filters';
import { instant, number, optionsOf } from '../ui/format';
import { Card } from '../ui/page';
import { NO_MATCH, RowActions, Rows, SMALL, Sub } from '../ui/rows';
import { Status } from '../ui/status';

const STATUSES: Schemas['Delivery']['status'][] = ['pending', 'delivered', 'dead', 'discarded'];

const DiscardForm = ({ id }: { id: string }) => (
  <DialogForm
    submit="Discard"
    danger
    run={(options) => api.discardDeadDeliveries(id, options)}
    done={({ count }) => `Discarded ${number(count)}`}
  >
    <Text>The endpoint will not be told of these events.</Text>
  </DialogForm>
);

registerForms({ DiscardForm });

const sending = ({ enabled }: Schemas['Webhook'], what: string): string =>
  enabled ? `Sending ${what}` : `The webhook is paused. It will send ${what} once it is resumed.`;

const DeadActions = ({ webhook }: { webhook: Schemas['Webhook'] }) => (
  <RowActions>
    <Dialog label="Discard dead" title="Discard dead deliveries" {...SMALL}>
      <DiscardForm id={webhook.id} />
    </Dialog>
    <ActionButton
      size="xs"
      run={(options) => api.retryDeadDeliveries(webhook.id, options)}
      done={({ count }) => sending(webhook, `${number(count)} again`)}
    >
      Retry all dead
    </ActionButton>
  </RowActions>
);

export function Deliveries({ webhook }: { webhook: Schemas['Webhook'] }) {
  const { id, dead, enabled } = webhook;
  const [status, setStatus] = useFilter('status', STATUSES);
  const list = useList(
    'deliveries',
    ({ cursor, limit }, options) => api.listDeliveries(id, { status, cursor, limit }, options),
    { id, status },
    { limit: 25 },
  );
  return (
    <Card title="Deliveries" aside={dead > 0 && <DeadActions webhook={webhook} />}>
      <Filters>
        <Views label="Status" value={status} onChange={setStatus} options={optionsOf(STATUSES)} />
      </Filters>
      <Rows
        {...list}
        keyOf={(row) => row.id}
        empty={status ? NO_MATCH : ['No deliveries']}
        columns={[
          {
            label: 'Event',
            cell: (row) => (
              <>
                {row.type}
                <Sub>
                  {instant(row.createdAt)} · {row.eventId}
                </Sub>
              </>
            ),
          },
          { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <Status of={row.status} /> },
          { label: 'Attempts', count: (row) => row.attempts },
          { label: 'Last answer', cell: (row) => row.lastError ?? row.lastStatus },
          {
            label: 'Next attempt',
            kind: 'short',
            phone: 'hidden',
            cell: (row) => row.nextAttemptAt && instant(row.nextAttemptAt),
          },
          {
            label: 'Actions',
            kind: 'actions',
            cell: (row) =>
              (enabled || row.status !== 'pending') && (
                <ActionButton
                  {...SMALL}
                  run={(options) => api.retryDelivery(row.id, options)}
                  done={sending(webhook, 'it')}
                >
                  {row.status === 'pending' ? 'Send now' : enabled ? 'Send again' : 'Queue again'}
                </ActionButton>
              ),
          },
        ]}
      />
    </Card>
  );
}
