import {
  Checkbox,
  Input,
  Radio,
  SimpleGrid,
  Stack,
  Text,
  TextInput,
  type TextInputProps,
} from '@mantine/core';
import { useNavigate } from 'react-router';
import { api } from '../api/api';
import { useLocationNames } from '../api/lookups';
import { PreviewedForm } from '../previews/previewed-form';
import { LocationSelect, orNull, WholeInput } from '../ui/fields';
import { counted, sum } from '../ui/format';
import { FieldList, SkuInput } from '../ui/item-lines';
import { DialogForm, registerForms } from '../work/dialog';
import { Doubt } from '../work/doubt';
import { useDraft, useDraftForm } from '../work/draft';
import { dueOf, type Incoming } from './due';

const BLANK = { sku: '', lot: '', quantity: '' };

const ExpectedOn = (props: TextInputProps) => (
  <TextInput type="date" max="9999-12-31" label="Expected on" required {...props} />
);

export function NewIncomingForm({ transfer }: { transfer?: boolean }) {
  const navigate = useNavigate();
  const form = useDraftForm({
    from: '',
    to: transfer ? '' : 'main',
    expectedOn: '',
    reference: '',
    presell: false,
    lines: [BLANK],
  });
  const { from, reference, ...values } = form.values;
  const lines = values.lines.map(({ sku, lot, quantity }) => ({
    sku: sku.trim(),
    lot: orNull(lot),
    quantity: Number(quantity),
  }));
  return (
    <DialogForm
      submit={transfer ? 'Send it off' : 'Save'}
      disabled={lines.length === 0}
      run={(options) =>
        api.addIncoming({ ...values, from: orNull(from), reference: orNull(reference), lines }, options)
      }
      done={transfer ? 'It is in transit' : 'Delivery expected'}
      onDone={({ id }) => void navigate(`/incoming/${id}`)}
    >
      <Text c="dimmed">
        {transfer
          ? 'The units leave now, and are not for sale until they are received. Name the lot of tracked goods.'
          : 'It is not on hand until it is received, and needs no lots until then.'}
      </Text>
      <SimpleGrid cols={2}>
        {transfer && (
          <LocationSelect
            label="From"
            none="Choose a location"
            required
            data-autofocus
            {...form.getInputProps('from')}
          />
        )}
        <LocationSelect label="To" none="Choose a location" required {...form.getInputProps('to')} />
        <ExpectedOn data-autofocus {...form.getInputProps('expectedOn')} />
        <TextInput
          label="Reference"
          placeholder="Optional"
          maxLength={128}
          {...form.getInputProps('reference')}
        />
      </SimpleGrid>
      <Input.Wrapper label="Lines" labelElement="div">
        <FieldList
          rows={values.lines}
          onChange={(rows) => form.setFieldValue('lines', rows)}
          add="Add a line"
          blank={BLANK}
        >
          {({ sku, lot, quantity }, edit) => (
            <>
              <SkuInput label="SKU" value={sku} onChange={(it) => edit({ sku: it })} />
              {transfer && (
                <TextInput
                  aria-label="Lot or serial"
                  placeholder="Lot"
                  w="25%"
                  autoComplete="off"
                  value={lot}
                  onChange={(event) => edit({ lot: event.currentTarget.value })}
                />
              )}
              <WholeInput
                aria-label="Quantity"
                placeholder="Units"
                w={80}
                required
                value={quantity}
                onChange={(event) => edit({ quantity: event.currentTarget.value })}
              />
            </>
          )}
        </FieldList>
      </Input.Wrapper>
      <Checkbox
        label="Sell it ahead"
        description="Carts may take what is due, as backorders."
        {...form.getInputProps('presell', { type: 'checkbox' })}
      />
      <Doubt quantities={lines.map(({ quantity }) => quantity)} />
    </DialogForm>
  );
}

export function RescheduleForm({ incoming }: { incoming: Incoming }) {
  const [expectedOn, setExpectedOn] = useDraft('expectedOn', incoming.expectedOn);
  return (
    <PreviewedForm
      submit="Save"
      effect={expectedOn}
      run={(options) => api.editIncoming(incoming.id, { expectedOn }, options)}
      done={`Expected on ${expectedOn}`}
    >
      <ExpectedOn
        data-autofocus
        value={expectedOn}
        onChange={(event) => setExpectedOn(event.currentTarget.value)}
      />
    </PreviewedForm>
  );
}

export function CancelIncomingForm({ incoming: { id, from, lines } }: { incoming: Incoming }) {
  const placeOf = useLocationNames();
  const [fate, setFate] = useDraft('fate', '');
  return (
    <PreviewedForm
      submit="Cancel the rest"
      danger
      disabled={from !== null && fate === ''}
      effect={fate}
      run={(options) => api.cancelIncoming(id, { lost: fate === 'lost' }, options)}
      done="The rest is cancelled"
    >
      <Text>
        Stop waiting for {counted(sum(lines, dueOf), 'unit')}. What has been received stays. This cannot be
        undone.
      </Text>
      {from !== null && (
        <Radio.Group label="The units in transit" value={fate} onChange={setFate}>
          <Stack gap="xs" mt={6}>
            <Radio value="back" label={`Are back at ${placeOf(from)}`} />
            <Radio value="lost" label="Are lost, and are written off" />
          </Stack>
        </Radio.Group>
      )}
    </PreviewedForm>
  );
}

registerForms({ NewIncomingForm, RescheduleForm, CancelIncomingForm });
