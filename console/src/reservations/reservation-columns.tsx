import type { Reservation } from '../api/api';
import { instant } from '../ui/format';
import { ReservationLink } from '../ui/links';
import type { Column } from '../ui/rows';
import { Countdown } from '../ui/status';
import { contentsOf, ReservationStatus } from './summary';

/** An order without a reference is shown as "#" and the end of its id. */
export const withoutHash = (q: string): string => q.replace(/^#(?=[\da-f]{8}$)/, '');

export const RESERVATION_COLUMNS: Column<Reservation>[] = [
  {
    label: 'Reference',
    cell: ({ id, reference }) => <ReservationLink id={id} reference={reference} row />,
  },
  { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <ReservationStatus of={row} /> },
  {
    label: 'Time left',
    kind: 'short',
    cell: (row) => row.status === 'held' && <Countdown to={row.expiresAt!} />,
  },
  { label: 'Items', phone: 'wide', cell: (row) => contentsOf(row) },
  { label: 'Created', kind: 'short', phone: 'hidden', cell: (row) => instant(row.createdAt) },
];
