import { number } from '../ui/format';
import { NamedItemLink, LotLink } from '../ui/links';
import { Rows } from '../ui/rows';
import { Expiry } from '../ui/status';
import { keyOfUnits, type Units } from './allocations';

interface Props {
  units: Units[];
  /** Those of them that have left. */
  shipped?: Units[];
  /** All on one page, as for printing. */
  whole?: boolean;
}

export function PickList({ units, shipped = [], whole }: Props) {
  const gone = new Map(shipped.map((it) => [keyOfUnits(it), it.quantity]));
  const tracked = units.some(({ lot }) => lot !== null);
  return (
    <Rows
      rows={units}
      pageSize={whole ? undefined : 200}
      keyOf={keyOfUnits}
      columns={[
        { label: 'Item', cell: ({ sku }) => <NamedItemLink sku={sku} /> },
        tracked && { label: 'Lot', width: 180, cell: ({ sku, lot }) => <LotLink sku={sku} lot={lot} /> },
        tracked && {
          label: 'Expires',
          kind: 'short',
          width: 140,
          cell: (row) => <Expiry on={row.expiresOn} at={row.location} />,
        },
        {
          label: 'Quantity',
          kind: 'number',
          width: 110,
          cell: (row) => (
            <>
              {number(row.quantity)}
              <span className="tick" />
            </>
          ),
        },
        gone.size > 0 && { label: 'Shipped', width: 110, count: (row) => gone.get(keyOfUnits(row)) ?? 0 },
      ]}
    />
  );
}
