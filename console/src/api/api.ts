import { QueryClient } from '@tanstack/react-query';
import { createClient, RefusedError } from '../../../packages/client/src/index';

export * from '../../../packages/client/src/index';

export const SESSION = ['session'];

/** How often figures that checkout changes are read again. */
export const LIVE_MS = 5_000;

export const queries = new QueryClient({
  // The client does the retrying, and a write must never wait unseen for the network to come back.
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

/** Who this page belongs to, from its first sign-in until it is loaded again. */
export const shown: { client?: string } = {};

/** Tabs share the cookie, so each request says whose name its page shows, and is refused if that is out of date. */
export async function send(request: Request, init?: RequestInit): Promise<Response> {
  request.headers.set('session-client', encodeURIComponent(shown.client ?? ''));
  const response = await fetch(request, init);
  if (response.status === 401) void queries.invalidateQueries({ queryKey: SESSION });
  return response;
}

/** The cookie signs each call in. Someone is waiting, so it gives up sooner than a server would. */
export const api = createClient({ url: '', retries: 2, fetch: send });

export const refusalOf = (error: unknown) => (error instanceof RefusedError ? error.refusal : undefined);
