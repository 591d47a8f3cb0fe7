import { WholeInput, wholeOrNull } from '../ui/fields';
import { sum } from '../ui/format';
import { ItemName } from '../ui/links';
import { Card } from '../ui/page';
import { type Column, Rows } from '../ui/rows';
import { useDraft } from '../work/draft';

interface Offered {
  sku: string;
  quantity: number;
}

type Entry<Row> = Row & { typed: string };

/** A quantity to type for each row. All start empty, so that nothing happens to a row that was not chosen. */
export function useQuantities<Row extends Offered>(offered: Row[]) {
  const [rows, set, latest] = useDraft<Entry<Row>[]>(
    'quantities',
    offered.map((row) => ({ ...row, typed: '' })),
  );
  const chosen = rows
    .map((row) => ({ ...row, quantity: wholeOrNull(row.typed) ?? 0 }))
    .filter(({ quantity }) => quantity !== 0);
  return {
    rows,
    chosen,
    set,
    latest,
    fill: () => set(rows.map((row) => ({ ...row, typed: row.quantity > 0 ? String(row.quantity) : '' }))),
    total: sum(chosen, ({ quantity }) => quantity || 0),
    edit: (row: Entry<Row>, changes: Partial<Row> | { typed: string }) =>
      set(rows.map((it) => (it === row ? { ...it, ...changes } : it))),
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
