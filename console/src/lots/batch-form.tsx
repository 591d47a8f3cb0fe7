import { Input, NativeSelect, Text, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api, type Schemas } from '../api/api';
import { PreviewedForm } from '../previews/previewed-form';
import { orNull } from '../ui/fields';
import { optionsOf } from '../ui/format';
import { SkuInput } from '../ui/item-lines';
import { batchPath } from '../ui/links';
import { registerForms } from '../work/dialog';
import { useDraftForm } from '../work/draft';

type Batch = Schemas['Batch'];

const STATUSES: Batch['status'][] = ['recalled', 'quarantined', 'active'];

/** Without `of`, it is for a batch that a notice names, which need not have arrived. */
export function BatchForm({ of }: { of?: Batch }) {
  const navigate = useNavigate();
  const choices = STATUSES.filter((it) => it !== (of?.status ?? 'active'));
  const form = useDraftForm({ sku: of?.sku ?? '', batch: of?.batch ?? '', status: choices[0]!, note: '' });
  const { status, note } = form.values;
  const [sku, batch] = [form.values.sku.trim(), form.values.batch.trim()];
  return (
    <PreviewedForm
      submit="Save"
      danger={status !== 'active'}
      effect={[sku, batch, status]}
      run={(options) => api.editBatch(sku, batch, { status, note: orNull(note) ?? undefined }, options)}
      done={`Batch ${batch} is ${status}`}
      onDone={() => void navigate(batchPath(sku, batch))}
    >
      <Text c="dimmed">It holds for every serial number of the batch, those that arrive later too.</Text>
      {!of && (
        <>
          <Input.Wrapper label="Item" labelElement="div" required>
            <SkuInput label="Item" value={form.values.sku} onChange={(it) => form.setFieldValue('sku', it)} />
          </Input.Wrapper>
          <TextInput label="Batch" required autoComplete="off" {...form.getInputProps('batch')} />
        </>
      )}
      <NativeSelect label="Status" data={optionsOf(choices)} {...form.getInputProps('status')} />
      <TextInput label="Reason" required={of?.status === 'recalled'} {...form.getInputProps('note')} />
    </PreviewedForm>
  );
}

registerForms({ BatchForm });
