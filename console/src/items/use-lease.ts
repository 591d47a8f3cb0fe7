import { useEffect, useState } from 'react';
import { api, createClient, queries, unwrap } from '../api/api';

/** Short, so that a handheld whose battery dies holds nobody up for long. */
const LEASE_SECONDS = 180;
const RENEW_MS = 30_000;

/** Its requests outlive the page. */
const parting = createClient({
  url: '',
  retries: 1,
  fetch: (request) => fetch(request, { keepalive: true }),
});

/** Holds the item's lease for as long as the component is shown. */
export function useLease(sku: string) {
  const [state, setState] = useState<{ token?: string; error?: Error }>({});
  useEffect(() => {
    let token: string | undefined;
    async function take() {
      try {
        // The wait covers a dialog that is closed and opened again at once.
        ({ token } = await unwrap(
          api.takeLease(sku, { ttlSeconds: LEASE_SECONDS, waitSeconds: 1 }, { leaseToken: token }),
        ));
        setState({ token });
      } catch (error) {
        setState({ token, error: error as Error });
      }
    }
    async function end() {
      // If this fails, the lease runs out by itself.
      if (token) await parting.endLease(sku, {}, { leaseToken: token }).catch(() => undefined);
      await queries.invalidateQueries({ queryKey: ['item', sku] });
    }
    let taking = take();
    const timer = setInterval(() => (taking = taking.then(take)), RENEW_MS);
    const leave = () => void end();
    addEventListener('pagehide', leave);
    return () => {
      clearInterval(timer);
      removeEventListener('pagehide', leave);
      void taking.then(end);
    };
  }, [sku]);
  return state;
}
