import { NativeSelect, type NativeSelectProps, TextInput, type TextInputProps } from '@mantine/core';
import { useLocationNames, useLocations } from '../api/lookups';

/** Text that the browser checks. A field that filtered keys would read "1.5" as 15. */
export const WholeInput = (props: TextInputProps) => (
  <TextInput
    inputMode="numeric"
    pattern="\d{1,10}"
    title="A whole number"
    autoComplete="off"
    onFocus={(event) => event.currentTarget.select()}
    {...props}
  />
);

/** Not a date picker, since packs often give only the month. */
export const DateInput = (props: TextInputProps) => (
  <TextInput
    placeholder="YYYY-MM-DD"
    pattern="\d{4}-\d\d(-\d\d)?"
    title="YYYY-MM-DD, or YYYY-MM for the month's last day"
    autoComplete="off"
    {...props}
  />
);

/** `none` names the empty choice, if there is one. A value that is no location is shown as such, not as the first. */
export function LocationSelect({
  none,
  except,
  also,
  ...props
}: NativeSelectProps & { none?: string; except?: string; also?: { value: string; label: string } }) {
  const placeOf = useLocationNames();
  const { data = [] } = useLocations();
  const options = data
    .filter(({ code }) => code !== except)
    .map(({ code }) => ({ value: code, label: placeOf(code) }));
  if (also) options.unshift(also);
  const { value } = props;
  if (typeof value === 'string' && value && !options.some((option) => option.value === value))
    options.unshift({ value, label: data.length > 0 ? `Unknown: ${value}` : value });
  return <NativeSelect data={none ? [{ value: '', label: none }, ...options] : options} {...props} />;
}

export const orNull = (text: string): string | null => text.trim() || null;
/** NaN for anything but digits, which the service refuses. The browser cannot check a field on another page of rows. */
export const wholeOrNull = (text: string): number | null =>
  text === '' ? null : /^\d+$/.test(text) ? Number(text) : NaN;

/** Only what the user changed, so that saving does not undo someone else's edit of another field. */
export const changesTo = <Edit extends object>(before: NoInfer<Edit>, after: Edit) =>
  Object.fromEntries(
    Object.entries(after).filter(
      ([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key as keyof Edit]),
    ),
  ) as Partial<Edit>;
