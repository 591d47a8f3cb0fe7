import createClient from 'openapi-fetch';
import { UnknownOutcomeError } from './errors.js';
import { pause } from './pause.js';
import type { CallOptions, ClientOptions, Problem, Refusal, Result, Route, Upload } from './types.js';

const RETRIES = 5;
/** Longer than the longest wait for a lease. */
const TIMEOUT_MS = 90_000;
const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30_000;
/** Stockhold itself sends only 503; the others come from a proxy in front of it. */
const PASSING = new Set([408, 429, 502, 503, 504]);

export interface Call {
  route: Route;
  path: Record<string, unknown>;
  query?: object;
  body?: object;
  file?: Upload;
  options: CallOptions;
}

interface Setback {
  reason: string;
  cause: unknown;
  /** Null where another attempt would fare no better. */
  retryAfterMs: number | null;
}

type Fetch = (
  method: string,
  path: string,
  init: object,
) => Promise<{ data?: unknown; error?: unknown; response: Response }>;

// Not `crypto.randomUUID`, which browsers withhold from pages on plain HTTP.
export const newIdempotencyKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, '0')).join(
    '',
  );

/** Sends a call until it has a definite answer, each time with the same key and the same bytes. */
export class Transport {
  private readonly request: Fetch;

  constructor(private readonly client: ClientOptions) {
    const headers = { ...(client.key && { authorization: `Bearer ${client.key}` }), ...client.headers };
    // The methods carry the types; here a route is only data.
    const http = createClient({ baseUrl: client.url, headers, bodySerializer: (bytes: unknown) => bytes });
    this.request = http.request as Fetch;
  }

  async send({ route, path, query, body, file, options }: Call): Promise<Result<unknown>> {
    const { signal, leaseToken, retries = this.client.retries ?? RETRIES } = options;
    // An empty key would be taken for none, and a retry could then act twice.
    if (options.idempotencyKey?.trim() === '') throw new TypeError('idempotencyKey must not be blank.');
    const key = route.method === 'get' ? undefined : (options.idempotencyKey ?? newIdempotencyKey());
    const isFile = file !== undefined || route.gives === 'file';
    const timeoutMs = options.timeoutMs ?? (isFile ? undefined : (this.client.timeoutMs ?? TIMEOUT_MS));
    const init = {
      params: { path, query },
      body: file ?? JSON.stringify(body),
      headers: {
        'idempotency-key': key,
        'lease-token': leaseToken,
        'content-type': file === undefined ? undefined : 'application/octet-stream',
      },
      parseAs: route.gives === 'file' ? 'stream' : 'json',
    };

    for (let attempt = 0; ; attempt++) {
      const outcome = await this.attempt(route, init, timeoutMs, signal);
      if ('ok' in outcome) return outcome;
      const { reason, cause, retryAfterMs } = outcome;
      if (attempt >= retries || retryAfterMs === null || retryAfterMs > LONGEST_WAIT_MS) {
        const message = `${route.method.toUpperCase()} ${route.path} failed: ${reason}`;
        throw new UnknownOutcomeError(message, key, { cause });
      }
      // The random part keeps callers that were turned away together from coming back together.
      const backoffMs = Math.min(FIRST_WAIT_MS * 2 ** attempt, LONGEST_WAIT_MS) * (0.5 + Math.random() / 2);
      await pause(retryAfterMs + backoffMs, signal);
    }
  }

  private async attempt(
    route: Route,
    init: object,
    timeoutMs: number | undefined,
    signal: AbortSignal | undefined,
  ): Promise<Result<unknown> | Setback> {
    const deadline = new AbortController();
    const giveUp = () => deadline.abort(new Error(`no answer within ${timeoutMs!} ms`));
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    let sent: Request | undefined;
    try {
      const { data, error, response } = await this.request(route.method, route.path, {
        ...init,
        signal: signal ? AbortSignal.any([signal, deadline.signal]) : deadline.signal,
        fetch: (request: Request) => (this.client.fetch ?? fetch)((sent = request)),
      });
      if (!response.ok) return unsuccessful(response, error);
      const replayed = response.headers.has('idempotent-replayed');
      return { ok: true, data: route.gives === 'file' ? response : data, replayed };
    } catch (error) {
      signal?.throwIfAborted();
      // A request that could not even be built is the caller's mistake.
      if (!sent) throw error;
      const { message, cause } = error as Error;
      return { reason: (cause instanceof Error && cause.message) || message, cause: error, retryAfterMs: 0 };
    } finally {
      clearTimeout(timer);
    }
  }
}

function unsuccessful({ status, headers }: Response, body: unknown): Result<never> | Setback {
  const isProblem = headers.get('content-type')?.startsWith('application/problem+json');
  const passing = PASSING.has(status);
  if (isProblem && status < 500 && !passing) return { ok: false, refusal: body as Refusal };
  return {
    reason: isProblem ? (body as Problem).detail : `HTTP ${status}`,
    cause: body,
    retryAfterMs: passing ? (Number(headers.get('retry-after')) || 0) * 1000 : null,
  };
}
