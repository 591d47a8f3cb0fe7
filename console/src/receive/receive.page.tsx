import { SimpleGrid, TextInput } from '@mantine/core';
import { api } from '../api/api';
import { LocationSelect, orNull } from '../ui/fields';
import { useFilter } from '../ui/filters';
import { counted, sum } from '../ui/format';
import { To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { PageForm } from '../work/action-form';
import { Draft, useDraft } from '../work/draft';
import { receiptOf } from './receipt';
import { ScannedLines, useLines } from './scanned-lines';

function Delivery() {
  const [location, setLocation] = useDraft('location', 'main');
  const [reference, setReference] = useDraft('reference', '');
  const [lines] = useLines();
  const [sku] = useFilter('sku');
  const units = counted(
    sum(lines, (line) => Number(line.quantity) || 0),
    'unit',
  );
  return (
    <PageForm
      submit={`Receive ${units}`}
      discard="Clear"
      scanned
      disabled={lines.length === 0}
      run={(options) =>
        api.adjustStock(
          { reason: 'received', reference: orNull(reference), lines: receiptOf(lines, location) },
          options,
        )
      }
      done={`Received ${units}`}
      // The next delivery is likely to come to the same place.
      onDone={() => setLocation(location)}
      onDiscard={() => setLocation(location)}
    >
      <Card>
        <SimpleGrid cols={2} p="md">
          <LocationSelect
            label="Location"
            value={location}
            onChange={(event) => setLocation(event.currentTarget.value)}
          />
          <TextInput
            label="Delivery note"
            placeholder="Optional"
            maxLength={128}
            value={reference}
            onChange={(event) => setReference(event.currentTarget.value)}
          />
        </SimpleGrid>
      </Card>
      <ScannedLines location={location} suggested={sku} />
    </PageForm>
  );
}

export default function ReceivePage() {
  return (
    <Page
      title="Receive"
      about={
        <>
          Scan a delivery in. Stock changes only when you save it. One that is expected is received from{' '}
          <To to="/incoming?status=open">Incoming</To>.
        </>
      }
    >
      <Draft value="receive">
        <Delivery />
      </Draft>
    </Page>
  );
}
