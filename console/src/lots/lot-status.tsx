import type { Schemas } from '../api/api';
import { useToday } from '../api/lookups';
import { daysUntil, Status } from '../ui/status';

export function useDaysLeft({ expiresOn }: Schemas['Lot']): number | null {
  const today = useToday()();
  return expiresOn === null ? null : daysUntil(expiresOn, today);
}

export function LotStatus({ of: lot }: { of: Schemas['Lot'] }) {
  const hasExpired = (useDaysLeft(lot) ?? 0) < 0;
  return <Status of={lot.status === 'active' && hasExpired ? 'past_expiry' : lot.status} />;
}
