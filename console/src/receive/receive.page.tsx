import { Alert, Button, Group, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useSessionStorage } from '@mantine/hooks';
import { useIsMutating, useMutation } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { api, messageOf, newIdempotencyKey, unwrap } from '../api/api';
import { useAction } from '../api/use-action';
import { LocationSelect } from '../ui/fields';
import { useFilter } from '../ui/filters';
import { counted, sum } from '../ui/format';
import { Card, Page, Problem } from '../ui/page';
import { type Draft, emptyDraft, receiptOf, withScan } from './draft';
import { Lines } from './lines';
import { Scanner } from './scanner';

/** Scans and the receipt run one at a time and in order, so a pack scanned while saving starts the next delivery. */
const IN_TURN = { id: 'receive' };

export default function ReceivePage() {
  const [blank] = useState(emptyDraft);
  const [draft, setDraft] = useSessionStorage<Draft>({
    key: 'receive',
    defaultValue: blank,
    getInitialValueInEffect: false,
  });
  // They stay until dismissed, since the person scanning is looking at the boxes.
  const [misses, setMisses] = useState<string[]>([]);
  const scanner = useRef<HTMLInputElement>(null);
  const edit = (changes: Partial<Draft>) => setDraft({ ...draft, ...changes });
  function startAfresh() {
    setDraft(emptyDraft(draft.location));
    scanner.current?.focus();
  }

  const { mutate: scan } = useMutation({
    mutationKey: ['scan'],
    scope: IN_TURN,
    mutationFn: (code: string) => unwrap(api.scan({ code })),
    onSuccess(found) {
      const id = newIdempotencyKey();
      setDraft((now) => ({ ...now, lines: withScan(now.lines, found, id) }));
    },
    onError: (error, code) => setMisses((now) => [...now, `${code}: ${messageOf(error)}`]),
  });
  const scanning = useIsMutating({ mutationKey: ['scan'] }) > 0;
  const units = sum(draft.lines, (line) => Number(line.quantity) || 0);
  const receive = useAction({
    scope: IN_TURN,
    run: (options) => api.adjustStock(receiptOf(draft), options),
    done: ({ lines }) =>
      `Received ${counted(
        sum(lines, (line) => line.delta),
        'unit',
      )}`,
    onDone: startAfresh,
  });

  const [sku, setSku] = useFilter('sku');
  const startWith = useEffectEvent((chosen: string) => {
    if (!draft.lines.some((line) => line.sku === chosen)) scan(chosen);
    setSku(null);
  });
  useEffect(() => {
    if (sku) startWith(sku);
  }, [sku]);

  return (
    <Page title="Receive" about="Scan a delivery in. Stock changes only when you save it.">
      <Card>
        <SimpleGrid cols={2} p="md">
          <LocationSelect
            label="Location"
            value={draft.location}
            onChange={(event) => edit({ location: event.currentTarget.value })}
          />
          <TextInput
            label="Delivery note"
            placeholder="Optional"
            maxLength={128}
            value={draft.reference}
            onChange={(event) => edit({ reference: event.currentTarget.value })}
          />
        </SimpleGrid>
        <Scanner
          ref={scanner}
          onCode={(code) => {
            scan(code);
            scanner.current?.focus();
          }}
        />
      </Card>
      {misses.length > 0 && (
        <Alert
          color="red"
          title={`${counted(misses.length, 'scan')} not added`}
          withCloseButton
          closeButtonLabel="Dismiss"
          onClose={() => setMisses([])}
        >
          {misses.map((miss, at) => (
            <div key={at}>{miss}</div>
          ))}
        </Alert>
      )}
      <Stack
        component="form"
        onSubmit={(event) => {
          event.preventDefault();
          receive.start(draft.key);
        }}
        // A scanner ends with Enter. If it is fired into a line's field, that must not save the delivery.
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement)) return;
          event.preventDefault();
          scanner.current?.focus();
        }}
      >
        <Card>
          <Lines lines={draft.lines} onChange={(lines) => edit({ lines })} />
        </Card>
        {draft.lines.length > 0 && (
          <>
            <Problem error={receive.error} />
            <Group justify="flex-end" gap="xs">
              <Button
                variant="default"
                onClick={() => {
                  receive.reset();
                  startAfresh();
                }}
                disabled={receive.isPending}
              >
                Clear
              </Button>
              <Button type="submit" loading={receive.isPending} disabled={scanning}>
                Receive {counted(units, 'unit')}
              </Button>
            </Group>
          </>
        )}
      </Stack>
    </Page>
  );
}
