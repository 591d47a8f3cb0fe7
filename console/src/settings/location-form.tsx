import { Autocomplete, Checkbox, TextInput } from '@mantine/core';
import { api, type Schemas, unwrap } from '../api/api';
import { PreviewedForm } from '../previews/previewed-form';
import { changesTo, orNull, WholeInput } from '../ui/fields';
import { registerForms } from '../work/dialog';
import { useDraftForm, useFreeName } from '../work/draft';

const isTaken = async (code: string) =>
  (await unwrap(api.listLocations({ limit: 1_000 }))).data.some(
    (location) => location.code.toLowerCase() === code.toLowerCase(),
  );

interface Props {
  location?: Schemas['Location'];
  /** What a new one starts with. */
  suggested?: { code: string; name: string };
}

export function LocationForm({ location, suggested }: Props) {
  const form = useDraftForm({
    code: location?.code ?? suggested?.code ?? '',
    name: location?.name ?? suggested?.name ?? '',
    timeZone: location?.timeZone ?? Intl.DateTimeFormat().resolvedOptions().timeZone,
    priority: String(location?.priority ?? 100),
    sellable: location?.sellable ?? true,
    onlyWhenNamed: location?.onlyWhenNamed ?? false,
  });
  const requireFree = useFreeName(isTaken, 'a location with the code');
  const { name, priority, timeZone, sellable, onlyWhenNamed } = form.values;
  const code = form.values.code.trim();
  const settings = { name: orNull(name), priority: Number(priority), timeZone, sellable, onlyWhenNamed };
  const edit = location ? changesTo(location, settings) : settings;
  return (
    <PreviewedForm
      submit="Save"
      run={async (options) => {
        if (!location) await requireFree(code);
        return api.putLocation(code, edit, options);
      }}
      effect={[sellable, onlyWhenNamed, timeZone]}
      done={`Location ${name.trim() || code} saved`}
    >
      <TextInput label="Name" data-autofocus {...form.getInputProps('name')} />
      {!location && (
        <TextInput
          label="Code"
          description="What the API and files call it. It cannot change."
          required
          autoCapitalize="none"
          {...form.getInputProps('code')}
        />
      )}
      <Autocomplete
        label="Time zone"
        description="Lots there expire at its midnight."
        data={Intl.supportedValuesOf('timeZone')}
        limit={8}
        required
        {...form.getInputProps('timeZone')}
      />
      <WholeInput
        label="Priority"
        description="The lowest fills carts first."
        pattern="-?\d{1,7}"
        required
        {...form.getInputProps('priority')}
      />
      <Checkbox
        label="Sell from this location"
        description="Otherwise its stock is off sale, and open orders move away."
        {...form.getInputProps('sellable', { type: 'checkbox' })}
      />
      <Checkbox
        label="Only to orders that name it"
        description="For a shop's shelf, or stock that is kept for trade customers."
        {...form.getInputProps('onlyWhenNamed', { type: 'checkbox' })}
      />
    </PreviewedForm>
  );
}

registerForms({ LocationForm });
