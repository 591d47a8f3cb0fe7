import { api } from '../api/api';
import { useLot, useSku } from '../api/lookups';
import { Download } from '../ui/buttons';
import { Choice, Filters, LocationFilter, Search, TimeFilter, useFilter } from '../ui/filters';
import { Card, Page } from '../ui/page';
import { KINDS, Movements } from './movements';

export default function LedgerPage() {
  const sku = useSku(useFilter('sku')[0]);
  const [kind, setKind] = useFilter('kind', Object.keys(KINDS) as (keyof typeof KINDS)[]);
  const filters = {
    sku,
    lot: useLot(useFilter('lot')[0], sku),
    location: useFilter('location')[0],
    kind,
    reference: useFilter('reference')[0],
    client: useFilter('client')[0],
    from: useFilter('from')[0],
    to: useFilter('to')[0],
  };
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
          <Search name="reference" label="Whole reference" />
          <Search name="client" label="By client" />
          <LocationFilter />
        </Filters>
        <Filters>
          <Choice
            label="Kind"
            none="All kinds"
            value={kind}
            onChange={setKind}
            options={Object.entries(KINDS).map(([value, label]) => ({ value, label }))}
          />
          <TimeFilter name="from" label="From" />
          <TimeFilter name="to" label="Before" />
        </Filters>
        <Movements filters={filters} />
      </Card>
    </Page>
  );
}
