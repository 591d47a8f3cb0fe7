import { Progress, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api, unwrap } from '../api/api';
import { counted, instant, number } from '../ui/format';
import { To } from '../ui/links';
import { Card, Page, Pending, Problem } from '../ui/page';
import { Status } from '../ui/status';
import { Changes, Notes, Problems, Summary } from './findings';
import { Rejected } from './rejected';
import { MODES } from './words';

const BACK: [string, string] = ['Import', '/imports'];

export default function ImportPage() {
  const { id = '' } = useParams();
  const { data, error } = useQuery({
    queryKey: ['import', id],
    queryFn: () => unwrap(api.getImport(id)),
    refetchInterval: ({ state }) => state.data?.finishedAt === null && 500,
  });
  if (!data) return <Pending title="Import" back={BACK} error={error} />;
  const { status, percent, applied, rows, finishedAt } = data;
  return (
    <Page
      title={`Import of ${MODES[data.mode].label.toLowerCase()}`}
      back={BACK}
      badges={<Status of={status} />}
      about={[data.fileName, data.reference, `Started ${instant(data.createdAt)} by ${data.client}`]
        .filter(Boolean)
        .join(' · ')}
    >
      <Problem error={error} />
      <Card>
        <Stack p="md" gap="xs">
          <Text role="status">
            {number(applied)} of {counted(rows, 'row')} applied.
            {!finishedAt && ' It goes on if you leave this page.'}
            {data.summary.unitsRemoved > 0 && (
              <>
                {' '}
                It lowers stock: see the <To to="/reservations?short=true">orders that are missing units</To>.
              </>
            )}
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
      <Rejected of={data} />
      <Summary of={data} />
      <Problems of={data} />
      <Changes of={data} title="Changes" />
      <Notes of={data} />
    </Page>
  );
}
