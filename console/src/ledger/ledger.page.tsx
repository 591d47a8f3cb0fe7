import { api } from '../api/api';
import { Download } from '../ui/buttons';
import { Filters, LocationFilter, Search, useFilter } from '../ui/filters';
import { Card, Page } from '../ui/page';
import { Movements } from './movements';

export default function LedgerPage() {
  const filters = { sku: useFilter('sku')[0], lot: useFilter('lot')[0], location: useFilter('location')[0] };
  return (
    <Page
      title="Ledger"
      actions={
        <Download name="movements.csv" read={() => api.exportMovements(filters)}>
          Export
        </Download>
      }
    >
      <Card>
        <Filters>
          <Search name="sku" label="Exact SKU" main />
          <Search name="lot" label="Exact lot" />
          <LocationFilter />
        </Filters>
        <Movements filters={filters} />
      </Card>
    </Page>
  );
}
