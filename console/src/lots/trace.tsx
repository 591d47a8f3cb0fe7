import { api, type Schemas } from '../api/api';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { ReservationLink } from '../ui/links';
import { Card } from '../ui/page';
import { type Column, Rows } from '../ui/rows';
import { Status } from '../ui/status';

export const TRACE_COLUMNS: Column<Schemas['Trace']>[] = [
  { label: 'Order', cell: (row) => <ReservationLink id={row.reservationId} reference={row.reference} /> },
  { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <Status of={row.status} /> },
  { label: 'Set aside', count: (row) => row.quantity - row.fulfilled },
  { label: 'Shipped', count: (row) => row.fulfilled },
  { label: 'Returned', count: (row) => row.returned, phone: 'hidden' },
];

export function Trace({ of }: { of: { sku: string } & ({ lot: string } | { batch: string }) }) {
  const [code, trace] = 'lot' in of ? [of.lot, api.traceLot] : [of.batch, api.traceBatch];
  const list = useList(
    'trace',
    ({ cursor, limit }, options) => trace(of.sku, code, { cursor, limit }, options),
    of,
    { limit: 10 },
  );
  return (
    <Card
      title="Orders that hold or received it"
      aside={
        <Download size="xs" name={`trace ${of.sku} ${code}.csv`} read={() => api.exportTrace(of)}>
          Download the trace
        </Download>
      }
    >
      <Rows
        {...list}
        keyOf={(order) => order.reservationId}
        columns={TRACE_COLUMNS}
        empty={['No orders', 'No order holds or has received it.']}
      />
    </Card>
  );
}
