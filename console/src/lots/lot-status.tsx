import type { Schemas } from '../api/api';
import { Status } from '../ui/status';

export const hasExpired = ({ daysLeft }: Schemas['ListedLot']): boolean => daysLeft !== null && daysLeft < 0;

export const LotStatus = ({ of: lot }: { of: Schemas['ListedLot'] }) => (
  <Status of={lot.status === 'active' && hasExpired(lot) ? 'past_expiry' : lot.status} />
);
