import { Paper } from '@mantine/core';
import { IconUpload } from '@tabler/icons-react';
import { useState } from 'react';
import { api } from '../api/api';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { instant } from '../ui/format';
import { To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { Empty, Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { NewImport } from './new-import';

function Past() {
  const list = useList('imports', api.listImports, {}, { limit: 10 });
  return (
    <Card title="Past imports">
      <Rows
        {...list}
        keyOf={({ id }) => id}
        empty={['No imports yet']}
        columns={[
          {
            label: 'Started',
            cell: ({ id, createdAt }) => (
              <To to={`/imports/${id}`} row>
                {instant(createdAt)}
              </To>
            ),
          },
          { label: 'Status', kind: 'short', cell: ({ status }) => <Status of={status} /> },
          { label: 'Figures', cell: ({ mode }) => (mode === 'set' ? 'Counts' : 'Deliveries') },
          { label: 'By', phone: 'hidden', cell: ({ client }) => client },
          { label: 'Applied', count: (row) => row.applied },
          { label: 'Skipped', count: (row) => row.skipped, phone: 'hidden' },
        ]}
      />
    </Card>
  );
}

export default function ImportsPage() {
  const [file, setFile] = useState<File>();
  return (
    <Page
      title="Import"
      actions={
        <Download name="stock.csv" read={() => api.exportStock()}>
          Export stock
        </Download>
      }
    >
      {file ? (
        <NewImport file={file} onCancel={() => setFile(undefined)} />
      ) : (
        <>
          <Paper className="drop">
            <Empty title="Drop a stock file here, or choose one" icon={IconUpload}>
              CSV, TSV or XLSX, with a SKU and a quantity on each row. Exports of Shopify, WooCommerce,
              Magento, Square, Odoo, ERPNext and OpenBoxes work as they are. You see a preview first.
            </Empty>
            <input
              type="file"
              aria-label="Stock file"
              accept=".csv,.tsv,.txt,.xlsx"
              onChange={(event) => setFile(event.currentTarget.files?.[0])}
            />
          </Paper>
          <Past />
        </>
      )}
    </Page>
  );
}
