import { Progress, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api, unwrap } from '../api/api';
import { useList } from '../api/use-list';
import { counted, instant, number } from '../ui/format';
import { Card, Page, Pending, Problem } from '../ui/page';
import { Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { Changes, REMARK_COLUMNS, Summary } from './findings';

const BACK: [string, string] = ['Import', '/imports'];

/** `count` is part of the list's key, so that remarks made while the import runs are shown. */
function Remarks({ id, noun, count }: { id: string; noun: 'note' | 'problem'; count: number }) {
  const list = useList(
    noun,
    ({ cursor, limit }, options) => api.listImportRemarks(id, { kind: `${noun}s`, cursor, limit }, options),
    { id, count },
    { limit: 10 },
  );
  return (
    <Card title={counted(count, noun)}>
      <Rows {...list} keyOf={(_row, at) => at} columns={REMARK_COLUMNS} />
    </Card>
  );
}

export default function ImportPage() {
  const { id = '' } = useParams();
  const { data, error } = useQuery({
    queryKey: ['import', id],
    queryFn: () => unwrap(api.getImport(id)),
    refetchInterval: ({ state }) => state.data?.finishedAt === null && 500,
  });
  if (!data) return <Pending title="Import" back={BACK} error={error} />;
  const { status, percent, applied, rows, finishedAt, problemCount, noteCount } = data;
  return (
    <Page
      title={data.mode === 'set' ? 'Import of counts' : 'Import of deliveries'}
      back={BACK}
      badges={<Status of={status} />}
      about={`Started ${instant(data.createdAt)} by ${data.client}`}
    >
      <Problem error={error} />
      <Card>
        <Stack p="md" gap="xs">
          <Text role="status">
            {number(applied)} of {counted(rows, 'row')} applied.
            {!finishedAt && ' It goes on if you leave this page.'}
          </Text>
          <Progress
            aria-label="Progress"
            value={percent}
            size="lg"
            animated={!finishedAt}
            transitionDuration={400}
            color={status === 'failed' ? 'red' : finishedAt ? 'teal' : undefined}
          />
        </Stack>
      </Card>
      <Summary of={data} />
      {problemCount > 0 && <Remarks id={id} noun="problem" count={problemCount} />}
      <Changes of={data} />
      {noteCount > 0 && <Remarks id={id} noun="note" count={noteCount} />}
    </Page>
  );
}
