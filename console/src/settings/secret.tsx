import { Alert, Button, CopyButton, Group, Stack, TextInput } from '@mantine/core';
import { firstClick } from '../ui/buttons';
import { useClose } from '../work/dialog';

/** `secret` is null if the first answer was lost and this one is a replay. */
export function Secret({ label, secret }: { label: string; secret: string | null }) {
  const close = useClose();
  return (
    <Stack>
      <Alert color="orange">
        {secret
          ? 'Copy it now. It is not shown again.'
          : 'It was made, but the answer that held it was lost. Replace it with a new one.'}
      </Alert>
      {secret && (
        <TextInput
          label={label}
          value={secret}
          readOnly
          autoFocus
          onFocus={(event) => event.currentTarget.select()}
          styles={{ input: { fontFamily: 'monospace' } }}
        />
      )}
      <Group justify="flex-end" gap="xs">
        {/* Browsers withhold the clipboard from pages on plain HTTP. */}
        {secret && isSecureContext && (
          <CopyButton value={secret}>
            {({ copied, copy }) => (
              <Button variant="default" onClick={copy}>
                {copied ? 'Copied' : 'Copy'}
              </Button>
            )}
          </CopyButton>
        )}
        <Button onClick={firstClick(close)}>Done</Button>
      </Group>
    </Stack>
  );
}
