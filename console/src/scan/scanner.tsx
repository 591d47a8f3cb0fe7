import { Alert, Anchor, Button, Group, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconBarcode } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { api, unwrap } from '../api/api';
import { counted } from '../ui/format';
import type { Pack } from './identify';
import { takeScans } from './keyboard';
import { type Miss, useScans } from './use-scans';
import type { Verdict } from './verdict';

const COLOURS = { counted: 'teal', warning: 'orange', missed: 'red' };

function Matches({ text, onChoose }: { text: string; onChoose: (sku: string) => void }) {
  const [q] = useDebouncedValue(text.trim(), 250);
  const searching = q.length > 1 && text !== '' && !/\p{Cc}/u.test(q);
  const { data } = useQuery({
    queryKey: ['matches', q],
    queryFn: () => unwrap(api.listItems({ q, limit: 6 })),
    enabled: searching,
  });
  if (!searching || !data) return null;
  return (
    <Group gap="xs">
      {data.data
        .filter((item) => !item.components)
        .map(({ sku, name }) => (
          <Button key={sku} variant="light" size="xs" maw="100%" onClick={() => onChoose(sku)}>
            {name ? `${name} (${sku})` : sku}
          </Button>
        ))}
    </Group>
  );
}

interface Props {
  /** Counts the pack in the draft, or says why not. */
  onPack: (pack: Pack) => Verdict;
  /** The items that the form is about, if it is not open to all. Their bare lots and serial numbers are read too. */
  among?: string[];
  /** Offers another use for a code that did not count. */
  remedy?: (miss: Miss, dismiss: () => void) => ReactNode;
  /** What the box holds at first, for the user to add or not. */
  suggested?: string;
  autoFocus?: boolean;
}

/** The scanner's input for a whole form. Its box is only for typing: a scan counts wherever the focus is. */
export function Scanner({ onPack, among = [], remedy, suggested = '', autoFocus = true }: Props) {
  const scans = useScans(onPack, among);
  const { waiting, waitingFor, missed, verdict } = scans;
  const [text, setText] = useState(suggested);
  const box = useRef<HTMLInputElement>(null);
  const onScan = useEffectEvent((code: string) => {
    scans.add({ code });
    return true;
  });
  useEffect(() => takeScans({ onScan, home: () => box.current }), []);

  const status = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (verdict && verdict.kind !== 'counted') status.current?.scrollIntoView({ block: 'nearest' });
  }, [verdict]);

  function enter(code: string) {
    setText('');
    if (code) scans.add({ code, typed: true });
    box.current?.focus();
  }
  return (
    <Stack gap="xs">
      <Group gap="xs" wrap="nowrap">
        <TextInput
          ref={box}
          aria-label="Barcode, SKU or name"
          placeholder="Scan or type"
          leftSection={<IconBarcode size={20} />}
          size="md"
          flex={1}
          autoFocus={autoFocus}
          data-autofocus={autoFocus || undefined}
          autoComplete="off"
          autoCapitalize="none"
          maxLength={200}
          value={text}
          onFocus={(event) => event.currentTarget.select()}
          onChange={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => event.key === 'Enter' && enter(event.currentTarget.value.trim())}
        />
        <Button size="md" variant="default" onClick={() => enter(text.trim())}>
          Add
        </Button>
      </Group>
      {among.length === 0 && <Matches text={text} onChoose={enter} />}
      <Group ref={status} justify="space-between" gap="xs" mih={22} role="status" aria-label="Scans">
        <Text fw={500} c={verdict && `var(--mantine-color-${COLOURS[verdict.kind]}-text)`}>
          {verdict?.kind === 'missed' ? 'Not added' : verdict?.text}
        </Text>
        {waiting.length > 0 && (
          <Text c="dimmed">
            {counted(waiting.length, 'scan')} waiting{waitingFor && ` for ${waitingFor}`}{' '}
            {scans.skip && (
              <Anchor component="button" type="button" onClick={scans.skip}>
                Skip one
              </Anchor>
            )}
          </Text>
        )}
      </Group>
      {missed.length > 0 && (
        <Alert
          color="red"
          title={`${counted(missed.length, 'scan')} not added`}
          withCloseButton
          closeButtonLabel="Dismiss"
          onClose={() => scans.dismiss(missed)}
        >
          {missed.map((miss) => (
            <div key={miss.id}>
              {miss.code.replace(/\p{Cc}/gu, ' ')}: {miss.why} {remedy?.(miss, () => scans.dismiss([miss]))}
            </div>
          ))}
        </Alert>
      )}
    </Stack>
  );
}
