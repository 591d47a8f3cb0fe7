import type { Schemas } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { counted, number, signed } from '../ui/format';
import { Card, Figures } from '../ui/page';
import { Rows, Sub } from '../ui/rows';
import { Expiry } from '../ui/status';
import { MEANINGS, plainly } from './words';

type Import = Schemas['Import'];

const cellOf = ({ row, column }: Schemas['ImportRowRemark']): string =>
  [row !== null && `Row ${row}`, column].filter(Boolean).join(', ');

/** One cause, however many rows it concerns. */
export function Cause({ of: cause }: { of: Schemas['ImportRemark'] }) {
  const others = cause.samples
    .slice(1)
    .map(({ row, value }) =>
      [row !== null && `row ${row}`, value !== cause.value && value].filter(Boolean).join(': '),
    )
    .filter(Boolean);
  const more =
    cause.count > 1 &&
    `${number(cause.count - 1)} more like it${others.length > 0 ? ` (${others.join(', ')})` : ''}`;
  return (
    <div>
      {plainly(cause.message)}
      <Sub>{[cellOf(cause), more].filter(Boolean).join(' · ')}</Sub>
    </div>
  );
}

const Causes = ({ title, rows }: { title: string; rows: Schemas['ImportRemark'][] }) =>
  rows.length > 0 && (
    <Card title={title}>
      <Rows
        rows={rows}
        pageSize={10}
        keyOf={(_row, at) => at}
        columns={[{ label: 'Cause', cell: (row) => <Cause of={row} /> }]}
      />
    </Card>
  );

export const Notes = ({ of }: { of: Import }) => (
  <Causes title={counted(of.noteCount, 'note')} rows={of.notes} />
);

export const Problems = ({ of }: { of: Import }) => (
  <Causes title={counted(of.problemCount, 'problem')} rows={of.problems} />
);

export const Summary = ({ of: { mode, rows, skipped, summary } }: { of: Import }) => (
  <Figures
    of={[
      {
        label: 'Rows',
        value: number(rows),
        hint: `${number(skipped)} skipped, ${number(summary.unchanged)} unchanged`,
      },
      ...(mode === 'items'
        ? [
            { label: 'New items', value: number(summary.newItems) },
            { label: 'Changed items', value: number(summary.changedItems ?? 0) },
          ]
        : [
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
          ]),
    ]}
  />
);

interface ChangesProps {
  of: Import;
  title: string;
}

const LISTED = 100;

const ItemChanges = ({ of: { itemChanges = [] }, title }: ChangesProps) => (
  <Card title={title} aside={itemChanges.length === LISTED && <Sub>The first {LISTED} changes</Sub>}>
    <Rows
      rows={itemChanges}
      pageSize={10}
      keyOf={(_change, at) => at}
      empty={['No settings change']}
      columns={[
        { label: 'SKU', cell: ({ sku }) => sku },
        { label: 'Row', kind: 'short', phone: 'hidden', cell: ({ row }) => row },
        { label: 'Setting', cell: ({ field }) => MEANINGS[field] },
        { label: 'Before', cell: ({ before }) => before },
        { label: 'After', cell: ({ after }) => after },
      ]}
    />
  </Card>
);

export const Changes = (props: ChangesProps) =>
  props.of.mode === 'items' ? <ItemChanges {...props} /> : <StockChanges {...props} />;

function StockChanges({ of: { changes, summary }, title }: ChangesProps) {
  const placeOf = useLocationNames();
  const all = summary.increased + summary.decreased;
  return (
    <Card
      title={title}
      aside={all > changes.length && <Sub>{`The first ${changes.length} of ${number(all)} changes`}</Sub>}
    >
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
          changes.some(({ lot }) => lot !== null) && {
            label: 'Expires',
            kind: 'short',
            cell: ({ lot, expiresOn, location }) =>
              expiresOn ? <Expiry on={expiresOn} at={location} /> : lot !== null && 'Not in the file',
          },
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
