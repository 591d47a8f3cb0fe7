import { Autocomplete, Button, Group, Stack } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api, unwrap } from '../api/api';
import { RemoveButton } from './buttons';
import { WholeInput } from './fields';

interface SkuProps {
  label: string;
  value: string;
  onChange: (sku: string) => void;
}

/** Offers the items whose name, SKU or barcode matches what is typed. */
export function SkuInput({ label, value, onChange }: SkuProps) {
  const [q] = useDebouncedValue(value.trim(), 250);
  const { data: items = [] } = useQuery({
    queryKey: ['suggestions', q],
    queryFn: async () => (await unwrap(api.listItems({ q, limit: 6 }))).data,
    enabled: q.length > 1,
  });
  const names = new Map(items.map(({ sku, name }) => [sku, name]));
  return (
    <Autocomplete
      aria-label={label}
      placeholder="SKU or name"
      flex={1}
      required
      autoComplete="off"
      data={names.has(value) ? [] : [...names.keys()]}
      filter={({ options }) => options}
      renderOption={({ option: { value: sku } }) => (names.get(sku) ? `${names.get(sku)!} (${sku})` : sku)}
      value={value}
      onChange={onChange}
    />
  );
}

interface ListProps<Row> {
  rows: Row[];
  onChange: (rows: Row[]) => void;
  /** The label of the button that adds `blank`. */
  add: string;
  blank: Row;
  children: (row: Row, edit: (changes: Partial<Row>) => void) => ReactNode;
}

/** A short list of fields, to which rows are added by hand. */
export function FieldList<Row>({ rows, onChange, add, blank, children }: ListProps<Row>) {
  return (
    <Stack gap="xs" mt={6}>
      {rows.map((row, at) => (
        <Group key={at} gap="xs" wrap="nowrap">
          {children(row, (changes) => onChange(rows.with(at, { ...row, ...changes })))}
          <RemoveButton onClick={() => onChange(rows.toSpliced(at, 1))} />
        </Group>
      ))}
      <Button variant="default" size="xs" w="fit-content" onClick={() => onChange([...rows, blank])}>
        {add}
      </Button>
    </Stack>
  );
}

export interface TypedLine {
  sku: string;
  quantity: string;
}

export const BLANK_LINE: TypedLine = { sku: '', quantity: '1' };

export const linesOf = (typed: TypedLine[]) =>
  typed.map(({ sku, quantity }) => ({ sku: sku.trim(), quantity: Number(quantity) }));

/** `of` is what each row is called, as in "Component SKU". */
export function ItemLines({
  of,
  ...list
}: { of: string } & Pick<ListProps<TypedLine>, 'rows' | 'onChange' | 'add'>) {
  return (
    <FieldList {...list} blank={BLANK_LINE}>
      {({ sku, quantity }, edit) => (
        <>
          <SkuInput label={`${of} SKU`} value={sku} onChange={(it) => edit({ sku: it })} />
          <WholeInput
            aria-label={`${of} quantity`}
            w={80}
            required
            value={quantity}
            onChange={(event) => edit({ quantity: event.currentTarget.value })}
          />
        </>
      )}
    </FieldList>
  );
}
