import { Alert, Anchor, Button, Group, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api, refusalOf, type Schemas } from '../api/api';
import { useLocationNames, useLocations } from '../api/lookups';
import { messageOf } from '../api/messages';
import { readBalances } from '../api/stock';
import { Scanner } from '../scan/scanner';
import { PreviewedForm } from '../previews/previewed-form';
import { LocationSelect, orNull, WholeInput, wholeOrNull } from '../ui/fields';
import { contains, counted, number, signed } from '../ui/format';
import { Card, Loading } from '../ui/page';
import { NO_MATCH, Rows, SMALL } from '../ui/rows';
import { registerForms } from '../work/dialog';
import { Doubt } from '../work/doubt';
import { useDraft, useIsTouched } from '../work/draft';
import { type Figures, keyOf, linesOf, overtaken, type Shelf, shelvesOf, tally, withFigure } from './count';
import { useLease } from './use-lease';

interface Props {
  item: Schemas['Item'];
}

function Sheet({ item, shelves, leaseToken, onMoved }: Props & SheetProps) {
  const { sku, tracking } = item;
  const placeOf = useLocationNames();
  const [figures, setFigures, latest] = useDraft<Figures>('figures', {});
  const [note, setNote] = useDraft('note', '');
  const places = new Set(shelves.filter(({ onHand }) => onHand > 0).map(({ location }) => location));
  const [here, setHere] = useDraft('location', places.size === 1 ? [...places][0]! : '');
  const [sought, setSought] = useState<string>();
  const nameOf = ({ location, lot }: Shelf) => [placeOf(location), lot].filter(Boolean).join(', ');
  const moved = overtaken(figures, shelves);
  const typedAt = (shelf: Shelf) =>
    figures[keyOf(shelf)]?.onHand === shelf.onHand ? figures[keyOf(shelf)]!.typed : '';
  const lines = linesOf(sku, figures);
  return (
    <PreviewedForm
      submit="Save the count"
      scanned
      effect={lines}
      disabled={lines.length === 0 || moved.length > 0}
      run={(options) =>
        api.adjustStock({ reason: 'counted', note: orNull(note), lines }, { ...options, leaseToken })
      }
      done={(saved) =>
        `Count saved, with ${counted(saved.lines.filter(({ delta }) => delta !== 0).length, 'difference')}`
      }
      onError={(failure) => {
        if (refusalOf(failure)?.code === 'stale_count') onMoved();
      }}
    >
      <Text c="dimmed">
        Type the figures, or scan each pack. Include units that are set aside for orders, and leave empty what
        you did not count.
      </Text>
      <Scanner
        among={[sku]}
        autoFocus={false}
        onPack={(pack) => {
          const [next, verdict] = tally(latest(), pack, { sku, shelves, here });
          setFigures(next);
          return verdict;
        }}
      />
      <Group justify="space-between" align="end">
        <LocationSelect
          label="Scans count at"
          none="Choose a location"
          value={here}
          onChange={(event) => setHere(event.currentTarget.value)}
        />
        {shelves.length > 10 && (
          <TextInput
            aria-label="Find a lot or location"
            placeholder="Find a lot or location"
            value={sought ?? ''}
            onChange={(event) => setSought(event.currentTarget.value)}
          />
        )}
      </Group>
      {moved.length > 0 && (
        <Alert color="orange" title="Stock has moved since you counted. Count these again.">
          {moved.map(([figure, shelf]) => (
            <div key={keyOf(shelf)}>
              {nameOf(shelf)}: you counted {figure.typed} of {number(figure.onHand)}, and now{' '}
              {number(shelf.onHand)} are expected.{' '}
              <Anchor
                component="button"
                type="button"
                onClick={() => setFigures(withFigure(figures, shelf, ''))}
              >
                Leave it out
              </Anchor>
            </div>
          ))}
        </Alert>
      )}
      <Card>
        <Rows
          key={sought}
          rows={shelves.filter((shelf) => contains(nameOf(shelf), sought ?? ''))}
          pageSize={25}
          keyOf={keyOf}
          empty={sought ? NO_MATCH : ['No lots on hand', 'Receive a lot before you count it.']}
          columns={[
            { label: 'Location', cell: (row) => placeOf(row.location) },
            tracking !== 'none' && { label: 'Lot', cell: (row) => row.lot },
            { label: 'Expected', count: (row) => row.onHand },
            {
              label: 'Counted',
              width: 130,
              cell: (row) => (
                <WholeInput
                  aria-label={`Counted: ${nameOf(row)}`}
                  autoFocus={row === shelves[0] && sought === undefined}
                  value={typedAt(row)}
                  onChange={(event) => setFigures(withFigure(figures, row, event.currentTarget.value))}
                />
              ),
            },
            {
              label: 'Difference',
              kind: 'number',
              cell: (row) => signed((wholeOrNull(typedAt(row)) ?? row.onHand) - row.onHand || 0),
            },
          ]}
        />
      </Card>
      <Doubt quantities={lines.filter((it) => it.setTo > 2 * it.expected).map(({ setTo }) => setTo)} />
      <TextInput label="Note" value={note} onChange={(event) => setNote(event.currentTarget.value)} />
    </PreviewedForm>
  );
}

interface SheetProps {
  shelves: Shelf[];
  leaseToken: string | undefined;
  onMoved: () => void;
}

export function CountForm({ item }: Props) {
  const lease = useLease(item.sku);
  const [figures] = useDraft<Figures>('figures', {});
  const locations = useLocations();
  // Work that was begun is shown even if someone else has the lease by now.
  const begun = useIsTouched() || lease.token !== undefined;
  // Never refreshed behind the counter's back: what is expected must be what was on hand when the count began.
  const stock = useQuery({
    queryKey: ['count', item.sku],
    queryFn: ({ signal }) => readBalances(item.sku, signal),
    enabled: begun,
    staleTime: 'static',
    gcTime: 0,
  });
  const problem = lease.error && (
    <Alert color="red" mb="md">
      <Group justify="space-between">
        <Text>{messageOf(lease.error)}</Text>
        <Button {...SMALL} onClick={lease.retry}>
          Take the lease
        </Button>
      </Group>
    </Alert>
  );
  if (!stock.data || !locations.data) return problem ?? <Loading error={stock.error ?? locations.error} />;
  return (
    <>
      {problem}
      <Sheet
        item={item}
        shelves={shelvesOf(stock.data, item.tracking === 'none' ? locations.data : [], figures)}
        leaseToken={lease.token}
        onMoved={() => void stock.refetch()}
      />
    </>
  );
}

registerForms({ CountForm });
