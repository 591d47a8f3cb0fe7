import { UnknownOutcomeError } from './errors.js';
import { pause } from './pause.js';
import type { Call, Patience, Result } from './types.js';

const RETRIES = 5;
/** Longer than the longest wait for a lease. */
const TIMEOUT_MS = 90_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;

/** Thrown by an attempt that ended without a definite answer. */
export class AttemptFailure extends Error {
  constructor(
    reason: string,
    cause: unknown,
    /** Null where another attempt would fare no better. */
    readonly retryAfterMs: number | null,
  ) {
    super(reason, { cause });
  }
}

/** It ends when `signal` is aborted. */
export type Attempt = (key: string | undefined, signal: AbortSignal) => Promise<Result<unknown>>;

// Not `crypto.randomUUID`, which browsers withhold from pages on plain HTTP.
export const newIdempotencyKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );

function keyOf({ route, options: { idempotencyKey: given } }: Call): string | undefined {
  if (route.method === 'get') return undefined;
  if (given === undefined) return newIdempotencyKey();
  // A blank key would be taken for none, and a retry could then act twice.
  if (/^[ -~]+$/.test(given) && given.trim()) return given.trim();
  throw new TypeError('idempotencyKey must be printable ASCII, and must not be blank.');
}

/** Repeats `attempt`, always with the same key, until it gives a definite answer. */
export async function withRetries(
  call: Call,
  defaults: Patience,
  attempt: Attempt,
): Promise<Result<unknown>> {
  const { name, route, file, options } = call;
  const { signal, retries = defaults.retries ?? RETRIES } = options;
  const isFile = file !== undefined || route.gives === 'file';
  const timeoutMs = options.timeoutMs ?? (isFile ? undefined : (defaults.timeoutMs ?? TIMEOUT_MS));
  const key = keyOf(call);

  for (let retry = 0; ; retry++) {
    signal?.throwIfAborted();
    const deadline = new AbortController();
    const giveUp = () => deadline.abort(new Error(`no answer within ${timeoutMs!} ms`));
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    const either = signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal;
    try {
      return await attempt(key, either).finally(() => clearTimeout(timer));
    } catch (error) {
      if (!(error instanceof AttemptFailure)) throw error;
      signal?.throwIfAborted();
      const { message, cause, retryAfterMs } = error;
      if (retry >= retries || retryAfterMs === null || retryAfterMs > LONGEST_WAIT_MS) {
        throw new UnknownOutcomeError(`Stockhold's ${name} failed: ${message}`, key, { cause });
      }
      // The random part keeps callers that were turned away together from coming back together.
      const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** retry, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
      await pause(retryAfterMs + backoffMs, signal);
    }
  }
}
