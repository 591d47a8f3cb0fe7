import { List, Text, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, type Schemas, unwrap } from '../api/api';
import { PreviewedForm } from '../previews/previewed-form';
import { changesTo, DateInput, orNull } from '../ui/fields';
import { counted, number, sum } from '../ui/format';
import { Card, Loading } from '../ui/page';
import { Rows } from '../ui/rows';
import { registerForms } from '../work/dialog';
import { useDraft, useDraftForm } from '../work/draft';
import { hasExpired } from './lot-status';
import { TRACE_COLUMNS } from './trace';

type Lot = Schemas['ListedLot'];

const PREVIEWED = 1_000;

const WORDS = {
  active: { submit: 'Put back on sale', done: 'is back on sale' },
  quarantined: { submit: 'Quarantine the lot', done: 'quarantined' },
  recalled: { submit: 'Recall the lot', done: 'recalled' },
};

function StatusForm({
  lot,
  to,
  disabled,
  children,
}: {
  lot: Lot;
  to: Lot['status'];
  disabled?: boolean;
  children: ReactNode;
}) {
  const [note, setNote] = useDraft('note', '');
  return (
    <PreviewedForm<Schemas['EditedLot']>
      submit={WORDS[to].submit}
      done={({ status }) =>
        status === to ? `Lot ${lot.lot} ${WORDS[to].done}` : `Lot ${lot.lot} stays ${status}, as its batch is`
      }
      effect={[lot.sku, lot.lot, to]}
      upFront
      danger={to !== 'active'}
      disabled={disabled}
      run={(options) => api.editLot(lot.sku, lot.lot, { status: to, note: orNull(note) }, options)}
    >
      {children}
      <TextInput
        label="Reason"
        description="Kept in the ledger."
        required={lot.status === 'recalled'}
        data-autofocus
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
      />
    </PreviewedForm>
  );
}

function Touched({ lot, orders, more }: { lot: Lot; orders: Schemas['Trace'][]; more: boolean }) {
  const atLeast = more ? 'At least ' : '';
  const delivered = orders.filter((order) => order.fulfilled > order.returned);
  return (
    <>
      <List size="sm" spacing={4}>
        <List.Item>Off sale at once: {counted(lot.onHand, 'unit')} on hand.</List.Item>
        <List.Item>
          {atLeast}
          {counted(delivered.length, 'order')} received{' '}
          {counted(
            sum(delivered, (order) => order.fulfilled - order.returned),
            'unit',
          )}{' '}
          that customers still have.
        </List.Item>
      </List>
      {delivered.length > 0 && (
        <Card>
          <Rows
            rows={delivered}
            pageSize={5}
            keyOf={(order) => order.reservationId}
            columns={TRACE_COLUMNS}
          />
        </Card>
      )}
      {more && (
        <Text c="dimmed">
          These are among the newest {number(PREVIEWED)} orders. The trace file has them all.
        </Text>
      )}
    </>
  );
}

/** Also shows the customers who have the lot already. */
export function WithdrawForm({ lot, to }: { lot: Lot; to: 'quarantined' | 'recalled' }) {
  const { data, error } = useQuery({
    queryKey: ['touched', lot.sku, lot.lot],
    queryFn: () => unwrap(api.traceLot(lot.sku, lot.lot, { limit: PREVIEWED })),
    gcTime: 0,
  });
  return (
    <StatusForm lot={lot} to={to} disabled={!data && !error}>
      {data ? (
        <Touched lot={lot} orders={data.data} more={data.nextCursor !== null} />
      ) : (
        <Loading error={error} />
      )}
    </StatusForm>
  );
}

export function RestoreForm({ lot }: { lot: Lot }) {
  return (
    <StatusForm lot={lot} to="active">
      <Text>
        Lot {lot.lot} is {lot.status}.{' '}
        {hasExpired(lot)
          ? 'It has also expired, so its units will still not be sold.'
          : 'Its units will be sold again, first to orders that are waiting.'}
      </Text>
    </StatusForm>
  );
}

export function LotForm({ lot }: { lot: Lot }) {
  const form = useDraftForm({ expiresOn: lot.expiresOn ?? '', note: lot.note ?? '', batch: lot.batch ?? '' });
  const edit = changesTo(
    { ...lot, batch: lot.batch ?? null },
    {
      batch: orNull(form.values.batch),
      expiresOn: orNull(form.values.expiresOn),
      note: orNull(form.values.note),
    },
  );
  return (
    <PreviewedForm
      submit="Save"
      run={(options) => api.editLot(lot.sku, lot.lot, edit, options)}
      effect={[edit.expiresOn, edit.batch]}
      done={`Lot ${lot.lot} saved`}
    >
      <DateInput
        label="Expiry date"
        description="Empty if it does not expire."
        data-autofocus
        {...form.getInputProps('expiresOn')}
      />
      {lot.batch && <TextInput label="Batch" {...form.getInputProps('batch')} />}
      <TextInput label="Note" {...form.getInputProps('note')} />
    </PreviewedForm>
  );
}

registerForms({ WithdrawForm, RestoreForm, LotForm });
