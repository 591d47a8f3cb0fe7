import { Box, Group, NativeSelect, Pill, SegmentedControl, TextInput } from '@mantine/core';
import { useDebouncedCallback, useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { useSearchParams } from 'react-router';
import { LocationSelect } from './fields';
import { localTime } from './format';

/** A filter that lives in the address, so that a view can be bookmarked and Back returns to it. */
export function useFilter<Value extends string = string>(name: string, allowed?: readonly Value[]) {
  const [params, setParams] = useSearchParams();
  const found = (params.get(name)?.trim() || undefined) as Value | undefined;
  const set = (value: string | null) => {
    // Not `params`, which a delayed call would find out of date.
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    setParams(next, { replace: true, preventScrollReset: true });
  };
  return [found && (allowed?.includes(found) ?? true) ? found : undefined, set] as const;
}

export const Filters = ({ children }: { children: ReactNode }) => (
  <Group gap="xs" px="md" py="sm">
    {children}
  </Group>
);

/** The key "/" leads to the page's `main` search. */
export function Search({
  name,
  label,
  main,
  narrow,
}: {
  name: string;
  label: string;
  main?: boolean;
  narrow?: boolean;
}) {
  const [value = '', set] = useFilter(name);
  const setSoon = useDebouncedCallback(set, 200);
  const input = useRef<HTMLInputElement>(null);
  useHotkeys(main ? [['/', () => input.current?.focus()]] : []);
  useEffect(() => {
    if (input.current && document.activeElement !== input.current) input.current.value = value;
  }, [value]);
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} />}
      flex={narrow ? '0 1 220px' : '1 1 140px'}
      maxLength={128}
      autoCapitalize="none"
      onChange={(event) => setSoon(event.currentTarget.value)}
    />
  );
}

export function LocationFilter() {
  const [location = '', set] = useFilter('location');
  return (
    <LocationSelect
      aria-label="Location"
      none="All locations"
      flex="1 1 140px"
      value={location}
      onChange={(event) => set(event.currentTarget.value)}
    />
  );
}

interface ViewsProps {
  label: string;
  value: string | undefined;
  onChange: (value: string) => void;
  options: readonly { value: string; label: string }[];
  /** What having no filter is called. */
  none?: string;
}

export function Views({ label, value = '', onChange, options, none = 'All' }: ViewsProps) {
  return (
    <Box maw="100%" style={{ overflowX: 'auto' }}>
      <SegmentedControl
        aria-label={label}
        value={value}
        onChange={onChange}
        withItemsBorders={false}
        data={[{ value: '', label: none }, ...options]}
        miw="max-content"
      />
    </Box>
  );
}

/** As `Views`, for many options or little room. */
export function Choice({ label, value = '', onChange, options, none }: ViewsProps) {
  return (
    <NativeSelect
      aria-label={label}
      flex="1 1 140px"
      maw={{ sm: 220 }}
      data={none ? [{ value: '', label: none }, ...options] : options}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

/** A filter that only a link sets. It is shown, so that it hides nothing unseen. */
export function Applied({ name, label }: { name: string; label: string }) {
  const [value, set] = useFilter(name);
  if (!value) return null;
  return (
    <Pill
      size="md"
      withRemoveButton
      removeButtonProps={{ 'aria-label': `Remove the filter: ${label}`, 'aria-hidden': false, tabIndex: 0 }}
      onRemove={() => set(null)}
    >
      {label}: {value}
    </Pill>
  );
}

/** An instant, entered by the browser's clock, as times are shown. */
export function TimeFilter({ name, label }: { name: string; label: string }) {
  const [value, set] = useFilter(name);
  return (
    <TextInput
      type="datetime-local"
      max="9999-12-31T23:59"
      aria-label={label}
      leftSection={label}
      leftSectionWidth={56}
      flex="1 1 250px"
      defaultValue={value && localTime(value)}
      onChange={({ currentTarget }) =>
        set(currentTarget.value && new Date(currentTarget.value).toISOString())
      }
    />
  );
}
