import type { Schemas } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { counted, number, signed } from '../ui/format';
import { Card, Figures } from '../ui/page';
import { type Column, Rows } from '../ui/rows';

type Import = Schemas['Import'];

export const REMARK_COLUMNS: Column<Schemas['ImportRowRemark']>[] = [
  {
    label: 'Where',
    kind: 'short',
    width: 120,
    cell: ({ row }) => (row === null ? 'The file' : `Row ${row}`),
  },
  { label: 'Column', phone: 'aside', width: 180, cell: ({ column }) => column },
  { label: 'Message', phone: 'wide', cell: ({ message }) => message },
];

export const Summary = ({ of: { rows, skipped, summary } }: { of: Import }) => (
  <Figures
    of={[
      {
        label: 'Rows',
        value: number(rows),
        hint: `${number(skipped)} skipped, ${number(summary.unchanged)} unchanged`,
      },
      {
        label: 'New items',
        value: number(summary.newItems),
        hint: `And ${counted(summary.newLots, 'new lot')}`,
      },
      {
        label: 'Units added',
        value: number(summary.unitsAdded),
        hint: `To ${counted(summary.increased, 'balance')}`,
      },
      {
        label: 'Units removed',
        value: number(summary.unitsRemoved),
        hint: `From ${counted(summary.decreased, 'balance')}`,
      },
    ]}
  />
);

export function Changes({ of: { changes, summary } }: { of: Import }) {
  const placeOf = useLocationNames();
  const all = summary.increased + summary.decreased;
  return (
    <Card title={all > changes.length ? `The first ${changes.length} of ${number(all)} changes` : 'Changes'}>
      <Rows
        rows={changes}
        pageSize={10}
        keyOf={(_change, at) => at}
        empty={['No stock changes']}
        columns={[
          { label: 'SKU', cell: ({ sku }) => sku },
          { label: 'Row', kind: 'short', phone: 'hidden', cell: ({ row }) => row ?? 'Left out' },
          { label: 'Location', cell: ({ location }) => placeOf(location) },
          changes.some(({ lot }) => lot !== null) && { label: 'Lot', cell: ({ lot }) => lot },
          { label: 'Before', count: (change) => change.before },
          { label: 'After', count: (change) => change.after },
          {
            label: 'Difference',
            kind: 'number',
            phone: 'hidden',
            cell: ({ before, after }) => signed(after - before),
          },
        ]}
      />
    </Card>
  );
}
