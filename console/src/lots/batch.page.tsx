import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { api, LIVE_MS, unwrap } from '../api/api';
import { useCan } from '../api/session';
import { useList } from '../api/use-list';
import { useFilter } from '../ui/filters';
import { counted, number } from '../ui/format';
import { NamedItemLink } from '../ui/links';
import { Card, Figures, Page, Pending, Problem } from '../ui/page';
import { Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { Dialog } from '../work/dialog';
import { BatchForm } from './batch-form';
import { LOT_COLUMNS } from './lot-columns';
import { Trace } from './trace';

const BACK: [string, string] = ['Lots', '/lots'];

function Serials({ sku, batch }: { sku: string; batch: string }) {
  const list = useList('serials', api.listLots, { sku, batch }, { limit: 10 });
  return (
    <Card title="Serial numbers">
      <Rows
        {...list}
        keyOf={(row) => row.lot}
        columns={LOT_COLUMNS.filter(({ label }) => label !== 'Item')}
        empty={['None has arrived', 'If some should have, check the code.']}
      />
    </Card>
  );
}

export default function BatchPage() {
  const can = useCan();
  const [[sku = ''], [code = '']] = [useFilter('sku'), useFilter('batch')];
  const { data: batch, error } = useQuery({
    queryKey: ['batch', sku, code],
    queryFn: () => unwrap(api.getBatch(sku, code)),
    refetchInterval: LIVE_MS,
  });
  const title = `Batch ${code}`;
  if (!batch) return <Pending title={title} back={BACK} error={error} />;
  const { status, note, serials, onHand, serialsWithoutBatch } = batch;
  return (
    <Page
      title={title}
      back={BACK}
      badges={<Status of={status} />}
      about={<NamedItemLink sku={sku} />}
      actions={
        (status === 'recalled' ? can.admin : can.warehouse) && (
          <Dialog label="Change status" title={`Status of batch ${code}`}>
            <BatchForm of={batch} />
          </Dialog>
        )
      }
    >
      <Problem error={error} />
      {note && (
        <Alert color={status === 'active' ? 'gray' : 'orange'} role="note">
          {note}
        </Alert>
      )}
      {status !== 'active' && serialsWithoutBatch > 0 && (
        <Alert color="red" role="note">
          This item has {counted(serialsWithoutBatch, 'serial number')} with no batch on record. Check those
          packs by hand.
        </Alert>
      )}
      <Figures
        of={[
          { label: 'Serial numbers', value: number(serials) },
          { label: 'On hand', value: number(onHand) },
        ]}
      />
      <Trace of={{ sku, batch: code }} />
      <Serials sku={sku} batch={code} />
    </Page>
  );
}
