import { Alert } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { api } from '../api/api';
import { now } from '../api/session';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { instant } from '../ui/format';
import { To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { Empty, Rows, Sub } from '../ui/rows';
import { Status } from '../ui/status';
import { Draft, dropDraft, useDraft } from '../work/draft';
import { FileDrop } from './file-drop';
import { NewImport } from './new-import';
import { FIRST_OPTIONS, IMPORT, type Options, useLastImport } from './options';
import { Rejected } from './rejected';
import { forget, type StoredFile } from './stored-file';
import { MODES } from './words';

function Past({ mending }: { mending: boolean }) {
  const lastId = useLastImport()?.id;
  const list = useList('imports', api.listImports, {}, { limit: 10 });
  const last = list.rows?.find(({ id }) => id === lastId);
  return (
    <>
      {last && !mending && <Rejected of={last} />}
      <Card title="Past imports">
        <Rows
          {...list}
          keyOf={({ id }) => id}
          empty={['No imports yet']}
          columns={[
            {
              label: 'File',
              cell: ({ id, fileName, reference, createdAt }) => (
                <>
                  <To to={`/imports/${id}`} row>
                    {fileName ?? 'Unnamed'}
                  </To>
                  <Sub>{[reference, instant(createdAt)].filter(Boolean).join(' · ')}</Sub>
                </>
              ),
            },
            { label: 'Status', kind: 'short', cell: ({ status }) => <Status of={status} /> },
            { label: 'Holds', cell: ({ mode }) => MODES[mode].label },
            { label: 'By', phone: 'hidden', cell: ({ client }) => client },
            { label: 'Applied', count: (row) => row.applied },
            { label: 'Skipped', count: (row) => row.skipped, phone: 'hidden' },
          ]}
        />
      </Card>
    </>
  );
}

function Import() {
  const [file, setFile] = useDraft<StoredFile | undefined>('file', undefined);
  const [options, setOptions] = useDraft('options', FIRST_OPTIONS);
  const edit = (changes: Partial<Options>) => setOptions((before) => ({ ...before, ...changes }));
  function onFile(chosen: StoredFile) {
    if (file) forget(file);
    edit({ countedAt: options.countedAt ?? new Date(now()).toISOString() });
    setFile(chosen);
  }
  if (file) return <NewImport file={file} onFile={onFile} options={options} edit={edit} />;
  return (
    <>
      {options.mode && (
        <Alert withCloseButton closeButtonLabel="Start afresh" onClose={() => dropDraft(IMPORT)}>
          Choose the mended file. It is read with the options of the import that it mends.
        </Alert>
      )}
      <FileDrop onFile={onFile}>
        <Empty title="Drop a stock file here, or choose one" icon={IconUpload}>
          CSV, TSV or XLSX, with a SKU on each row and its quantity or settings. Exports of Shopify,
          WooCommerce, Magento, Square, Odoo, ERPNext and OpenBoxes work as they are. You see a preview first.
        </Empty>
      </FileDrop>
      <Past mending={options.mode !== undefined} />
    </>
  );
}

export default function ImportsPage() {
  return (
    <Page
      title="Import"
      actions={
        <Download name="stock.csv" read={() => api.exportStock()}>
          Export stock
        </Download>
      }
    >
      <Draft value={IMPORT}>
        <Import />
      </Draft>
    </Page>
  );
}
