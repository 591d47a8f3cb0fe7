import { useState } from 'react';
import { WholeInput, wholeOrNull } from '../ui/fields';
import { sum } from '../ui/format';
import { ItemName } from '../ui/links';
import { Card } from '../ui/page';
import { type Column, Rows } from '../ui/rows';

interface Offered {
  sku: string;
  quantity: number;
}

type Entry<Row> = Row & { typed: string };

/** A quantity to type for each row. The rows are those of the moment when the form opened. */
export function useQuantities<Row extends Offered>(offered: Row[], start: 'full' | 'empty') {
  const [rows, setRows] = useState<Entry<Row>[]>(
    offered.map((row) => ({ ...row, typed: start === 'full' ? String(row.quantity) : '' })),
  );
  const chosen = rows
    .map((row) => ({ ...row, quantity: wholeOrNull(row.typed) ?? 0 }))
    .filter(({ quantity }) => quantity !== 0);
  return {
    rows,
    chosen,
    total: sum(chosen, ({ quantity }) => quantity || 0),
    edit: (row: Entry<Row>, changes: Partial<Row> | { typed: string }) =>
      setRows(rows.map((it) => (it === row ? { ...it, ...changes } : it))),
  };
}

interface Props<Row> {
  of: { rows: Row[]; edit: (row: Row, changes: { typed: string }) => void };
  /** The heading of the most that each row allows. */
  most: string;
  columns?: (Column<NoInfer<Row>> | false)[];
}

export function Quantities<Row extends Entry<Offered>>({
  of: { rows, edit },
  most,
  columns = [],
}: Props<Row>) {
  return (
    <Card>
      <Rows
        rows={rows}
        pageSize={25}
        keyOf={(_row, at) => at}
        columns={[
          {
            label: 'Item',
            cell: ({ sku }) => <ItemName sku={sku} />,
          },
          ...columns,
          { label: most, count: (row) => row.quantity },
          {
            label: 'Quantity',
            width: 120,
            cell: (row) => (
              <WholeInput
                aria-label={`Quantity of ${row.sku}`}
                placeholder="0"
                data-autofocus
                value={row.typed}
                onChange={(event) => edit(row, { typed: event.currentTarget.value })}
              />
            ),
          },
        ]}
      />
    </Card>
  );
}
