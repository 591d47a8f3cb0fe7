import { useLocationNames, useToday } from '../api/lookups';
import { Status } from '../ui/status';
import type { Incoming } from './due';

export function IncomingStatus({ of: { status, expectedOn, to, from } }: { of: Incoming }) {
  const today = useToday()(to);
  if (status !== 'open') return <Status of={status} />;
  return <Status of={expectedOn < today ? 'overdue' : from === null ? 'open' : 'in_transit'} />;
}

export function Route({ of: { from, to } }: { of: Incoming }) {
  const placeOf = useLocationNames();
  return `${from === null ? 'Supplier' : placeOf(from)} to ${placeOf(to)}`;
}
