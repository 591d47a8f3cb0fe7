import { Button, Group, Input, NativeSelect, SimpleGrid, Stack, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api, type Schemas } from '../api/api';
import { RemoveButton } from '../ui/buttons';
import { changesTo, orNull, WholeInput, wholeOrNull } from '../ui/fields';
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
  components:
    values.components.length === 0
      ? null
      : values.components.map(({ sku, quantity }) => ({ sku, quantity: Number(quantity) })),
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
      </SimpleGrid>
      <Input.Wrapper
        label="Kit"
        labelElement="div"
        description="A kit has no stock of its own: selling it takes its components."
      >
        <Stack gap="xs" mt="xs">
          {form.values.components.map((_component, at) => (
            <Group key={at} gap="xs" wrap="nowrap">
              <TextInput
                aria-label="Component SKU"
                placeholder="SKU"
                flex={1}
                required
                {...form.getInputProps(`components.${at}.sku`)}
              />
              <WholeInput
                aria-label="Component quantity"
                w={80}
                required
                {...form.getInputProps(`components.${at}.quantity`)}
              />
              <RemoveButton onClick={() => form.removeListItem('components', at)} />
            </Group>
          ))}
          <Button
            variant="default"
            size="xs"
            w="fit-content"
            onClick={() => form.insertListItem('components', { sku: '', quantity: '1' })}
          >
            Add a component
          </Button>
        </Stack>
      </Input.Wrapper>
    </DialogForm>
  );
}

registerForms({ ItemForm });
