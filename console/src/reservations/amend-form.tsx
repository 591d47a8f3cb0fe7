import { Checkbox, Input, Text } from '@mantine/core';
import { api, type Reservation, unwrap } from '../api/api';
import { LocationSelect, WholeInput, wholeOrNull } from '../ui/fields';
import { signed } from '../ui/format';
import { ItemLines, linesOf, type TypedLine } from '../ui/item-lines';
import { ItemName } from '../ui/links';
import { Card } from '../ui/page';
import { Rows } from '../ui/rows';
import { DialogForm, registerForms } from '../work/dialog';
import { Doubt } from '../work/doubt';
import { useDraftForm, useFirstAttempt } from '../work/draft';

const ANYWHERE = '*';

const orderedIn = ({ lines }: Reservation) =>
  lines.map(({ sku, quantity, released, fulfilled }) => ({ sku, fulfilled, ordered: quantity - released }));

/** A release does not raise a paid order's version, and an amendment that was written before it would undo it. */
async function requireUnreleased(shown: Reservation): Promise<void> {
  const current = await unwrap(api.getReservation(shown.id));
  const [before, after] = [shown, current].map((it) => String(orderedIn(it).map(({ ordered }) => ordered)));
  if (current.version === shown.version && before !== after)
    throw new Error(
      'Nothing was done: units were released after you opened this form. Close it, and look again.',
    );
}

export function AmendForm({ reservation }: { reservation: Reservation }) {
  const rows = orderedIn(reservation).map((row, at) => ({ ...row, at }));
  const form = useDraftForm({
    quantities: rows.map(({ ordered }) => String(ordered)),
    added: [] as TypedLine[],
    from: '',
    overrideLimits: false,
  });
  const beforeFirst = useFirstAttempt();
  const { quantities, added, from, overrideLimits } = form.values;
  const kept = rows.map((row) => ({ ...row, quantity: wholeOrNull(quantities[row.at]!) ?? NaN }));
  const lines = [...kept.map(({ sku, quantity }) => ({ sku, quantity })), ...linesOf(added)];
  const rises = added.length > 0 || kept.some(({ quantity, ordered }) => quantity > ordered);
  const isSame = !from && added.length === 0 && kept.every(({ quantity, ordered }) => quantity === ordered);
  return (
    <DialogForm
      submit="Amend the order"
      disabled={isSame}
      run={async (options) => {
        await beforeFirst(options, () => requireUnreleased(reservation));
        const locations = from === ANYWHERE ? null : from ? [from] : undefined;
        const amendment = { lines, locations, overrideLimits, expectedVersion: reservation.version };
        return api.amend(reservation.id, amendment, options);
      }}
      done="Order amended"
    >
      <Text c="dimmed">
        Enter the order as it should be, with what has shipped. This neither charges nor refunds the customer.
      </Text>
      <Card>
        <Rows
          rows={kept}
          pageSize={25}
          keyOf={({ sku }) => sku}
          columns={[
            { label: 'Item', cell: ({ sku }) => <ItemName sku={sku} /> },
            { label: 'Ordered', count: (row) => row.ordered },
            { label: 'Shipped', count: (row) => row.fulfilled },
            {
              label: 'Should be',
              width: 120,
              cell: ({ sku, at }) => (
                <WholeInput
                  aria-label={`Quantity of ${sku}`}
                  required
                  data-autofocus
                  {...form.getInputProps(`quantities.${at}`)}
                />
              ),
            },
            { label: 'Change', kind: 'number', cell: (row) => signed(row.quantity - row.ordered || 0) },
          ]}
        />
      </Card>
      <Input.Wrapper label="Further items" labelElement="div">
        <ItemLines
          of="New line"
          add="Add an item"
          rows={added}
          onChange={(it) => form.setFieldValue('added', it)}
        />
      </Input.Wrapper>
      <LocationSelect
        label="Ship the rest from"
        none="Where it is allowed now"
        also={{ value: ANYWHERE, label: 'Any location' }}
        {...form.getInputProps('from')}
      />
      {(rises || overrideLimits) && (
        <Checkbox
          label="Allow more than the limits per reservation and per customer"
          {...form.getInputProps('overrideLimits', { type: 'checkbox' })}
        />
      )}
      <Doubt
        quantities={[
          ...kept.map((row) => row.quantity - row.ordered),
          ...linesOf(added).map((it) => it.quantity),
        ]}
      />
    </DialogForm>
  );
}

registerForms({ AmendForm });
