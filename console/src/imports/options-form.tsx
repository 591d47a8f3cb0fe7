import {
  Accordion,
  Checkbox,
  NativeSelect,
  Radio,
  SimpleGrid,
  Stack,
  Textarea,
  TextInput,
} from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { LocationSelect } from '../ui/fields';
import type { Options } from './options';

const FROM_FILE = { value: '', label: 'Work it out from the file' };

export function OptionsForm({ form }: { form: UseFormReturnType<Options> }) {
  const counts = form.values.mode === 'set';
  const flag = (name: keyof Options) => form.getInputProps(name, { type: 'checkbox' });
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 3 }} p="md" spacing="xl" verticalSpacing="md">
        <Radio.Group label="The figures are" {...form.getInputProps('mode')}>
          <Stack gap="xs" mt={6}>
            <Radio value="set" label="Counts" description="They replace what is on hand." />
            <Radio value="add" label="Deliveries" description="They are added to what is on hand." />
          </Stack>
        </Radio.Group>
        <Stack gap="xs">
          <LocationSelect label="Location, for rows that name none" {...form.getInputProps('location')} />
          {counts && (
            <TextInput
              type="datetime-local"
              max="9999-12-31T23:59"
              label="Counted at"
              description="If empty, this moment. Later sales are applied on top."
              {...form.getInputProps('countedAt')}
            />
          )}
        </Stack>
        <Stack gap="sm" pt={4}>
          <Checkbox label="Create unknown items" {...flag('createItems')} />
          <Checkbox label="Skip rows that have problems" {...flag('skipInvalid')} />
          {counts && (
            <Checkbox
              label="Empty stock that the file leaves out"
              description="At the file's locations only."
              {...flag('zeroMissing')}
            />
          )}
        </Stack>
      </SimpleGrid>
      <Accordion variant="filled" radius={0}>
        <Accordion.Item value="reading">
          <Accordion.Control fz="sm">How to read the file</Accordion.Control>
          <Accordion.Panel>
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              <NativeSelect
                label="Date format"
                data={[
                  FROM_FILE,
                  { value: 'dmy', label: 'Day, month, year' },
                  { value: 'mdy', label: 'Month, day, year' },
                  { value: 'ymd', label: 'Year, month, day' },
                ]}
                {...form.getInputProps('dateFormat')}
              />
              <NativeSelect
                label="Decimal mark"
                data={[
                  FROM_FILE,
                  { value: 'point', label: 'Point: 1,200.00' },
                  { value: 'comma', label: 'Comma: 1.200,00' },
                ]}
                {...form.getInputProps('decimal')}
              />
              <TextInput
                label="Encoding"
                placeholder="UTF-8, or such as windows-1252"
                {...form.getInputProps('encoding')}
              />
              <TextInput
                label="Sheet"
                placeholder="Where several hold stock"
                {...form.getInputProps('sheet')}
              />
              <Textarea
                label="Column meanings, one on each line"
                placeholder={'Artikel=sku\nBestand=on_hand'}
                rows={3}
                {...form.getInputProps('column')}
              />
              <Textarea
                label="Location names, one on each line"
                placeholder="Main Street shop=main"
                rows={3}
                {...form.getInputProps('locationMap')}
              />
            </SimpleGrid>
          </Accordion.Panel>
        </Accordion.Item>
      </Accordion>
    </>
  );
}
