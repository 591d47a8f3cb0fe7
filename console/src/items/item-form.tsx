import { Input, NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api, type Schemas } from '../api/api';
import { changesTo, orNull, WholeInput, wholeOrNull } from '../ui/fields';
import { FieldList, ItemLines, linesOf } from '../ui/item-lines';
import { itemPath } from '../ui/links';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraftForm, useFreeName } from '../work/draft';

export const TRACKING = { none: 'Not tracked', lot: 'By lot', serial: 'By serial number' };

export const RULES = [
  ['lowStockThreshold', 'Low stock at'],
  ['safetyStock', 'Safety stock'],
  ['backorderLimit', 'Backorder limit'],
  ['maxPerReservation', 'Limit per reservation'],
  ['minShelfLifeDays', 'Days of shelf life needed'],
] as const;

const valuesOf = (item?: Schemas['Item']) => ({
  sku: '',
  name: item?.name ?? '',
  gtin: item?.gtin ?? '',
  tracking: item?.tracking ?? 'none',
  ...(Object.fromEntries(RULES.map(([key]) => [key, String(item?.[key] ?? '')])) as Record<
    (typeof RULES)[number][0],
    string
  >),
  customerQuantity: String(item?.maxPerCustomer?.quantity ?? ''),
  customerDays: String(item?.maxPerCustomer?.days ?? ''),
  barcodes: (item?.barcodes ?? []).map(({ gtin, quantity }) => ({ gtin, quantity: String(quantity) })),
  components: (item?.components ?? []).map(({ sku, quantity }) => ({ sku, quantity: String(quantity) })),
});

const editOf = (values: ReturnType<typeof valuesOf>): Schemas['ItemEdit'] => ({
  name: orNull(values.name),
  gtin: orNull(values.gtin),
  tracking: values.tracking,
  lowStockThreshold: wholeOrNull(values.lowStockThreshold),
  safetyStock: wholeOrNull(values.safetyStock) ?? 0,
  backorderLimit: wholeOrNull(values.backorderLimit) ?? 0,
  maxPerReservation: wholeOrNull(values.maxPerReservation),
  minShelfLifeDays: wholeOrNull(values.minShelfLifeDays) ?? 0,
  maxPerCustomer: values.customerQuantity
    ? { quantity: Number(values.customerQuantity), days: Number(values.customerDays) }
    : null,
  barcodes: values.barcodes.map(({ gtin, quantity }) => ({ gtin: gtin.trim(), quantity: Number(quantity) })),
  components: values.components.length === 0 ? null : linesOf(values.components),
});

export function ItemForm({ item }: { item?: Schemas['Item'] }) {
  const navigate = useNavigate();
  const form = useDraftForm(valuesOf(item));
  const requireFree = useFreeName(async (sku) => (await api.getItem(sku)).ok, 'an item with the SKU');
  const sku = form.values.sku.trim();
  const edit = editOf(form.values);
  return (
    <DialogForm
      submit="Save"
      run={async (options) => {
        if (item) return api.putItem(item.sku, changesTo(editOf(valuesOf(item)), edit), options);
        if (!sku) return api.createItem(edit, options);
        await requireFree(sku);
        return api.putItem(sku, edit, options);
      }}
      done={(saved) => `Saved ${saved.sku}`}
      onDone={(saved) => {
        if (!item) void navigate(itemPath(saved.sku));
      }}
    >
      <TextInput
        label="Name"
        required={!item && !sku}
        pattern=".*\S.*"
        data-autofocus
        {...form.getInputProps('name')}
      />
      {!item && (
        <TextInput
          label="SKU"
          placeholder="Empty for the next free code"
          autoComplete="off"
          {...form.getInputProps('sku')}
        />
      )}
      <SimpleGrid cols={2} style={{ alignItems: 'end' }}>
        <TextInput
          label="Barcode (GTIN)"
          inputMode="numeric"
          autoComplete="off"
          {...form.getInputProps('gtin')}
        />
        <NativeSelect
          label="Tracking"
          data={Object.entries(TRACKING).map(([value, label]) => ({ value, label }))}
          {...form.getInputProps('tracking')}
        />
        {RULES.map(([key, label]) => (
          <WholeInput key={key} label={label} placeholder="None" {...form.getInputProps(key)} />
        ))}
        <WholeInput
          label="Limit per customer"
          placeholder="None"
          required={form.values.customerDays !== ''}
          wrapperProps={{ style: { gridColumn: 1 } }}
          {...form.getInputProps('customerQuantity')}
        />
        <WholeInput
          label="Within days"
          required={form.values.customerQuantity !== ''}
          {...form.getInputProps('customerDays')}
        />
      </SimpleGrid>
      <Input.Wrapper
        label="Further barcodes"
        labelElement="div"
        description="Each with the units that it stands for, such as 12 for a case."
      >
        <FieldList
          rows={form.values.barcodes}
          onChange={(rows) => form.setFieldValue('barcodes', rows)}
          add="Add a barcode"
          blank={{ gtin: '', quantity: '1' }}
        >
          {({ gtin, quantity }, change) => (
            <>
              <TextInput
                aria-label="Further barcode"
                placeholder="GTIN"
                inputMode="numeric"
                autoComplete="off"
                flex={1}
                required
                value={gtin}
                onChange={(event) => change({ gtin: event.currentTarget.value })}
              />
              <WholeInput
                aria-label="Units in its pack"
                w={80}
                required
                value={quantity}
                onChange={(event) => change({ quantity: event.currentTarget.value })}
              />
            </>
          )}
        </FieldList>
      </Input.Wrapper>
      <Input.Wrapper
        label="Kit"
        labelElement="div"
        description="A kit has no stock of its own: selling it takes its components."
      >
        <ItemLines
          of="Component"
          add="Add a component"
          rows={form.values.components}
          onChange={(rows) => form.setFieldValue('components', rows)}
        />
      </Input.Wrapper>
    </DialogForm>
  );
}

registerForms({ ItemForm });
