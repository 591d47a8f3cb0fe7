import { Alert, Button, Checkbox, Group, Pill, Stack, Text } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api } from '../api/api';
import { counted } from '../ui/format';
import { Card, Loading, Problem } from '../ui/page';
import { SMALL } from '../ui/rows';
import { PageForm } from '../work/action-form';
import { leavesDoubt } from '../work/use-action';
import { Columns } from './columns';
import { FileDrop } from './file-drop';
import { Changes, Notes, Summary } from './findings';
import { type Choice, type Options, queryOf, rememberOptions, withAnswer } from './options';
import { OptionsForm } from './options-form';
import { Questions } from './questions';
import { bytesOf, forget, type StoredFile } from './stored-file';
import { useCheck } from './use-check';
import { labelOf } from './words';

interface Props {
  file: StoredFile;
  onFile: (file: StoredFile) => void;
  options: Options;
  edit: (changes: Partial<Options>) => void;
}

function Answered({ options: { answers }, edit }: Pick<Props, 'options' | 'edit'>) {
  if (answers.length === 0) return null;
  return (
    <Group p="md" gap="xs">
      <Text c="dimmed">Your answers</Text>
      {answers.map((answer) => (
        <Pill
          key={answer.option + answer.value}
          withRemoveButton
          removeButtonProps={{
            'aria-label': `Take back: ${labelOf(answer)}`,
            'aria-hidden': false,
            tabIndex: 0,
          }}
          onRemove={() => edit({ answers: answers.filter((it) => it !== answer) })}
        >
          {labelOf(answer)}
        </Pill>
      ))}
    </Group>
  );
}

/** One file's way in: what it holds, its columns, the service's questions, and a preview. */
export function NewImport({ file, onFile, options, edit }: Props) {
  const navigate = useNavigate();
  const { found, problems, error, checking, again } = useCheck(file, options);
  const onAnswer = (answer: Choice) => edit({ answers: withAnswer(options.answers, answer) });
  const isSound = found?.status === 'checked';
  const rows = isSound ? found.rows - found.skipped : 0;
  const removed = isSound ? found.summary.unitsRemoved : 0;
  const verdict = isSound
    ? rows > 0
      ? 'Checked. Nothing has changed yet.'
      : 'No row of this file can be imported.'
    : 'Answer these, or mend the file and choose it again.';
  return (
    <PageForm
      submit={rows > 0 ? `Import ${counted(rows, 'row')}` : 'Import'}
      discard="Cancel"
      disabled={checking || rows === 0}
      run={async (once) => api.createImport(await bytesOf(file), queryOf(options, file.name), once)}
      onError={(failure) => {
        if (!leavesDoubt(failure)) again();
      }}
      onDiscard={() => forget(file)}
      onDone={({ id }) => {
        forget(file);
        rememberOptions(id, options);
        void navigate(`/imports/${id}`);
      }}
    >
      <Card
        title={`1. File: ${file.name}`}
        aside={
          <FileDrop onFile={onFile}>
            <Text px="md" py={6}>
              Choose a mended file
            </Text>
          </FileDrop>
        }
      >
        <OptionsForm options={options} edit={edit} />
      </Card>
      {options.mode && (
        <Stack aria-busy={checking} opacity={checking ? 0.6 : 1}>
          {found && (
            <Card title="2. Columns">
              <Columns of={found} onAnswer={onAnswer} />
            </Card>
          )}
          <Card
            title="3. Questions"
            aside={
              <Text c="dimmed" role="status">
                {checking ? 'Checking the file…' : !error && verdict}
              </Text>
            }
          >
            {checking && !found && <Loading />}
            {error && (
              <Stack p="md" align="start">
                <Problem error={error} />
                <Button {...SMALL} onClick={again}>
                  Check again
                </Button>
              </Stack>
            )}
            {problems.length > 0 && <Questions problems={problems} onAnswer={onAnswer} />}
            {(options.skipInvalid || problems.some(({ skippable }) => skippable)) && (
              <Checkbox
                p="md"
                label="Leave out the rows that have problems"
                description="You can download them afterwards, to mend and import."
                checked={options.skipInvalid}
                onChange={(event) => edit({ skipInvalid: event.currentTarget.checked })}
              />
            )}
            <Answered options={options} edit={edit} />
          </Card>
          {isSound && (
            <>
              <Changes of={found} title="4. Preview" />
              <Summary of={found} />
              <Notes of={found} />
            </>
          )}
        </Stack>
      )}
      {removed > 0 && options.mode === 'set' && (
        <Alert color="orange" title="These counts are below what is on hand. Orders may be left short.">
          <Checkbox key={removed} label={`Yes, remove ${counted(removed, 'unit')}`} required />
        </Alert>
      )}
    </PageForm>
  );
}
