import { Text } from '@mantine/core';
import { api } from '../api/api';
import { useLocations } from '../api/lookups';
import { useCan } from '../api/session';
import { Download } from '../ui/buttons';
import { Card, Page } from '../ui/page';
import { RowActions, Rows, SMALL, Sub } from '../ui/rows';
import { Status } from '../ui/status';
import { Dialog } from '../work/dialog';
import { LocationForm } from './location-form';

export default function LocationsPage() {
  const can = useCan();
  const { data, error } = useLocations();
  return (
    <Page
      title="Locations"
      about="Carts are filled in this order."
      actions={
        can.admin && (
          <Dialog label="New location">
            <LocationForm />
          </Dialog>
        )
      }
    >
      <Card>
        <Rows
          rows={data}
          error={error}
          pageSize={50}
          keyOf={({ code }) => code}
          columns={[
            {
              label: 'Location',
              cell: ({ code, name }) => (
                <>
                  <Text span inherit fw={500}>
                    {name || code}
                  </Text>
                  <Sub>{name && code}</Sub>
                </>
              ),
            },
            {
              label: 'Status',
              kind: 'short',
              cell: ({ sellable, onlyWhenNamed }) => (
                <Status of={!sellable ? 'not_selling' : onlyWhenNamed ? 'only_when_named' : 'sellable'} />
              ),
            },
            { label: 'Time zone', cell: ({ timeZone }) => timeZone },
            { label: 'Priority', count: (row) => row.priority },
            {
              label: 'Actions',
              kind: 'actions',
              cell: (row) => (
                <RowActions>
                  <Download
                    {...SMALL}
                    name={`stock ${row.code}.csv`}
                    read={() => api.exportStock({ location: row.code })}
                  >
                    Stock
                  </Download>
                  {can.admin && (
                    <Dialog label="Edit" title="Edit location" {...SMALL}>
                      <LocationForm location={row} />
                    </Dialog>
                  )}
                </RowActions>
              ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
