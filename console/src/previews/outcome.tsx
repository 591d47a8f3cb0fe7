import { Alert, Anchor, Group, Stack, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { counted, instant } from '../ui/format';
import { pathTo, To } from '../ui/links';
import { keep, useKept } from '../work/kept';
import { Affected, type Preview, summaryOf } from './affected';

const OUTCOME = 'outcome';

interface Outcome {
  title: string;
  /** When it was sent. */
  at: number;
  /** From the dry run just before it. Null if that had no answer. */
  preview: Preview | null;
  remaining: number | undefined;
}

export const showOutcome = (outcome: Outcome): void => keep(OUTCOME, outcome);

/** The orders that the last change reached. It stays from page to page, so that they can be worked through. */
export function LastOutcome() {
  const outcome = useKept(OUTCOME) as Outcome | undefined;
  const [listed, { toggle }] = useDisclosure();
  if (!outcome) return null;
  const { title, at, preview, remaining } = outcome;
  return (
    <Alert
      color={preview?.short === 0 ? undefined : 'orange'}
      role="region"
      title={preview ? `${title}: ${summaryOf(preview)}` : title}
      withCloseButton
      closeButtonLabel="Dismiss"
      onClose={() => keep(OUTCOME, undefined)}
      className="screen-only"
      maw={1200}
      mx="auto"
      mb="md"
    >
      <Stack gap="xs">
        {Boolean(remaining) && (
          <Text>
            It is in force. {counted(remaining!, 'order')} had still to be moved, which goes on by itself.
          </Text>
        )}
        <Group gap="md" style={{ rowGap: 4 }}>
          <Text c="dimmed">{instant(at)}</Text>
          {Boolean(preview?.orders.length) && (
            <Anchor component="button" aria-expanded={listed} onClick={toggle}>
              {listed ? 'Hide the orders' : 'Show the orders'}
            </Anchor>
          )}
          <To to="/reservations?short=true">All orders that are missing units</To>
          <To to={pathTo('/ledger', { from: new Date(at - 1_000).toISOString() })}>The ledger since then</To>
        </Group>
        {listed && preview && <Affected of={preview} />}
      </Stack>
    </Alert>
  );
}
