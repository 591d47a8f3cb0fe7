import { Alert, Button, Group, Text } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api, type Schemas } from '../api/api';
import { Download } from '../ui/buttons';
import { counted } from '../ui/format';
import { partOf, partsOf } from '../work/draft';
import { keep } from '../work/kept';
import { IMPORT, useLastImport } from './options';

/** The way on for the rows that an import left out. */
export function Rejected({ of: { id, rejected, fileName } }: { of: Schemas['ImportProgress'] }) {
  const navigate = useNavigate();
  const last = useLastImport();
  if (rejected === 0) return null;
  function mend() {
    // Another import that is under way here keeps its own options.
    if (partsOf(IMPORT).length === 0)
      keep(partOf(IMPORT, 'options'), { ...last!.options, skipInvalid: false });
    void navigate('/imports');
  }
  return (
    <Alert color="orange">
      <Group gap="xs">
        <Text flex="1 1 240px">
          The import of {fileName ?? 'this file'} left out {counted(rejected, 'row')}.
        </Text>
        <Download size="xs" name="rejected.csv" read={() => api.exportRejectedRows(id)}>
          Download them
        </Download>
        {last?.id === id && (
          <Button size="xs" onClick={mend}>
            Import them, once mended
          </Button>
        )}
      </Group>
    </Alert>
  );
}
