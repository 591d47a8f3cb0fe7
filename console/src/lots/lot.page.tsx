import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { api, LIVE_MS, type Schemas, unwrap } from '../api/api';
import { useName } from '../api/lookups';
import { useCan } from '../api/session';
import { Movements } from '../ledger/movements';
import { Dialog } from '../work/dialog';
import { useFilter } from '../ui/filters';
import { number } from '../ui/format';
import { BatchLink, itemPath, pathTo, To } from '../ui/links';
import { Card, Figures, Page, Pending, Problem } from '../ui/page';
import { timeToExpiry } from '../ui/status';
import { LotForm, RestoreForm, WithdrawForm } from './lot-forms';
import { LotStatus } from './lot-status';
import { RenameLotForm } from './naming-forms';
import { Trace } from './trace';

const BACK: [string, string] = ['Lots', '/lots'];

async function readLot(sku: string, lot: string) {
  const [found] = (await unwrap(api.listLots({ sku, lot }))).data;
  if (!found) throw new Error(`There is no lot "${lot}" of "${sku}".`);
  return found;
}

function Actions({ lot }: { lot: Schemas['ListedLot'] }) {
  const can = useCan();
  return (
    <>
      <Dialog label="Edit" title="Edit lot" variant="default">
        <LotForm lot={lot} />
      </Dialog>
      <Dialog label="Rename or merge" title={`Rename lot ${lot.lot}`} variant="default">
        <RenameLotForm lot={lot} />
      </Dialog>
      {lot.status === 'active' ? (
        <Dialog label="Quarantine" title={`Quarantine lot ${lot.lot}`} variant="default" wide>
          <WithdrawForm lot={lot} to="quarantined" />
        </Dialog>
      ) : (
        (lot.status !== 'recalled' || can.admin) && (
          <Dialog label="Put back on sale" variant="default">
            <RestoreForm lot={lot} />
          </Dialog>
        )
      )}
      {lot.status !== 'recalled' && (
        <Dialog label="Recall" title={`Recall lot ${lot.lot}`} color="red" wide>
          <WithdrawForm lot={lot} to="recalled" />
        </Dialog>
      )}
    </>
  );
}

export default function LotPage() {
  const can = useCan();
  const [[sku = ''], [code = '']] = [useFilter('sku'), useFilter('lot')];
  const name = useName(sku);
  const { data: lot, error } = useQuery({
    queryKey: ['lot', sku, code],
    queryFn: () => readLot(sku, code),
    refetchInterval: LIVE_MS,
  });
  const title = `Lot ${code}`;
  if (!lot) return <Pending title={title} back={BACK} error={error} />;
  return (
    <Page
      title={title}
      back={BACK}
      badges={<LotStatus of={lot} />}
      about={
        <>
          <To to={itemPath(sku)}>{name ? `${name} (${sku})` : sku}</To>
          {lot.batch && ' · '}
          <BatchLink {...lot} />
        </>
      }
      actions={can.warehouse && <Actions lot={lot} />}
    >
      <Problem error={error} />
      {lot.note && (
        <Alert color={lot.status === 'active' ? 'gray' : 'orange'} role="note">
          {lot.note}
        </Alert>
      )}
      <Figures
        of={[
          {
            label: 'Expires',
            value: lot.expiresOn ?? 'Never',
            hint: lot.daysLeft === null ? undefined : timeToExpiry(lot.daysLeft),
          },
          {
            label: 'On hand',
            value: number(lot.onHand),
            hint: 'At all locations',
            to: pathTo('/items/view', { sku, lot: code }),
          },
          { label: 'Held', value: number(lot.held), hint: 'For unpaid holds' },
          { label: 'Committed', value: number(lot.committed), hint: 'For paid orders' },
        ]}
      />
      <Trace of={{ sku, lot: code }} />
      <Card title="History">
        <Movements filters={{ sku, lot: code }} within="item" />
      </Card>
    </Page>
  );
}
