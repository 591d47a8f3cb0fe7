import { api } from '../api/api';
import { useLot, useSku } from '../api/lookups';
import { Download } from '../ui/buttons';
import { Filters, LocationFilter, Search, useFilter } from '../ui/filters';
import { Card, Page } from '../ui/page';
import { Movements } from './movements';

export default function LedgerPage() {
  const sku = useSku(useFilter('sku')[0]);
  const filters = { sku, lot: useLot(useFilter('lot')[0], sku), location: useFilter('location')[0] };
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
          <Search name="sku" label="SKU or barcode" main />
          <Search name="lot" label="Lot or serial" />
          <LocationFilter />
        </Filters>
        <Movements filters={filters} />
      </Card>
    </Page>
  );
}
