import { Text } from '@mantine/core';
import type { Schemas } from '../api/api';
import { BatchLink, LotLink, NamedItemLink } from '../ui/links';
import type { Column } from '../ui/rows';
import { Expiry } from '../ui/status';
import { LotStatus } from './lot-status';

export const LOT_COLUMNS: Column<Schemas['ListedLot']>[] = [
  {
    label: 'Lot',
    cell: (row) => (
      <>
        <LotLink sku={row.sku} lot={row.lot} row />
        {row.batch && (
          <Text size="xs">
            <BatchLink {...row} />
          </Text>
        )}
      </>
    ),
  },
  {
    label: 'Item',
    phone: 'wide',
    cell: (row) => <NamedItemLink sku={row.sku} />,
  },
  { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <LotStatus of={row} /> },
  {
    label: 'Expires',
    kind: 'short',
    cell: (row) => <Expiry on={row.expiresOn} daysLeft={row.daysLeft} />,
  },
  { label: 'On hand', count: (row) => row.onHand },
  { label: 'Allocated', count: (row) => row.held + row.committed, phone: 'hidden' },
];
