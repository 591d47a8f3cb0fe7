import { NamedItemLink, LotLink } from '../ui/links';
import { Rows } from '../ui/rows';
import { Expiry } from '../ui/status';
import { keyOfUnits, type Units } from './allocations';

export function PickList({ units }: { units: Units[] }) {
  const tracked = units.some(({ lot }) => lot !== null);
  return (
    <Rows
      rows={units}
      pageSize={200}
      keyOf={keyOfUnits}
      columns={[
        { label: 'Item', cell: ({ sku }) => <NamedItemLink sku={sku} /> },
        tracked && { label: 'Lot', width: 180, cell: ({ sku, lot }) => <LotLink sku={sku} lot={lot} /> },
        tracked && {
          label: 'Expires',
          kind: 'short',
          width: 140,
          cell: ({ expiresOn }) => <Expiry on={expiresOn} />,
        },
        { label: 'Quantity', width: 110, count: (row) => row.quantity },
      ]}
    />
  );
}
