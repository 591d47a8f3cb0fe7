import { Text } from '@mantine/core';
import { api, LIVE_MS, type Schemas } from '../api/api';
import { useList } from '../api/use-list';
import { ActionButton } from '../ui/buttons';
import { Dialog, DialogForm } from '../ui/dialog';
import { Filters, useFilter, Views } from '../ui/filters';
import { instant, number, optionsOf } from '../ui/format';
import { Card } from '../ui/page';
import { RowActions, Rows, SMALL, Sub } from '../ui/rows';
import { Status } from '../ui/status';

const STATUSES: Schemas['Delivery']['status'][] = ['pending', 'delivered', 'dead', 'discarded'];

const DeadActions = ({ id }: { id: string }) => (
  <RowActions>
    <Dialog label="Discard dead" title="Discard dead deliveries" {...SMALL}>
      <DialogForm
        submit="Discard"
        danger
        run={(options) => api.discardDeadDeliveries(id, options)}
        done={({ count }) => `Discarded ${number(count)}`}
      >
        <Text>The endpoint will not be told of these events.</Text>
      </DialogForm>
    </Dialog>
    <ActionButton
      size="xs"
      run={(options) => api.retryDeadDeliveries(id, options)}
      done={({ count }) => `Sending ${number(count)} again`}
    >
      Retry all dead
    </ActionButton>
  </RowActions>
);

export function Deliveries({ webhook: { id, dead } }: { webhook: Schemas['Webhook'] }) {
  const [status, setStatus] = useFilter('status', STATUSES);
  const list = useList(
    'deliveries',
    ({ cursor, limit }, options) => api.listDeliveries(id, { status, cursor, limit }, options),
    { id, status },
    { limit: 25, refetchInterval: LIVE_MS },
  );
  return (
    <Card title="Deliveries" aside={dead > 0 && <DeadActions id={id} />}>
      <Filters>
        <Views label="Status" value={status} onChange={setStatus} options={optionsOf(STATUSES)} />
      </Filters>
      <Rows
        {...list}
        keyOf={(row) => row.id}
        empty={['No deliveries']}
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
              row.status !== 'pending' && (
                <ActionButton
                  {...SMALL}
                  run={(options) => api.retryDelivery(row.id, options)}
                  done="Sending again"
                >
                  Send again
                </ActionButton>
              ),
          },
        ]}
      />
    </Card>
  );
}
