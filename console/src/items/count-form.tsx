import { Group, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, refusalOf, type Schemas, unwrap } from '../api/api';
import { useLocationNames, useLocations } from '../api/lookups';
import { DialogForm } from '../ui/dialog';
import { orNull, WholeInput, wholeOrNull } from '../ui/fields';
import { contains, counted, signed } from '../ui/format';
import { Card, Loading, Problem } from '../ui/page';
import { NO_MATCH, Rows } from '../ui/rows';
import { useLease } from './use-lease';

type Shelf = Pick<Schemas['Balance'], 'location' | 'lot' | 'onHand'>;

/** It includes the on hand, so a figure typed against an older one is dropped and must be counted again. */
const keyOf = ({ location, lot, onHand }: Shelf): string => JSON.stringify([location, lot, onHand]);

function Sheet({ item: { sku, tracking }, leaseToken }: { item: Schemas['Item']; leaseToken: string }) {
  const placeOf = useLocationNames();
  const locations = useLocations();
  const [typed, setTyped] = useState<Record<string, string>>({});
  const [note, setNote] = useState('');
  const [sought, setSought] = useState<string>();
  // Never refreshed behind the counter's back: `expected` must be what was on hand when the count began.
  const {
    data: stock,
    error,
    refetch,
  } = useQuery({
    queryKey: ['count', sku],
    queryFn: () => unwrap(api.getStock(sku)),
    staleTime: 'static',
    gcTime: 0,
  });
  if (!stock || !locations.data) return <Loading error={error ?? locations.error} />;

  const tracked = tracking !== 'none';
  const shelves: Shelf[] = tracked
    ? stock.lots
    : locations.data.map(
        ({ code }) =>
          stock.lots.find(({ location }) => location === code) ?? { location: code, lot: null, onHand: 0 },
      );
  const countOf = (shelf: Shelf) => wholeOrNull(typed[keyOf(shelf)] ?? '');
  const lines = shelves.flatMap((shelf) => {
    const setTo = countOf(shelf);
    return setTo === null
      ? []
      : { sku, location: shelf.location, lot: shelf.lot, setTo, expected: shelf.onHand };
  });
  return (
    <DialogForm
      submit="Save the count"
      disabled={lines.length === 0}
      run={(options) =>
        api.adjustStock({ reason: 'counted', note: orNull(note), lines }, { ...options, leaseToken })
      }
      done={(saved) =>
        `Count saved, with ${counted(saved.lines.filter(({ delta }) => delta !== 0).length, 'difference')}`
      }
      onError={(failure) => {
        if (refusalOf(failure)?.code === 'stale_count') void refetch();
      }}
    >
      <Group justify="space-between">
        <Text c="dimmed" flex="1 1 280px">
          Nobody else can adjust this item while you count. Include units that are set aside for orders, and
          leave empty what you did not count.
        </Text>
        {shelves.length > 10 && (
          <TextInput
            aria-label="Find a lot or location"
            placeholder="Find a lot or location"
            value={sought ?? ''}
            onChange={(event) => setSought(event.currentTarget.value)}
          />
        )}
      </Group>
      <Card>
        <Rows
          key={sought}
          rows={shelves.filter(({ lot, location }) =>
            contains(`${lot ?? ''} ${placeOf(location)}`, sought ?? ''),
          )}
          pageSize={25}
          keyOf={keyOf}
          empty={sought ? NO_MATCH : ['No lots on hand', 'Receive a lot before you count it.']}
          columns={[
            { label: 'Location', cell: (row) => placeOf(row.location) },
            tracked && { label: 'Lot', cell: (row) => row.lot },
            { label: 'Expected', count: (row) => row.onHand },
            {
              label: 'Counted',
              width: 130,
              cell: (row) => (
                <WholeInput
                  aria-label={`Counted: ${[placeOf(row.location), row.lot].filter(Boolean).join(', ')}`}
                  autoFocus={row === shelves[0] && sought === undefined}
                  value={typed[keyOf(row)] ?? ''}
                  onChange={({ currentTarget }) => setTyped({ ...typed, [keyOf(row)]: currentTarget.value })}
                />
              ),
            },
            {
              label: 'Difference',
              kind: 'number',
              cell: (row) => signed((countOf(row) ?? row.onHand) - row.onHand || 0),
            },
          ]}
        />
      </Card>
      <TextInput label="Note" value={note} onChange={(event) => setNote(event.currentTarget.value)} />
    </DialogForm>
  );
}

export function CountForm({ item }: { item: Schemas['Item'] }) {
  const { token, error = null } = useLease(item.sku);
  if (!token) return <Loading error={error} />;
  return (
    <>
      <Problem error={error} />
      <Sheet item={item} leaseToken={token} />
    </>
  );
}
