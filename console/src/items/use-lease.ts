import { useEffect, useState } from 'react';
import { api, createClient, LIVE_MS, queries, send, unwrap } from '../api/api';
import { keep, kept } from '../work/kept';
import { leavesDoubt } from '../work/use-action';

/** Short, so that a handheld whose battery dies holds nobody up for long. */
const LEASE_SECONDS = 180;
const RENEW_MS = 2 * LIVE_MS;

/** Its requests outlive the page. */
const parting = createClient({ url: '', retries: 1, fetch: (request) => send(request, { keepalive: true }) });

const ENDED = new Error('Your lease has ended, so others can change this item. Your figures are kept.');

let turn = Promise.resolve();

/** So that the end of one count never overtakes the start of the next. */
function inTurn(step: () => Promise<void>): void {
  turn = turn.then(step);
}

/** Holds the item's lease for as long as the component is shown. One that was ended is taken again only by `retry`. */
export function useLease(sku: string) {
  const [state, setState] = useState<{ token?: string; error?: Error }>({});
  const [attempt, setAttempt] = useState(0);
  useEffect(() => {
    // Kept, so that after a reload or a new sign-in the counter is not locked out by their own lease.
    const name = `lease ${sku}`;
    const leaseToken = () => kept(name) as string | undefined;
    async function take(renewing: boolean) {
      try {
        if (renewing && !(await unwrap(api.getItem(sku))).lease) throw ENDED;
        // The wait covers a page that is left and opened again at once.
        const request = { ttlSeconds: LEASE_SECONDS, waitSeconds: 1 };
        const { token } = await unwrap(api.takeLease(sku, request, { leaseToken: leaseToken() }));
        keep(name, token);
        setState({ token });
      } catch (error) {
        if (!leavesDoubt(error as Error)) clearInterval(timer);
        setState({ token: leaseToken(), error: error as Error });
      }
    }
    async function end() {
      const token = leaseToken();
      // If this fails, the lease runs out by itself.
      const result = token && (await parting.endLease(sku, {}, { leaseToken: token }).catch(() => undefined));
      if (result && result.refusal?.code !== 'unauthorized') keep(name, undefined);
      await queries.invalidateQueries({ queryKey: ['item', sku] });
    }
    const timer = setInterval(() => inTurn(() => take(leaseToken() !== undefined)), RENEW_MS);
    inTurn(() => take(false));
    const leave = () => void end();
    addEventListener('pagehide', leave);
    return () => {
      clearInterval(timer);
      removeEventListener('pagehide', leave);
      inTurn(end);
    };
  }, [sku, attempt]);
  return { ...state, retry: () => setAttempt(attempt + 1) };
}
