import { api, LIVE_MS, type Schemas } from '../api/api';
import { useLocations, useSku, useToday } from '../api/lookups';
import { useList } from '../api/use-list';
import { Download } from '../ui/buttons';
import { Choice, Filters, LocationFilter, Search, useFilter } from '../ui/filters';
import { sentence, signed } from '../ui/format';
import { ItemName, pathTo, To } from '../ui/links';
import { Card, Page, Pending } from '../ui/page';
import { NO_EXACT_MATCH, Rows } from '../ui/rows';
import { monthAfter, nameOf, startOf } from './months';

type Summary = Schemas['Summary'];

const MONTHS_OFFERED = 60;

function Month({ timeZone }: { timeZone: string }) {
  const current = useToday()().slice(0, 7);
  const months = Array.from({ length: MONTHS_OFFERED }, (_, ago) => monthAfter(current, -ago));
  const [month = current, setMonth] = useFilter('month', months);
  const [[location], sku] = [useFilter('location'), useSku(useFilter('sku')[0])];
  const to = month === current ? undefined : startOf(monthAfter(month), timeZone);
  const filters = { from: startOf(month, timeZone), to, location, sku };
  const list = useList('summary', api.listSummary, filters, { refetchInterval: 12 * LIVE_MS });
  const changes = Object.keys(list.rows?.[0]?.changes ?? {}) as (keyof Summary['changes'])[];
  const suffix = [month, location].filter(Boolean).join(' ');
  return (
    <Page
      title="Month end"
      about={`Units on hand, by when they were recorded. Months end at midnight, ${timeZone} time.`}
      actions={
        <>
          <Download name={`summary ${suffix}.csv`} read={() => api.exportSummary(filters)}>
            Summary
          </Download>
          <Download name={`movements ${suffix}.csv`} read={() => api.exportMovements(filters)}>
            Movements
          </Download>
          <Download name={`stock ${suffix}.csv`} read={() => api.exportStock({ location, asOf: to })}>
            Closing stock
          </Download>
        </>
      }
    >
      <Card>
        <Filters>
          <Choice
            label="Month"
            value={month}
            onChange={setMonth}
            options={months.map((value) => ({
              value,
              label: nameOf(value) + (value === current ? ', so far' : ''),
            }))}
          />
          <Search name="sku" label="SKU or barcode" main />
          <LocationFilter />
        </Filters>
        <Rows
          {...list}
          keyOf={(row) => row.sku}
          empty={sku ? NO_EXACT_MATCH : ['No stock in this month', 'Nothing was on hand, and nothing moved.']}
          columns={[
            {
              label: 'Item',
              cell: (row) => (
                <To to={pathTo('/ledger', { ...filters, sku: row.sku })} row>
                  <ItemName sku={row.sku} />
                </To>
              ),
            },
            { label: 'Opening', count: (row) => row.opening },
            ...changes.map(
              (key) =>
                list.rows!.some((row) => row.changes[key] !== 0) && {
                  label: sentence(key),
                  kind: 'number' as const,
                  cell: (row: Summary) => signed(row.changes[key]),
                },
            ),
            { label: 'Closing', count: (row) => row.closing },
          ]}
        />
      </Card>
    </Page>
  );
}

/** All locations share the main one's months, so that their figures add up. */
export default function MonthEndPage() {
  const { data, error } = useLocations();
  const main = data?.find(({ code }) => code === 'main');
  return main ? <Month timeZone={main.timeZone} /> : <Pending title="Month end" error={error} />;
}
