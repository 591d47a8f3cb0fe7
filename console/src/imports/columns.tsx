import { Group, NativeSelect } from '@mantine/core';
import type { Schemas } from '../api/api';
import { LocationSelect } from '../ui/fields';
import { Rows } from '../ui/rows';
import type { Choice } from './options';
import { meaningsIn } from './words';

const COUNTS = ['on_hand', 'available', 'uncommitted'];

interface Props {
  of: Schemas['Import'];
  onAnswer: (choice: Choice) => void;
}

function Meaning({ column, of: { locations, mode }, onAnswer }: Props & { column: Schemas['ImportColumn'] }) {
  const { heading, field, location } = column;
  const place = locations.find(({ name }) => name === location)?.code ?? location ?? '';
  const answer = (meaning: string, at: string) =>
    onAnswer({
      option: 'column',
      value: `${heading}=${meaning}${at && COUNTS.includes(meaning) ? `@${at}` : ''}`,
    });
  const isCount = field !== null && COUNTS.includes(field);
  return (
    <Group gap="xs" grow>
      <NativeSelect
        aria-label={heading}
        data={Object.entries(meaningsIn(mode)).map(([value, label]) => ({ value, label }))}
        value={field ?? 'ignore'}
        variant={field ? 'default' : 'filled'}
        onChange={(event) => answer(event.currentTarget.value, place)}
      />
      {mode !== 'items' && (isCount || field === null) && (
        <LocationSelect
          aria-label={`Location counted in ${heading}`}
          none={isCount ? "At each row's location" : 'Or a quantity at…'}
          variant={field ? 'default' : 'filled'}
          value={isCount ? place : ''}
          onChange={(event) => answer(field ?? 'on_hand', event.currentTarget.value)}
        />
      )}
    </Group>
  );
}

export const Columns = (props: Props) => (
  <Rows
    rows={props.of.columns.filter(({ heading }) => heading)}
    pageSize={15}
    keyOf={(_column, at) => at}
    columns={[
      { label: 'Heading', cell: ({ heading }) => heading },
      { label: 'Holds', phone: 'wide', cell: ({ samples }) => samples.slice(0, 3).join(', ') },
      {
        label: 'Read as',
        width: 460,
        phone: 'wide',
        cell: (column) => <Meaning {...props} column={column} />,
      },
    ]}
  />
);
