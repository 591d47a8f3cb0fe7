import { Checkbox, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useCan } from '../api/session';
import { LocationSelect } from '../ui/fields';
import { localTime } from '../ui/format';
import { type Options, withAnswer } from './options';
import { MODES } from './words';

export function OptionsForm({
  options,
  edit,
}: {
  options: Options;
  edit: (changes: Partial<Options>) => void;
}) {
  const can = useCan();
  const { mode = '', countedAt, reference, zeroMissing, answers } = options;
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }} p="md" spacing="xl" verticalSpacing="md">
      <Radio.Group
        label="The file holds"
        value={mode}
        // Answers about one kind of file mean nothing for the other.
        onChange={(it) =>
          edit({
            mode: it as Options['mode'],
            ...((it === 'items') !== (mode === 'items') && { answers: [] }),
          })
        }
      >
        <Stack gap="xs" mt={6}>
          {Object.entries(MODES).map(([value, words]) => (
            <Radio key={value} value={value} {...words} disabled={value === 'items' && !can.admin} />
          ))}
        </Stack>
      </Radio.Group>
      <Stack gap="xs">
        {mode !== 'items' && (
          <LocationSelect
            label="Location, for rows that name none"
            none="The main one"
            value={answers.find(({ option }) => option === 'location')?.value ?? ''}
            onChange={({ currentTarget: { value } }) =>
              edit({ answers: withAnswer(answers, { option: 'location', value }) })
            }
          />
        )}
        <TextInput
          label="Reference"
          placeholder="Optional, such as the delivery note"
          maxLength={128}
          value={reference}
          onChange={(event) => edit({ reference: event.currentTarget.value })}
        />
      </Stack>
      {mode === 'set' && (
        <Stack gap="sm">
          <TextInput
            type="datetime-local"
            max="9999-12-31T23:59"
            label="Counted at"
            description="Sales made since then are applied on top."
            required
            defaultValue={countedAt && localTime(countedAt)}
            onChange={({ currentTarget: { value } }) => {
              if (value) edit({ countedAt: new Date(value).toISOString() });
            }}
          />
          <Checkbox
            label="Empty stock that the file leaves out"
            description="At the file's locations only."
            checked={zeroMissing}
            onChange={(event) => edit({ zeroMissing: event.currentTarget.checked })}
          />
        </Stack>
      )}
    </SimpleGrid>
  );
}
