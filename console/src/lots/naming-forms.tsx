import { Alert, Checkbox, Input, NativeSelect, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { useNavigate } from 'react-router';
import { api, type Schemas, unwrap } from '../api/api';
import { PreviewedForm } from '../previews/previewed-form';
import { DateInput, orNull } from '../ui/fields';
import { counted, optionsOf } from '../ui/format';
import { SkuInput } from '../ui/item-lines';
import { lotPath } from '../ui/links';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraftForm, useFreeName, useIsSent } from '../work/draft';

type Lot = Schemas['Lot'];

const findLot = async (sku: string, lot: string) =>
  (await unwrap(api.listLots({ sku, lot }))).data[0] ?? null;

export function RenameLotForm({ lot: { sku, lot, status } }: { lot: Lot }) {
  const navigate = useNavigate();
  // The code that the merge was agreed for, so that the tick does not carry over to another.
  const form = useDraftForm({ to: lot, mergeInto: '' });
  const to = form.values.to.trim();
  const merge = form.values.mergeInto === to;
  const [sought] = useDebouncedValue(to, 250);
  // A rename whose answer was lost has made the code exist itself.
  const isSent = useIsSent();
  const { data: target, isFetched } = useQuery({
    queryKey: ['merge target', sku, sought],
    queryFn: () => findLot(sku, sought),
    enabled: !isSent && sought !== '' && sought !== lot,
  });
  return (
    <PreviewedForm
      effect={to}
      submit={target ? 'Merge the lots' : 'Rename'}
      danger={Boolean(target)}
      disabled={sought !== to || !isFetched}
      run={(options) => api.renameLot(sku, lot, { to, merge }, options)}
      done={`Lot ${lot} is now ${to}`}
      onDone={(saved) => void navigate(lotPath(sku, saved.lot), { replace: true })}
    >
      <Text>For a code that was mistyped. Its stock, orders and trace follow.</Text>
      <TextInput
        label="Right code"
        required
        data-autofocus
        autoComplete="off"
        {...form.getInputProps('to')}
      />
      {target && (
        <Alert color="orange" title={`Lot ${target.lot} exists`}>
          <Text mb="xs">
            It has {counted(target.onHand, 'unit')} on hand, and{' '}
            {target.expiresOn ? `expires on ${target.expiresOn}` : 'does not expire'}.{' '}
            {target.status !== status &&
              `It is ${target.status} and ${lot} is ${status}: the stricter holds for all their units.`}
          </Text>
          <Checkbox
            label="Make the two one lot. This cannot be undone."
            required
            checked={merge}
            onChange={(event) => form.setFieldValue('mergeInto', event.currentTarget.checked ? to : '')}
          />
        </Alert>
      )}
    </PreviewedForm>
  );
}

const STATUSES: Lot['status'][] = ['active', 'quarantined', 'recalled'];

export function NewLotForm() {
  const navigate = useNavigate();
  const form = useDraftForm({
    sku: '',
    lot: '',
    expiresOn: '',
    undated: false,
    status: STATUSES[0]!,
    note: '',
  });
  const { expiresOn, undated, status, note } = form.values;
  const [sku, lot] = [form.values.sku.trim(), form.values.lot.trim()];
  const requireFree = useFreeName(async () => (await findLot(sku, lot)) !== null, 'a lot');
  return (
    <DialogForm
      submit="Save"
      run={async (options) => {
        await requireFree(`${lot} of ${sku}`);
        const made = { expiresOn: undated ? null : expiresOn, status, note: orNull(note) ?? undefined };
        return api.putLot(sku, lot, made, options);
      }}
      done="Lot saved"
      onDone={(saved) => void navigate(lotPath(saved.sku, saved.lot))}
    >
      <Text c="dimmed">For a lot that has not arrived, such as one that a recall notice names.</Text>
      <Input.Wrapper label="Item" labelElement="div" required>
        <SkuInput label="Item" value={form.values.sku} onChange={(it) => form.setFieldValue('sku', it)} />
      </Input.Wrapper>
      <TextInput label="Lot or serial" required autoComplete="off" {...form.getInputProps('lot')} />
      <DateInput
        label="Expiry date"
        required={!undated}
        disabled={undated}
        {...form.getInputProps('expiresOn')}
      />
      <Checkbox label="No expiry" {...form.getInputProps('undated', { type: 'checkbox' })} />
      <NativeSelect label="Status" data={optionsOf(STATUSES)} {...form.getInputProps('status')} />
      <TextInput label="Note" {...form.getInputProps('note')} />
    </DialogForm>
  );
}

registerForms({ RenameLotForm, NewLotForm });
