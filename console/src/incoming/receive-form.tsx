import { Alert, Button, Checkbox, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { api, unwrap } from '../api/api';
import { useToday } from '../api/lookups';
import { receiptOf, withPack } from '../receive/receipt';
import { ScannedLines, useLines } from '../receive/scanned-lines';
import { listedPack } from '../scan/identify';
import { counted, signed, sum } from '../ui/format';
import { ItemName } from '../ui/links';
import { Card, Problem } from '../ui/page';
import { Rows, SMALL } from '../ui/rows';
import { DialogForm, registerForms } from '../work/dialog';
import { useFirstAttempt, useIsSent } from '../work/draft';
import { dueOf, excessOf, type Incoming, tallyOf, withDuePack } from './due';

export function ReceiveIncomingForm({ incoming: opened }: { incoming: Incoming }) {
  const { id, to } = opened;
  const [lines, setLines, latest] = useLines();
  const [beforeFirst, isSent, today] = [useFirstAttempt(), useIsSent(), useToday()(to)];
  const read = () => unwrap(api.getIncoming(id));
  // Someone else may be unloading the same lorry.
  const { data: incoming } = useQuery({
    queryKey: ['due', id],
    queryFn: read,
    initialData: opened,
    enabled: !isSent,
    gcTime: 0,
  });
  const fill = useMutation({
    mutationFn: () =>
      Promise.all(
        incoming.lines
          .filter((line) => dueOf(line) > 0)
          .map((line) => listedPack({ ...line, quantity: dueOf(line) })),
      ),
    onSuccess(packs) {
      setLines(
        packs.reduce((list, pack) => withPack(list, pack, today, incoming.from !== null)[0], latest()),
      );
    },
  });
  const excess = excessOf(incoming, lines);
  const units = counted(
    sum(lines, (line) => Number(line.quantity) || 0),
    'unit',
  );
  return (
    <DialogForm
      submit={`Receive ${units}`}
      scanned
      disabled={lines.length === 0}
      run={async (options) => {
        await beforeFirst(options, async () => {
          if (excessOf(await read(), lines) > excess)
            throw new Error(
              'Nothing was saved: someone has received some of it meanwhile. Check what is due now.',
            );
        });
        return api.receiveIncoming(id, { lines: receiptOf(lines, to) }, options);
      }}
      done={`Received ${units}`}
    >
      <Group justify="space-between">
        <Text c="dimmed">Scan or enter what has really come.</Text>
        <Button {...SMALL} disabled={lines.length > 0} loading={fill.isPending} onClick={() => fill.mutate()}>
          All as listed
        </Button>
      </Group>
      <Problem error={fill.error} />
      <ScannedLines
        location={to}
        among={incoming.lines.map(({ sku }) => sku)}
        add={(list, pack) => withDuePack(incoming, list, pack, today)}
      />
      <Card title="Against what is due">
        <Rows
          rows={tallyOf(incoming, lines).filter(({ due, listed }) => due + listed > 0)}
          pageSize={10}
          keyOf={({ sku }) => sku}
          empty={['Nothing is due any more']}
          columns={[
            { label: 'Item', cell: ({ sku }) => <ItemName sku={sku} /> },
            { label: 'Due', count: (row) => row.due },
            { label: 'Come', count: (row) => row.listed },
            { label: 'Difference', kind: 'number', cell: (row) => signed(row.listed - row.due) },
          ]}
        />
      </Card>
      {excess > 0 && (
        <Alert color="orange" title="That is more than is due. Is it right?">
          <Checkbox key={excess} label={`Yes, ${counted(excess, 'unit')} more`} required />
        </Alert>
      )}
    </DialogForm>
  );
}

registerForms({ ReceiveIncomingForm });
