import { Checkbox, Group, Text, TextInput } from '@mantine/core';
import { RemoveButton } from '../ui/buttons';
import { DateInput, WholeInput } from '../ui/fields';
import { ItemName } from '../ui/links';
import { Rows } from '../ui/rows';
import { type Line, warningOf } from './receipt';

export function Lines({
  lines,
  today,
  onChange,
}: {
  lines: Line[];
  today: string;
  onChange: (lines: Line[]) => void;
}) {
  const edit = (line: Line, changes: Partial<Line>) =>
    onChange(lines.map((it) => (it === line ? { ...it, ...changes } : it)));
  const field = (line: Line, key: 'lot' | 'expiresOn' | 'quantity', label: string) => ({
    'aria-label': `${label} of ${line.sku}`,
    value: line[key],
    onChange: (event: { currentTarget: HTMLInputElement }) =>
      edit(line, { [key]: event.currentTarget.value }),
  });
  return (
    <Rows
      rows={lines}
      keyOf={(line) => line.id}
      empty={[
        'Nothing scanned yet',
        'Each scan adds one unit. A GS1 barcode brings its lot and expiry date.',
      ]}
      columns={[
        {
          label: 'Item',
          cell: (line) => (
            <>
              <ItemName sku={line.sku} />
              <Text size="xs" fw={500} c="var(--mantine-color-red-text)">
                {warningOf(line, today)}
              </Text>
            </>
          ),
        },
        {
          label: 'Lot or serial',
          width: 180,
          phone: 'wide',
          cell: (line) =>
            line.tracking !== 'none' && (
              <TextInput required autoComplete="off" {...field(line, 'lot', 'Lot')} />
            ),
        },
        {
          label: 'Expires',
          width: 280,
          phone: 'wide',
          cell: (line) =>
            line.tracking !== 'none' && (
              <Group gap="xs" wrap="nowrap">
                <DateInput flex={1} disabled={line.undated} {...field(line, 'expiresOn', 'Expiry date')} />
                <Checkbox
                  label="No expiry"
                  size="xs"
                  checked={line.undated}
                  onChange={(event) => edit(line, { undated: event.currentTarget.checked, expiresOn: '' })}
                />
              </Group>
            ),
        },
        {
          label: 'Quantity',
          width: 120,
          cell: (line) => (
            <WholeInput
              required
              readOnly={line.tracking === 'serial'}
              {...field(line, 'quantity', 'Quantity')}
            />
          ),
        },
        {
          label: 'Remove',
          phone: 'aside',
          kind: 'actions',
          width: 60,
          cell: (line) => <RemoveButton onClick={() => onChange(lines.filter((it) => it !== line))} />,
        },
      ]}
    />
  );
}
