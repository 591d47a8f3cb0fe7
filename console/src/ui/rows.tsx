import { Box, Button, Group, Stack, Table, Text, ThemeIcon, VisuallyHidden } from '@mantine/core';
import { type Icon, IconChevronLeft, IconChevronRight, IconInbox } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { number } from './format';
import { Loading } from './page';

export type Column<Row> = {
  label: string;
  /** `short` is text that should not wrap. */
  kind?: 'text' | 'short' | 'number' | 'actions';
  /** On a phone: left out, given a line of its own, or put beside the first column. */
  phone?: 'hidden' | 'wide' | 'aside';
  width?: number;
} & ({ cell: (row: Row) => ReactNode } | { count: (row: Row) => number });

const Count = ({ of }: { of: number }) =>
  of === 0 ? (
    <Text span inherit c="dimmed">
      0
    </Text>
  ) : (
    number(of)
  );

const withCell = <Row,>(column: Column<Row>) =>
  'cell' in column
    ? column
    : { kind: 'number', ...column, cell: (row: Row) => <Count of={column.count(row)} /> };

interface Props<Row> {
  rows: Row[] | undefined;
  columns: (Column<Row> | false)[];
  keyOf: (row: Row, index: number) => string | number;
  empty?: [title: string, advice?: ReactNode];
  error?: Error | null;
  /** The rows are those of the last search or page, while the next ones load. */
  stale?: boolean;
  previous?: () => void;
  next?: () => void;
  /** Splits rows that are all at hand into pages. */
  pageSize?: number;
}

export const NO_MATCH: [string, string] = ['Nothing matches', 'Try another search or filter.'];

export const NO_EXACT_MATCH: [string, string] = [
  'Nothing matches',
  'A SKU must be typed in full. Or try another filter.',
];

/** A cell's second line. */
export const Sub = ({ children }: { children: ReactNode }) => (
  <Text size="xs" c="dimmed">
    {children}
  </Text>
);

function usePages(count: number, size: number) {
  const [asked, turnTo] = useState(0);
  const last = Math.max(0, Math.ceil(count / size) - 1);
  const page = Math.min(asked, last);
  return {
    from: page * size,
    previous: page > 0 ? () => turnTo(page - 1) : undefined,
    next: page < last ? () => turnTo(page + 1) : undefined,
  };
}

export function Empty({
  title,
  icon: Picture = IconInbox,
  children,
}: {
  title: string;
  icon?: Icon;
  children?: ReactNode;
}) {
  return (
    <Stack align="center" gap={4} py={40} px="md" ta="center">
      <ThemeIcon variant="light" color="gray" size={40} radius="xl" mb={4}>
        <Picture size={22} stroke={1.5} />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text c="dimmed" maw={420}>
        {children}
      </Text>
    </Stack>
  );
}

export function Rows<Row>({
  rows,
  keyOf,
  empty = ['Nothing here'],
  error,
  stale,
  pageSize = Number.MAX_SAFE_INTEGER,
  ...props
}: Props<Row>) {
  const columns = props.columns.filter((column) => column !== false).map(withCell);
  const { from, ...own } = usePages(rows?.length ?? 0, pageSize);
  const { previous = own.previous, next = own.next } = props;
  if (!rows) return <Loading error={error} />;
  return (
    <>
      {error && <Loading error={error} />}
      <Box aria-busy={stale} opacity={stale ? 0.6 : 1} style={{ overflowX: 'auto' }}>
        {rows.length === 0 ? (
          <Empty title={empty[0]}>{empty[1]}</Empty>
        ) : (
          <Table className="rows" horizontalSpacing="md" verticalSpacing={8}>
            <Table.Thead>
              <Table.Tr>
                {columns.map(({ label, kind, width }) => (
                  <Table.Th key={label} data-kind={kind} w={width}>
                    {kind === 'actions' ? <VisuallyHidden>{label}</VisuallyHidden> : label}
                  </Table.Th>
                ))}
              </Table.Tr>
            </Table.Thead>
            <Table.Tbody>
              {rows.slice(from, from + pageSize).map((row, index) => (
                <Table.Tr key={keyOf(row, from + index)}>
                  {columns.map(({ label, cell, kind = 'text', phone }) => (
                    <Table.Td key={label} data-label={label} data-kind={kind} data-phone={phone}>
                      {cell(row)}
                    </Table.Td>
                  ))}
                </Table.Tr>
              ))}
            </Table.Tbody>
          </Table>
        )}
      </Box>
      {(previous ?? next) && (
        <Group justify="flex-end" gap="xs" px="md" py="xs">
          {rows.length > pageSize && (
            <Text c="dimmed" flex={1}>
              {number(from + 1)}–{number(Math.min(from + pageSize, rows.length))} of {number(rows.length)}
            </Text>
          )}
          <Button
            variant="default"
            size="xs"
            leftSection={<IconChevronLeft size={14} />}
            disabled={!previous}
            onClick={stale ? undefined : previous}
          >
            Previous
          </Button>
          <Button
            variant="default"
            size="xs"
            rightSection={<IconChevronRight size={14} />}
            disabled={!next}
            onClick={stale ? undefined : next}
          >
            Next
          </Button>
        </Group>
      )}
    </>
  );
}

export const RowActions = ({ children }: { children: ReactNode }) => (
  <Group gap={6} wrap="nowrap" display="inline-flex">
    {children}
  </Group>
);

/** The look of a button inside a row. */
export const SMALL = { variant: 'default', size: 'xs' } as const;
