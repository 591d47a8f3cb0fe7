import type { Schemas } from '../api/api';
import { Status } from '../ui/status';

export const WebhookStatus = ({ of: { enabled, failingSince } }: { of: Schemas['Webhook'] }) => (
  <Status of={enabled ? (failingSince ? 'failing' : 'active') : 'paused'} />
);
