import { api } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { useList } from '../api/use-list';
import { counted } from '../ui/format';
import { pathTo, To } from '../ui/links';
import { Card, Page } from '../ui/page';
import { RowActions, Rows, SMALL } from '../ui/rows';
import { Dialog } from '../work/dialog';
import { ClientForm, EndHoldsForm } from './client-forms';

const spanOf = (seconds: number): string =>
  seconds % 60 === 0 ? counted(seconds / 60, 'minute') : counted(seconds, 'second');

export default function ClientsPage() {
  const list = useList('clients', api.listClients, {});
  const placeOf = useLocationNames();
  return (
    <Page
      title="Clients"
      about="The people and systems that have keys. A limit holds for all of a client's keys."
    >
      <Card>
        <Rows
          {...list}
          keyOf={({ name }) => name}
          empty={['No clients yet', 'A client begins with its first API key.']}
          columns={[
            {
              label: 'Client',
              cell: ({ name }) => <To to={pathTo('/reservations', { client: name })}>{name}</To>,
            },
            { label: 'Locations', cell: ({ locations }) => locations?.map(placeOf).join(', ') ?? 'All' },
            {
              label: 'Longest hold',
              kind: 'short',
              cell: ({ maxHoldSeconds }) => (maxHoldSeconds === null ? 'No limit' : spanOf(maxHoldSeconds)),
            },
            {
              label: 'Actions',
              kind: 'actions',
              cell: (client) => (
                <RowActions>
                  <Dialog label="End holds" title={`End the holds of ${client.name}`} {...SMALL}>
                    <EndHoldsForm name={client.name} />
                  </Dialog>
                  <Dialog label="Edit" title={`Edit ${client.name}`} {...SMALL}>
                    <ClientForm client={client} />
                  </Dialog>
                </RowActions>
              ),
            },
          ]}
        />
      </Card>
    </Page>
  );
}
