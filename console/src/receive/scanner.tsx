import { Button, Group, Stack, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconBarcode } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type Ref, useState } from 'react';
import { api, unwrap } from '../api/api';

/** GS1's field separator, FNC1. A scanner that acts as a keyboard types it as Ctrl+]. */
const SEPARATOR = '\x1d';

/** Takes a code from a scanner or a person. Someone who types a name is offered the items that match. */
export function Scanner({ onCode, ref }: { onCode: (code: string) => void; ref: Ref<HTMLInputElement> }) {
  const [text, setText] = useState('');
  const [q] = useDebouncedValue(text.trim(), 250);
  const searching = q.length > 1 && text !== '' && !q.includes(SEPARATOR);
  const { data: matches } = useQuery({
    queryKey: ['matches', q],
    queryFn: () => unwrap(api.listItems({ q, limit: 6 })),
    enabled: searching,
  });
  function take(code: string) {
    setText('');
    if (code) onCode(code);
  }
  return (
    <Stack
      p="md"
      gap="xs"
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        take(text.trim());
      }}
    >
      <Group gap="xs" wrap="nowrap">
        <TextInput
          ref={ref}
          aria-label="Barcode, SKU or name"
          placeholder="Scan, or type a name"
          leftSection={<IconBarcode size={20} />}
          size="md"
          flex={1}
          autoFocus
          autoComplete="off"
          autoCapitalize="none"
          maxLength={200}
          value={text}
          onChange={(event) => setText(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (!event.ctrlKey || event.altKey || (event.key !== ']' && event.code !== 'BracketRight'))
              return;
            event.preventDefault();
            setText(event.currentTarget.value + SEPARATOR);
          }}
        />
        <Button type="submit" size="md" variant="default">
          Add
        </Button>
      </Group>
      {searching && matches && (
        <Group gap="xs">
          {matches.data
            .filter((item) => !item.components)
            .map(({ sku, name }) => (
              <Button key={sku} variant="light" size="xs" maw="100%" onClick={() => take(sku)}>
                {name ? `${name} (${sku})` : sku}
              </Button>
            ))}
        </Group>
      )}
    </Stack>
  );
}
