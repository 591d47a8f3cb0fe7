import { Radio, Stack, Text, TextInput } from '@mantine/core';
import { useNavigate } from 'react-router';
import { api, type Schemas } from '../api/api';
import { sentence } from '../ui/format';
import { itemPath } from '../ui/links';
import { DialogForm, registerForms } from '../work/dialog';
import { useDraft } from '../work/draft';

type Item = Schemas['Item'];

const STATUSES: Record<Item['status'], string> = {
  active: 'It is on sale.',
  paused: 'New carts are refused, also of its kits. Open orders still ship.',
  retired: 'As paused, and lists leave it out. Its stock and history stay.',
};

export function ItemStatusForm({ item }: { item: Item }) {
  const [status, setStatus] = useDraft('status', item.status);
  return (
    <DialogForm
      submit="Save"
      disabled={status === item.status}
      run={(options) => api.putItem(item.sku, { status }, options)}
      done={`${item.sku} is ${status}`}
    >
      <Radio.Group aria-label="Status" value={status} onChange={(it) => setStatus(it)}>
        <Stack gap="xs">
          {Object.entries(STATUSES).map(([value, about]) => (
            <Radio key={value} value={value} label={sentence(value)} description={about} />
          ))}
        </Stack>
      </Radio.Group>
    </DialogForm>
  );
}

export function RenameItemForm({ sku }: { sku: string }) {
  const navigate = useNavigate();
  const [typed, setTyped] = useDraft('to', sku);
  const to = typed.trim();
  return (
    <DialogForm
      submit="Rename"
      disabled={to === sku}
      run={(options) => api.renameItem(sku, { to }, options)}
      done={`${sku} is now ${to}`}
      onDone={(item) => void navigate(itemPath(item.sku), { replace: true })}
    >
      <Text>
        Its stock, open orders, kits and history follow. {sku} is then unknown, so change it in your shop too.
      </Text>
      <TextInput
        label="New SKU"
        required
        data-autofocus
        autoComplete="off"
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
    </DialogForm>
  );
}

registerForms({ ItemStatusForm, RenameItemForm });
