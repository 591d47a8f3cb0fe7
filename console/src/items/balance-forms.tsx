import { Checkbox, NativeSelect, Text, TextInput } from '@mantine/core';
import { api, type Schemas } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { PreviewedForm } from '../previews/previewed-form';
import { LocationSelect, orNull, WholeInput } from '../ui/fields';
import { counted, number, optionsOf } from '../ui/format';
import { registerForms } from '../work/dialog';
import { Doubt } from '../work/doubt';
import { useDraftForm } from '../work/draft';

interface Props {
  sku: string;
  balance: Schemas['Balance'];
}

const LOSSES: Schemas['Adjust']['reason'][] = ['damaged', 'expired', 'lost', 'correction'];

const freeOf = ({ onHand, held, committed }: Schemas['Balance']) => onHand - held - committed;

function Source({ sku, balance }: Props) {
  const placeOf = useLocationNames();
  return (
    <Text c="dimmed">
      {sku}
      {balance.lot !== null && `, lot ${balance.lot},`} at {placeOf(balance.location)}:{' '}
      {number(balance.onHand)} on hand, {number(freeOf(balance))} unallocated.
    </Text>
  );
}

export function WriteOffForm({ sku, balance }: Props) {
  const { location, lot, unsellableBecause } = balance;
  const form = useDraftForm({
    quantity: '',
    reason: LOSSES[unsellableBecause === 'expired' ? 1 : 0]!,
    note: '',
  });
  const { reason, note } = form.values;
  const quantity = Number(form.values.quantity);
  return (
    <PreviewedForm
      submit="Write off"
      danger
      effect={quantity}
      disabled={quantity === 0}
      run={(options) =>
        api.adjustStock(
          { reason, note: orNull(note), lines: [{ sku, location, lot, delta: -quantity }] },
          options,
        )
      }
      done={`Wrote off ${counted(quantity, 'unit')}`}
    >
      <Source sku={sku} balance={balance} />
      <WholeInput label="Quantity" required data-autofocus {...form.getInputProps('quantity')} />
      <NativeSelect label="Reason" data={optionsOf(LOSSES)} {...form.getInputProps('reason')} />
      <TextInput label="Note" {...form.getInputProps('note')} />
      <Doubt quantities={[quantity]} />
    </PreviewedForm>
  );
}

export function TransferForm({ sku, balance }: Props) {
  const { location: from, lot } = balance;
  const form = useDraftForm({ quantity: '', to: '', note: '', moveOrders: false });
  const { to, note, moveOrders } = form.values;
  const quantity = Number(form.values.quantity);
  return (
    <PreviewedForm
      submit="Transfer"
      effect={[quantity, to]}
      disabled={quantity === 0}
      run={(options) =>
        api.transferStock(
          { from, to, note: orNull(note), moveOrders, lines: [{ sku, lot, quantity }] },
          options,
        )
      }
      done={`Transferred ${counted(quantity, 'unit')}`}
    >
      <Source sku={sku} balance={balance} />
      <WholeInput label="Quantity" required data-autofocus {...form.getInputProps('quantity')} />
      <LocationSelect
        label="To"
        none="Choose a location"
        except={from}
        required
        {...form.getInputProps('to')}
      />
      <Checkbox
        label="Also take units that orders hold"
        description="The orders go with them where they may, and otherwise move to other stock or are left short."
        {...form.getInputProps('moveOrders', { type: 'checkbox' })}
      />
      <TextInput label="Note" {...form.getInputProps('note')} />
      <Doubt quantities={[quantity]} />
    </PreviewedForm>
  );
}

registerForms({ WriteOffForm, TransferForm });
