import { Anchor, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { LIVE_MS, type Schemas } from '../api/api';
import { TRANSIT, useLocationNames } from '../api/lookups';
import { useCan } from '../api/session';
import { readBalances } from '../api/stock';
import { Dialog } from '../work/dialog';
import { Search, useFilter } from '../ui/filters';
import { contains } from '../ui/format';
import { LotLink } from '../ui/links';
import { Card } from '../ui/page';
import { NO_MATCH, RowActions, Rows, SMALL } from '../ui/rows';
import { Expiry, Status } from '../ui/status';
import { TransferForm, WriteOffForm } from './balance-forms';

/** An item may have tens of thousands of serial numbers. The rest are read only when they are asked for. */
export const FIRST_BALANCES = 200;

function statusOf({ status, unsellableBecause }: Schemas['Balance']): string {
  if (status !== 'active') return status;
  return unsellableBecause
    ? {
        expired: 'past_expiry',
        shortDated: 'short_dated',
        quarantined: 'quarantined',
        closed: 'not_selling',
        inTransit: 'in_transit',
      }[unsellableBecause]
    : 'sellable';
}

export function Balances({
  item: { sku, tracking },
  stock: { lots: first, nextCursor },
}: {
  item: Schemas['Item'];
  stock: Schemas['Stock'];
}) {
  const can = useCan();
  const placeOf = useLocationNames();
  const [sought] = useFilter('lot');
  const [wantsAll, { open: showAll }] = useDisclosure();
  const needsAll = nextCursor !== null && (wantsAll || sought !== undefined);
  const all = useQuery({
    queryKey: ['balances', sku],
    queryFn: ({ signal }) => readBalances(sku, signal),
    enabled: needsAll,
    refetchInterval: 6 * LIVE_MS,
  });
  const rows = (needsAll ? all.data : first)?.filter(({ lot }) => contains(lot, sought ?? ''));
  const tracked = tracking !== 'none';
  return (
    <Card
      title={tracked ? 'Stock by location and lot' : 'Stock by location'}
      aside={tracked && <Search name="lot" label="Find a lot" main narrow />}
    >
      <Rows
        key={sought}
        rows={rows}
        error={all.error}
        pageSize={10}
        keyOf={({ location, lot }) => `${location} ${lot ?? ''}`}
        empty={sought ? NO_MATCH : ['Nothing on hand', 'Receive a delivery, or count what is there.']}
        columns={[
          {
            label: 'Location',
            cell: (row) => (
              <Text span inherit fw={500}>
                {placeOf(row.location)}
              </Text>
            ),
          },
          tracked && {
            label: tracking === 'serial' ? 'Serial number' : 'Lot',
            cell: (row) => <LotLink sku={sku} lot={row.lot} />,
          },
          tracked && {
            label: 'Expires',
            kind: 'short',
            cell: (row) => <Expiry on={row.expiresOn} at={row.location} />,
          },
          { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <Status of={statusOf(row)} /> },
          { label: 'On hand', count: (row) => row.onHand },
          { label: 'Allocated', phone: 'hidden', count: (row) => row.held + row.committed },
          { label: 'Available', count: (row) => row.available },
          can.warehouse && {
            label: 'Actions',
            kind: 'actions',
            cell: (row) =>
              row.location !== TRANSIT && (
                <RowActions>
                  <Dialog label="Transfer" {...SMALL}>
                    <TransferForm sku={sku} balance={row} />
                  </Dialog>
                  <Dialog label="Write off" {...SMALL}>
                    <WriteOffForm sku={sku} balance={row} />
                  </Dialog>
                </RowActions>
              ),
          },
        ]}
      />
      {nextCursor !== null && !needsAll && (
        <Text c="dimmed" px="md" py="xs">
          These are the {FIRST_BALANCES} that expire first.{' '}
          <Anchor component="button" onClick={showAll}>
            Show all
          </Anchor>
        </Text>
      )}
    </Card>
  );
}
