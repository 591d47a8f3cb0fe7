export { type Client, createClient } from './client.js';
export { RefusedError, UnknownOutcomeError, unwrap } from './errors.js';
export {
  followEvents,
  type FollowOptions,
  type StockholdEvent,
  verifyWebhook,
  WebhookVerificationError,
} from './events.js';
export type { components, operations, paths } from './schema.js';
export { newIdempotencyKey } from './retries.js';
export type {
  CallOptions,
  ClientOptions,
  Listing,
  Page,
  Problem,
  Refusal,
  RefusalCode,
  Reservation,
  Result,
  Schemas,
  Upload,
} from './types.js';
