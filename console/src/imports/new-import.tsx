import { Button, Group, Stack, Text } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { api, newIdempotencyKey, unwrap } from '../api/api';
import { type Sent, useAction } from '../work/use-action';
import { counted } from '../ui/format';
import { Card, Loading, Problem } from '../ui/page';
import { FIRST_OPTIONS, queryOf, withMapping } from './options';
import { OptionsForm } from './options-form';
import { Preview } from './preview';

/** One chosen file. It is checked again whenever an option changes, and imported at most once. */
export function NewImport({ file, onCancel }: { file: File; onCancel: () => void }) {
  const navigate = useNavigate();
  const [key] = useState(newIdempotencyKey);
  const form = useForm({ initialValues: FIRST_OPTIONS });
  const [options] = useDebouncedValue(form.values, 300);
  const query = queryOf(options);
  const {
    data: found,
    error,
    isFetching,
  } = useQuery({
    queryKey: ['dry run', key, query],
    queryFn: ({ signal }) => unwrap(api.createImport(file, { ...query, dryRun: true }, { signal })),
    placeholderData: keepPreviousData,
    staleTime: 'static',
    gcTime: 0,
  });
  const apply = useAction(
    {
      run: (once) => api.createImport(file, query, once),
      onDone: ({ id }) => void navigate(`/imports/${id}`),
    },
    ...useState<Sent>(),
  );
  const checking = isFetching || options !== form.values;
  const ready = !checking && found?.status === 'checked';
  const verdict = ready ? 'Checked. Nothing has changed yet.' : 'Mend the problems below before importing.';
  return (
    <>
      <Card title={file.name}>
        <OptionsForm form={form} />
        <Group p="md" justify="flex-end" gap="xs">
          <Text c="dimmed" flex="1 1 200px" role="status">
            {checking ? 'Checking the file…' : verdict}
          </Text>
          <Button variant="default" onClick={onCancel} disabled={apply.isPending}>
            Cancel
          </Button>
          <Button disabled={!ready} loading={apply.isPending} onClick={() => apply.start()}>
            Import{found && ` ${counted(found.rows - found.skipped, 'row')}`}
          </Button>
        </Group>
      </Card>
      <Problem error={apply.error ?? error} />
      {!found && !error && <Loading />}
      {found && (
        <Stack aria-busy={checking} opacity={checking ? 0.6 : 1}>
          <Preview
            of={found}
            onMap={(option, name, meaning) =>
              form.setFieldValue(option, withMapping(form.values[option], name, meaning))
            }
          />
        </Stack>
      )}
    </>
  );
}
