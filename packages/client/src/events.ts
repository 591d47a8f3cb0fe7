import { Webhook, WebhookVerificationError as LibraryError } from 'standardwebhooks';
import { unwrap } from './errors.js';
import { pause } from './pause.js';
import type { Methods } from './schema.js';
import type { CallOptions, Reservation, Schemas } from './types.js';

type AnyEvent = Schemas['Event'];
type EventsOf<Type, Data> = AnyEvent & { type: Extract<AnyEvent['type'], Type>; data: Data };

/** Testing `type` narrows `data`. */
export type StockholdEvent =
  | EventsOf<
      `reservation.${string}`,
      Pick<Reservation, 'id' | 'reference' | 'status' | 'version' | 'expiresAt'> & Schemas['Cart']
    >
  | EventsOf<'stock.low' | 'stock.out' | 'stock.back', { sku: string; available: number }>
  | EventsOf<'stock.adjusted', Pick<Schemas['Adjustment'], 'lines'>>
  | EventsOf<`lot.${string}`, Pick<Schemas['Lot'], 'sku' | 'lot' | 'expiresOn'>>;

export interface FollowOptions extends Pick<CallOptions, 'signal' | 'retries' | 'timeoutMs'> {
  /** Between looks at a feed that has nothing new. 1 s unless given. */
  intervalMs?: number;
}

/**
 * Follows the feed, through outages too, until `signal` is aborted. Store `cursor` once its `events` are
 * handled, and start from it next time. A step may have no events: the cursor also moves past other types.
 */
export async function* followEvents(
  stockhold: Pick<Methods, 'listEvents'>,
  query: Parameters<Methods['listEvents']>[0] = {},
  { intervalMs = 1_000, retries = Infinity, ...options }: FollowOptions = {},
): AsyncGenerator<{ events: StockholdEvent[]; cursor: string }> {
  const { signal } = options;
  let { cursor } = query;
  while (!signal?.aborted) {
    const page = await unwrap(stockhold.listEvents({ ...query, cursor }, { retries, ...options })).catch(
      (error: unknown) => {
        if (!signal?.aborted) throw error;
      },
    );
    if (!page) return;
    if (page.nextCursor !== cursor) yield { events: page.data as StockholdEvent[], cursor: page.nextCursor };
    cursor = page.nextCursor;
    if (!page.hasMore) await pause(intervalMs, signal);
  }
}

// Typed here, so that the package's types name no library: the libraries are bundled into it.
export type WebhookVerificationError = Error;
export const WebhookVerificationError: new (message: string) => Error = LibraryError;

/**
 * The event in a delivery. Throws `WebhookVerificationError` unless it was signed with `secret` in the last
 * five minutes. `body` is the bytes as they arrived: parsed and written again, they may differ.
 */
export function verifyWebhook(
  secret: string,
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
): StockholdEvent {
  const byName = Symbol.iterator in headers ? Object.fromEntries(headers) : headers;
  return new Webhook(secret).verify(body, byName as Record<string, string>) as StockholdEvent;
}
