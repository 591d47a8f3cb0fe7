import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { createClient, RefusedError, UnknownOutcomeError } from '../../../packages/client/src/index';

export * from '../../../packages/client/src/index';

/** The cookie signs each call in. Someone is waiting, so it gives up sooner than a server would. */
export const api = createClient({ url: '', retries: 2 });

export const SESSION = ['session'];

/** How often figures that checkout changes are read again. */
export const LIVE_MS = 5_000;

export const refusalOf = (error: unknown) => (error instanceof RefusedError ? error.refusal : undefined);

function onError(error: Error): void {
  if (refusalOf(error)?.code === 'unauthorized') queries.setQueryData(SESSION, null);
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // The client does the retrying, and a write must never wait unseen for the network to come back.
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
});

export function messageOf(error: Error): string {
  // These refusals' own words speak of headers and fields.
  const { code, sku = '', owner = '' } = refusalOf(error) ?? {};
  if (code === 'item_leased') return `${owner} is counting ${sku}. Try again when that is done.`;
  if (code === 'lot_required')
    return `${sku} needs a lot, and a new lot needs an expiry date or "No expiry".`;
  if (code === 'idempotency_key_reused') {
    return 'This form was already saved, before you changed it. Check the history, then start a new one.';
  }
  if (!(error instanceof UnknownOutcomeError)) return error.message;
  return error.idempotencyKey
    ? 'The service did not answer, so this may or may not be saved. Send it again: it will not be done twice.'
    : 'The service did not answer. Check the connection.';
}
