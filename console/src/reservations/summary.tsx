import { Group } from '@mantine/core';
import type { Reservation } from '../api/api';
import { number } from '../ui/format';
import { Status } from '../ui/status';

export const isOpen = ({ status }: Reservation): boolean => status === 'held' || status === 'confirmed';

export const isMissingUnits = ({ lines }: Reservation): boolean =>
  lines.some((line) => line.shortfall + line.backordered > 0);

export function ReservationStatus({ of: { status, sale, late, refundDue, lines } }: { of: Reservation }) {
  return (
    <Group gap={4}>
      <Status of={sale ? 'till_sale' : status} />
      {lines.some((line) => line.shortfall > 0) && <Status of="short" />}
      {lines.some((line) => line.backordered > 0) && <Status of="backordered" />}
      {refundDue && <Status of="refund_due" />}
      {late && <Status of="paid_late" />}
    </Group>
  );
}

const NAMED = 3;

/** What is still ordered; or, when nothing is, what was released. */
export function contentsOf(reservation: Reservation): string {
  const ordered = reservation.lines
    .map(({ sku, quantity, released }) => ({ sku, quantity: quantity - released }))
    .filter(({ quantity }) => quantity > 0);
  const lines = ordered.length > 0 ? ordered : reservation.lines;
  const named = lines
    .slice(0, NAMED)
    .map(({ sku, quantity }) => `${number(quantity)} × ${sku}`.replaceAll(' ', '\u00a0'));
  const more = lines.length > NAMED ? ` and ${number(lines.length - NAMED)} more` : '';
  return `${ordered.length > 0 ? '' : 'Released: '}${named.join(', ')}${more}`;
}
