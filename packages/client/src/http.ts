import createFetchClient from 'openapi-fetch';
import { AttemptFailure, withRetries } from './retries.js';
import type { ClientOptions, Problem, Refusal, Send } from './types.js';

/** Stockhold itself sends only 503; the others come from a proxy in front of it. */
const PASSING = new Set([408, 429, 502, 503, 504]);

/** The client's methods carry the types; here a route is only data. */
type Untyped = (
  method: string,
  path: string,
  init: object,
) => Promise<{ data?: unknown; error?: unknown; response: Response }>;

export function overHttp(client: ClientOptions): Send {
  const request = createFetchClient({
    baseUrl: client.url,
    headers: { ...(client.key && { authorization: `Bearer ${client.key}` }), ...client.headers },
    bodySerializer: (bytes: unknown) => bytes,
  }).request as Untyped;

  return async (call) => {
    const { route, path, query, body, file, options } = call;
    // Taken once, so that a retry is the same request even if the caller has changed its objects.
    const same = { params: structuredClone({ path, query }), body: file ?? JSON.stringify(body) };

    return withRetries(call, client, async (key, signal) => {
      let sent: Request | undefined;
      const { data, error, response } = await request(route.method, route.path, {
        ...same,
        signal,
        headers: {
          'idempotency-key': key,
          'lease-token': options.leaseToken,
          'content-type': file === undefined ? undefined : 'application/octet-stream',
        },
        parseAs: route.gives === 'file' ? 'stream' : 'json',
        fetch: (built: Request) => (client.fetch ?? fetch)((sent = built)),
      }).catch((error: unknown) => {
        // A request that could not even be built is the caller's mistake.
        if (!sent) throw error;
        const { message, cause } = error as Error;
        throw new AttemptFailure((cause instanceof Error && cause.message) || message, error, 0);
      });
      if (!response.ok) return { ok: false, refusal: refusalIn(response, error) };
      const replayed = response.headers.has('idempotent-replayed');
      return { ok: true, data: route.gives === 'file' ? response : data, replayed };
    });
  };
}

function refusalIn({ status, headers }: Response, body: unknown): Refusal {
  const isProblem = headers.get('content-type')?.startsWith('application/problem+json');
  const passing = PASSING.has(status);
  if (isProblem && status < 500 && !passing) return body as Refusal;
  const retryAfterMs = passing ? (Number(headers.get('retry-after')) || 0) * 1000 : null;
  throw new AttemptFailure(isProblem ? (body as Problem).detail : `HTTP ${status}`, body, retryAfterMs);
}
