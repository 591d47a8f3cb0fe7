import { Checkbox, Radio, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { LocationSelect } from '../ui/fields';
import { type Options, withAnswer } from './options';

/** As a `datetime-local` field shows an instant. */
const localOf = (instant: string): string =>
  new Date(instant).toLocaleString('sv').slice(0, 16).replace(' ', 'T');

export function OptionsForm({
  options,
  edit,
}: {
  options: Options;
  edit: (changes: Partial<Options>) => void;
}) {
  const { mode = '', countedAt, reference, zeroMissing, answers } = options;
  return (
    <SimpleGrid cols={{ base: 1, sm: 3 }} p="md" spacing="xl" verticalSpacing="md">
      <Radio.Group
        label="The figures are"
        value={mode}
        onChange={(it) => edit({ mode: it as Options['mode'] })}
      >
        <Stack gap="xs" mt={6}>
          <Radio value="set" label="Counts" description="They replace what is on hand." />
          <Radio value="add" label="Deliveries" description="They are added to what is on hand." />
        </Stack>
      </Radio.Group>
      <Stack gap="xs">
        <LocationSelect
          label="Location, for rows that name none"
          none="The main one"
          value={answers.find(({ option }) => option === 'location')?.value ?? ''}
          onChange={({ currentTarget: { value } }) =>
            edit({ answers: withAnswer(answers, { option: 'location', value }) })
          }
        />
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
            defaultValue={countedAt && localOf(countedAt)}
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
