import type { Schemas } from '../api/api';
import { dateIn } from '../ui/format';
import { Status } from '../ui/status';

export const LotStatus = ({ of: { status, expiresOn } }: { of: Schemas['Lot'] }) => (
  <Status of={status === 'active' && expiresOn !== null && expiresOn < dateIn(0) ? 'past_expiry' : status} />
);
