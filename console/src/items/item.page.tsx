import { Alert, Button, Group, Text } from '@mantine/core';
import { IconLock } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api, LIVE_MS, type Schemas, unwrap } from '../api/api';
import { useCan } from '../api/session';
import { Movements } from '../ledger/movements';
import { Bars } from '../ui/bars';
import { ActionButton } from '../ui/buttons';
import { Dialog } from '../work/dialog';
import { useFilter } from '../ui/filters';
import { counted, number } from '../ui/format';
import { NamedItemLink, pathTo, To } from '../ui/links';
import { Card, Facts, Figures, Page, Pending, Problem, SideBySide } from '../ui/page';
import { Rows } from '../ui/rows';
import { Status } from '../ui/status';
import { Balances, FIRST_BALANCES } from './balances';
import { ItemStatusForm, RenameItemForm } from './catalogue-forms';
import { CountForm } from './count-form';
import { ItemForm, RULES, TRACKING } from './item-form';
import { ItemStatus } from './item-status';

const BACK: [string, string] = ['Items', '/items'];

function Unavailable({ stock: { unavailable, onHand } }: { stock: Schemas['Stock'] }) {
  const reasons = [
    { label: 'In unpaid holds', value: unavailable.held, color: 'orange' },
    { label: 'In paid orders', value: unavailable.committed, color: 'indigo' },
    { label: 'Expired', value: unavailable.expired, color: 'red' },
    { label: 'Too short-dated', value: unavailable.shortDated, color: 'yellow' },
    { label: 'Quarantined or recalled', value: unavailable.quarantined, color: 'grape' },
    { label: 'At a closed location', value: unavailable.closed, color: 'gray' },
    { label: 'In transit', value: unavailable.inTransit, color: 'blue' },
    { label: 'Kept for orders that name its location', value: unavailable.keptApart, color: 'cyan' },
    { label: 'Paused or retired', value: unavailable.offSale, color: 'gray' },
    { label: 'Due to waiting orders', value: unavailable.owed, color: 'red' },
    { label: 'Safety stock', value: unavailable.safetyStock, color: 'gray' },
  ].filter(({ value }) => value > 0);
  return (
    <Card title="Why units are unavailable">
      {reasons.length > 0 ? (
        <Bars of={reasons} whole={onHand} />
      ) : (
        <Text c="dimmed" p="md">
          {onHand > 0 ? 'All that is on hand can be sold.' : 'Nothing is on hand.'}
        </Text>
      )}
    </Card>
  );
}

function Components({ of }: { of: Schemas['Component'][] }) {
  const skus = of.map(({ sku }) => sku);
  const { data, error } = useQuery({
    queryKey: ['components', skus],
    queryFn: () => unwrap(api.checkSkus({ sku: skus })),
    refetchInterval: LIVE_MS,
  });
  const rows = data && of.map((it, at) => ({ ...it, available: data.data[at]?.available ?? 0 }));
  return (
    <Card title="Components">
      <Rows
        rows={rows}
        error={error}
        keyOf={({ sku }) => sku}
        columns={[
          { label: 'Item', cell: ({ sku }) => <NamedItemLink sku={sku} row /> },
          {
            label: 'Status',
            phone: 'aside',
            kind: 'short',
            cell: (row) => row.available < row.quantity && <Status of="lacking" />,
          },
          { label: 'In each kit', count: (row) => row.quantity },
          { label: 'Available', count: (row) => row.available },
          { label: 'Enough for', count: (row) => Math.floor(row.available / row.quantity) },
        ]}
      />
    </Card>
  );
}

function Notices({
  item: { sku, lease },
  stock: { shortfall, backordered },
}: {
  item: Schemas['Item'];
  stock: Schemas['Stock'];
}) {
  const can = useCan();
  return (
    <>
      {lease && (
        <Alert color="orange" icon={<IconLock />}>
          <Group justify="space-between">
            <Text>{lease.owner} is counting this item. Checkout goes on; other changes must wait.</Text>
            {can.admin && (
              <ActionButton
                variant="default"
                size="xs"
                run={(options) => api.endLease(sku, { force: true }, options)}
                done="Lease ended"
              >
                End the lease
              </ActionButton>
            )}
          </Group>
        </Alert>
      )}
      {shortfall + backordered > 0 && (
        <Alert color={shortfall > 0 ? 'red' : 'orange'}>
          Orders are waiting for {counted(shortfall + backordered, 'unit')}: {number(shortfall)} short and{' '}
          {number(backordered)} on backorder. Stock that comes in goes to them first.{' '}
          <To to={pathTo('/reservations', { sku, short: 'true' })}>Show the orders</To>
        </Alert>
      )}
    </>
  );
}

export default function ItemPage() {
  const can = useCan();
  const [sku = ''] = useFilter('sku');
  const { data, error } = useQuery({
    queryKey: ['item', sku],
    queryFn: () =>
      Promise.all([unwrap(api.getItem(sku)), unwrap(api.getStock(sku, { limit: FIRST_BALANCES }))]),
    refetchInterval: LIVE_MS,
  });
  if (!data) return <Pending title={sku || 'Item'} back={BACK} error={error} />;
  const [item, stock] = data;
  const ordersThatAre = (status: string) => pathTo('/reservations', { sku, status });
  return (
    <Page
      key={sku}
      title={item.name || sku}
      about={item.name && sku}
      back={BACK}
      badges={<ItemStatus item={item} stock={stock} />}
      actions={
        <>
          {can.admin && (
            <>
              <Dialog label="Edit" title="Edit item" variant="default">
                <ItemForm item={item} />
              </Dialog>
              <Dialog label="Rename" title={`Rename ${sku}`} variant="default">
                <RenameItemForm sku={sku} />
              </Dialog>
              <Dialog
                label={item.status === 'active' ? 'Pause or retire' : 'Change status'}
                title={`Status of ${sku}`}
                variant="default"
              >
                <ItemStatusForm item={item} />
              </Dialog>
            </>
          )}
          {can.warehouse && !item.components && (
            <>
              <Dialog label="Count" title={`Count ${item.name || sku}`} variant="default" wide>
                <CountForm item={item} />
              </Dialog>
              <Button component={Link} to={pathTo('/receive', { sku })}>
                Receive
              </Button>
            </>
          )}
        </>
      }
    >
      <Problem error={error} />
      <Notices item={item} stock={stock} />
      <Figures
        of={[
          { label: 'Available', value: number(stock.available), hint: 'To new carts' },
          ...(item.components
            ? []
            : [
                { label: 'On hand', value: number(stock.onHand), hint: 'At all locations' },
                {
                  label: 'Held',
                  value: number(stock.held),
                  hint: 'For unpaid holds',
                  to: ordersThatAre('held'),
                },
                {
                  label: 'Committed',
                  value: number(stock.committed),
                  hint: 'For paid orders',
                  to: ordersThatAre('confirmed'),
                },
              ]),
          ...(stock.incoming > 0 && !item.components
            ? [
                {
                  label: 'Incoming',
                  value: number(stock.incoming),
                  hint: `From ${stock.expectedOn!}`,
                  to: pathTo('/incoming', { sku, status: 'open' }),
                },
              ]
            : []),
        ]}
      />
      {item.components ? <Components of={item.components} /> : <Balances item={item} stock={stock} />}
      <SideBySide>
        {!item.components && <Unavailable stock={stock} />}
        <Card title="Details" aside={<To to={pathTo('/reservations', { sku })}>Reservations</To>}>
          <Facts
            of={[
              ['Tracking', TRACKING[item.tracking]],
              ['Barcode (GTIN)', item.gtin],
              [
                'Further barcodes',
                item.barcodes
                  .map(({ gtin, quantity }) => `${gtin} (${counted(quantity, 'unit')})`)
                  .join(', '),
              ],
              [
                'Limit per customer',
                item.maxPerCustomer &&
                  `${number(item.maxPerCustomer.quantity)} within ${counted(item.maxPerCustomer.days, 'day')}`,
              ],
              ...RULES.map(([key, label]): [string, string | null] => [
                label,
                item[key] ? number(item[key]) : null,
              ]),
            ]}
          />
        </Card>
      </SideBySide>
      {!item.components && (
        <Card title="History">
          <Movements filters={{ sku }} within="item" />
        </Card>
      )}
    </Page>
  );
}
