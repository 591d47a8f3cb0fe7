import { Text } from '@mantine/core';
import type { Schemas } from '../api/api';
import { counted, number, sum } from '../ui/format';
import { ReservationLink } from '../ui/links';
import { Card } from '../ui/page';
import { Rows } from '../ui/rows';
import { Status } from '../ui/status';

export type Preview = Schemas['Preview'];

const EFFECTS = [
  ['short', 'Units lost', 'left short'],
  ['moved', 'Units moved', 'moved to other stock'],
  ['covered', 'Units gained', 'given missing units'],
] as const;

/** As in "1 order left short, 3 orders moved to other stock". */
export function summaryOf(preview: Preview): string {
  const parts = EFFECTS.filter(([key]) => preview[key] > 0).map(
    ([key, , words]) => `${preview.complete ? '' : 'at least '}${counted(preview[key], 'order')} ${words}`,
  );
  return (
    parts.join(', ') || (preview.complete ? 'no open order affected' : 'more orders than a preview follows')
  );
}

export function Affected({ of: preview }: { of: Preview }) {
  const { orders } = preview;
  if (orders.length === 0) return null;
  const isCut = EFFECTS.some(
    ([key]) => preview[key] > orders.filter(({ lines }) => lines.some((line) => line[key] > 0)).length,
  );
  return (
    <Card>
      <Rows
        rows={orders}
        pageSize={5}
        keyOf={({ id }) => id}
        columns={[
          { label: 'Order', cell: ({ id, reference }) => <ReservationLink id={id} reference={reference} /> },
          { label: 'Status', phone: 'aside', kind: 'short', cell: ({ status }) => <Status of={status} /> },
          ...EFFECTS.map(
            ([key, label]) =>
              preview[key] > 0 && {
                label,
                count: ({ lines }: Schemas['AffectedOrder']) => sum(lines, (line) => line[key]),
              },
          ),
        ]}
      />
      {isCut && (
        <Text c="dimmed" px="md" py="xs">
          These are the {number(orders.length)} that are worst off.
        </Text>
      )}
    </Card>
  );
}
