import type { Schemas } from '../api/api';
import { ReservationLink } from '../ui/links';
import { type Column } from '../ui/rows';
import { Status } from '../ui/status';

export const TRACE_COLUMNS: Column<Schemas['Trace']>[] = [
  { label: 'Order', cell: (row) => <ReservationLink id={row.reservationId} reference={row.reference} /> },
  { label: 'Status', phone: 'aside', kind: 'short', cell: (row) => <Status of={row.status} /> },
  { label: 'Set aside', count: (row) => row.quantity - row.fulfilled },
  { label: 'Shipped', count: (row) => row.fulfilled },
  { label: 'Returned', count: (row) => row.returned, phone: 'hidden' },
];
