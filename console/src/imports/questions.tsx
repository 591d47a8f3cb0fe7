import { Button, Group, Stack, Text } from '@mantine/core';
import type { Schemas } from '../api/api';
import { useCan } from '../api/session';
import { LocationForm } from '../settings/location-form';
import { firstClick } from '../ui/buttons';
import { LocationSelect } from '../ui/fields';
import { Rows } from '../ui/rows';
import { Dialog } from '../work/dialog';
import { Cause } from './findings';
import type { Choice } from './options';
import { labelOf } from './words';

type Problem = Schemas['ImportRemark'];

interface Props {
  problem: Problem;
  onAnswer: (choice: Choice) => void;
}

const WRAPPING = { h: 'auto', mih: 36, py: 6, styles: { label: { whiteSpace: 'normal' } } } as const;

function UnknownLocation({ name, onAnswer }: { name: string; onAnswer: Props['onAnswer'] }) {
  const code =
    name
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 64) ?? '';
  return (
    <>
      {useCan().admin && (
        <Dialog label={`Create ${name}`} title="New location" variant="light" {...WRAPPING}>
          <LocationForm suggested={{ code, name }} />
        </Dialog>
      )}
      <LocationSelect
        aria-label={`Location meant by ${name}`}
        none="It is one that exists…"
        value=""
        onChange={(event) =>
          onAnswer({ option: 'locationMap', value: `${name}=${event.currentTarget.value}` })
        }
      />
    </>
  );
}

function Answers({ problem: { code, value, choices }, onAnswer }: Props) {
  const can = useCan();
  if (code === 'unknown_location' && value !== null)
    return <UnknownLocation name={value} onAnswer={onAnswer} />;
  return choices.map((choice) =>
    choice.option === 'createItems' && !can.admin ? (
      <Text key={choice.option} c="dimmed">
        Only an admin can create items.
      </Text>
    ) : (
      <Button
        key={choice.option + choice.value}
        variant="light"
        {...WRAPPING}
        onClick={firstClick(() => onAnswer(choice))}
      >
        {labelOf(choice)}
      </Button>
    ),
  );
}

/** Each cause once, with the answers that would settle it. */
export const Questions = ({ problems, onAnswer }: { problems: Problem[]; onAnswer: Props['onAnswer'] }) => (
  <Rows
    rows={problems}
    pageSize={10}
    keyOf={(_problem, at) => at}
    columns={[
      {
        label: 'Question',
        cell: (problem) => (
          <Stack gap="xs" py={4}>
            <Cause of={problem} />
            <Group gap="xs">
              <Answers problem={problem} onAnswer={onAnswer} />
            </Group>
          </Stack>
        ),
      },
    ]}
  />
);
