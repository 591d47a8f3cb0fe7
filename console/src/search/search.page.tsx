import { useQuery } from '@tanstack/react-query';
import { IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { api, type Page as Found, type Result, unwrap } from '../api/api';
import { ITEM_COLUMNS } from '../items/item-columns';
import { LOT_COLUMNS } from '../lots/lot-columns';
import { RESERVATION_COLUMNS, withoutHash } from '../reservations/reservation-columns';
import { useFilter } from '../ui/filters';
import { number } from '../ui/format';
import { BatchLink, ItemLink, LotLink, pathTo, To } from '../ui/links';
import { Card, Facts, Loading, Page } from '../ui/page';
import { type Column, Empty, Rows } from '../ui/rows';

const limit = 5;

/** Only a barcode is longer, or has a separator. */
const isName = (text: string) => text.length <= 128 && !/\p{Cc}/u.test(text);

function useFound<Row>(
  name: string,
  q: string,
  read: (options: { signal: AbortSignal }) => Promise<Result<Found<Row>>>,
) {
  return useQuery({
    queryKey: ['search', name, q],
    queryFn: ({ signal }) => unwrap(read({ signal })),
    enabled: isName(q),
  });
}

interface GroupProps<Row> {
  title: string;
  found: { data: Found<Row> | undefined; error: Error | null };
  columns: Column<Row>[];
  /** The list that has them all. */
  all: string;
}

function Group<Row>({ title, found: { data, error }, columns, all }: GroupProps<Row>): ReactNode {
  if (!error && !data?.data.length) return null;
  return (
    <Card title={title} aside={data?.nextCursor && <To to={all}>All {title.toLowerCase()} that match</To>}>
      <Rows rows={data?.data} error={error} keyOf={(_row, at) => at} columns={columns} />
    </Card>
  );
}

function Results({ q }: { q: string }) {
  const barcode = useQuery({
    queryKey: ['search', 'barcode', q],
    queryFn: async ({ signal }) => {
      const { data } = await api.scan({ code: q }, { signal });
      // A SKU is among the items.
      return data && data.sku !== q ? data : null;
    },
  });
  const orders = useFound('orders', q, (it) => api.listReservations({ q: withoutHash(q), limit }, it));
  const items = useFound('items', q, (it) => api.listItems({ q, status: 'all', limit }, it));
  const lots = useFound('lots', q, (it) => api.listLots({ q, limit }, it));
  const pack = barcode.data;
  const isLoading = [barcode, orders, items, lots].some((it) => it.isLoading);
  const isEmpty = !pack && [orders, items, lots].every(({ data, error }) => !error && !data?.data.length);
  return (
    <>
      {pack && (
        <Card title="Barcode">
          <Facts
            of={[
              ['Item', <ItemLink sku={pack.sku} name={pack.name} />],
              ['Lot or serial', pack.lot && <LotLink sku={pack.sku} lot={pack.lot} />],
              ['Batch', pack.batch && <BatchLink {...pack} />],
              ['Expires', pack.expiresOn],
              ['Units in the pack', pack.quantity > 1 && number(pack.quantity)],
            ]}
          />
        </Card>
      )}
      <Group
        title="Orders"
        found={orders}
        columns={RESERVATION_COLUMNS}
        all={pathTo('/reservations', { q })}
      />
      <Group title="Items" found={items} columns={ITEM_COLUMNS} all={pathTo('/items', { q })} />
      <Group title="Lots" found={lots} columns={LOT_COLUMNS} all={pathTo('/lots', { lot: q })} />
      {(isLoading || isEmpty) && (
        <Card>
          {isLoading || barcode.error ? (
            <Loading error={barcode.error} />
          ) : (
            <Empty title="Nothing matches" icon={IconSearch}>
              No order, item, lot or barcode has this in it.
            </Empty>
          )}
        </Card>
      )}
    </>
  );
}

export default function SearchPage() {
  const [q] = useFilter('q');
  return (
    <Page title="Search" about={q?.replace(/\p{Cc}/gu, ' ')}>
      {q ? (
        <Results q={q} />
      ) : (
        <Card>
          <Empty title="Type or scan in the search box" icon={IconSearch}>
            It finds an order by its reference or id, an item by its name or SKU, a lot, and any barcode.
          </Empty>
        </Card>
      )}
    </Page>
  );
}
