import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api, LIVE_MS, unwrap } from '../api/api';
import { useCan } from '../api/session';
import { instant } from '../ui/format';
import { LotLink, NamedItemLink, titleOf } from '../ui/links';
import { Card, Facts, Page, Pending, Problem } from '../ui/page';
import { Rows } from '../ui/rows';
import { Dialog } from '../work/dialog';
import { dueOf } from './due';
import { CancelIncomingForm, RescheduleForm } from './forms';
import { ReceiveIncomingForm } from './receive-form';
import { IncomingStatus, Route } from './summary';

const BACK: [string, string] = ['Incoming', '/incoming'];

export default function DeliveryPage() {
  const can = useCan();
  const { id = '' } = useParams();
  const { data: incoming, error } = useQuery({
    queryKey: ['delivery', id],
    queryFn: () => unwrap(api.getIncoming(id)),
    refetchInterval: LIVE_MS,
  });
  if (!incoming) return <Pending title="Delivery" back={BACK} error={error} />;
  const { status, from, lines } = incoming;
  const title = `${from === null ? 'Delivery' : 'Transfer'} ${titleOf(id, incoming.reference)}`;
  return (
    <Page
      title={title}
      back={BACK}
      badges={<IncomingStatus of={incoming} />}
      about={<Route of={incoming} />}
      actions={
        can.warehouse &&
        status === 'open' && (
          <>
            <Dialog label="Cancel the rest" variant="default">
              <CancelIncomingForm incoming={incoming} />
            </Dialog>
            <Dialog label="Change the date" variant="default">
              <RescheduleForm incoming={incoming} />
            </Dialog>
            <Dialog label="Receive" title={`Receive: ${title}`} wide>
              <ReceiveIncomingForm incoming={incoming} />
            </Dialog>
          </>
        )
      }
    >
      <Problem error={error} />
      <Card title="Lines">
        <Rows
          rows={lines}
          pageSize={25}
          keyOf={(_line, at) => at}
          columns={[
            { label: 'Item', cell: ({ sku }) => <NamedItemLink sku={sku} /> },
            lines.some(({ lot }) => lot) && {
              label: 'Lot',
              cell: ({ sku, lot }) => <LotLink sku={sku} lot={lot ?? null} />,
            },
            { label: from === null ? 'Ordered' : 'Sent', count: (line) => line.quantity },
            { label: 'Received', count: (line) => line.received },
            { label: status !== 'cancelled' ? 'Due' : incoming.lost ? 'Lost' : 'Cancelled', count: dueOf },
          ]}
        />
      </Card>
      <Card title="Details">
        <Facts
          of={[
            ['Expected on', incoming.expectedOn],
            ['Sold ahead', incoming.presell ? 'Yes' : 'No'],
            ['Created', `${instant(incoming.createdAt)} by ${incoming.client}`],
            ['Id', id],
          ]}
        />
      </Card>
    </Page>
  );
}
