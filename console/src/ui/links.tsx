import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useName } from '../api/lookups';
import { Sub } from './rows';

// Names go in the query: a path cannot carry every SKU, "a/../b" and "100%" among them.
export function pathTo(path: string, query: Record<string, string | undefined>): string {
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  return `${path}?${String(new URLSearchParams(given))}`;
}
export const itemPath = (sku: string): string => pathTo('/items/view', { sku });
export const lotPath = (sku: string, lot: string): string => pathTo('/lots/view', { sku, lot });
export const batchPath = (sku: string, batch: string): string => pathTo('/batches', { sku, batch });

/** `row` makes the whole table row lead there. */
export function To({ to, row, children }: { to: string; row?: boolean; children: ReactNode }) {
  return (
    <Anchor
      component={Link}
      to={to}
      {...(row && { className: 'row-link', c: 'inherit', fw: 500, underline: 'never' })}
    >
      {children}
    </Anchor>
  );
}

export function ItemLink({
  sku,
  name,
  kit,
  row,
}: {
  sku: string;
  name?: string | null;
  kit?: boolean;
  row?: boolean;
}) {
  return (
    <>
      <To to={itemPath(sku)} row={row}>
        {name || sku}
      </To>
      <Sub>{[name && sku, kit && 'Kit'].filter(Boolean).join(' · ')}</Sub>
    </>
  );
}

export const NamedItemLink = (props: { sku: string; row?: boolean }) => (
  <ItemLink {...props} name={useName(props.sku)} />
);

/** For a form, which a link would abandon. */
export function ItemName({ sku }: { sku: string }) {
  const name = useName(sku);
  return (
    <>
      {name || sku}
      <Sub>{name && sku}</Sub>
    </>
  );
}

export const LotLink = ({ sku, lot, row }: { sku: string; lot: string | null; row?: boolean }) =>
  lot !== null && (
    <To to={lotPath(sku, lot)} row={row}>
      {lot}
    </To>
  );

export const BatchLink = ({ sku, batch }: { sku: string; batch?: string | null | undefined }) =>
  batch && <To to={batchPath(sku, batch)}>Batch {batch}</To>;

/** The end of an id is its random part. */
export const titleOf = (id: string, reference?: string | null): string => reference ?? `#${id.slice(-8)}`;

export const ReservationLink = ({
  id,
  reference,
  row,
}: {
  id: string;
  reference?: string | null;
  row?: boolean;
}) => (
  <To to={`/reservations/${id}`} row={row}>
    {titleOf(id, reference)}
  </To>
);
