import { useQuery } from '@tanstack/react-query';
import { keepFor } from '../work/kept';
import { createClient, queries, RefusedError, SESSION, shown } from './api';

let clockOffset = 0;

/** The service's time. A handheld's own clock may be minutes out. */
export const now = (): number => Date.now() + clockOffset;

/** It names nobody, and so learns whose the cookie is. */
const anyone = createClient({ url: '', retries: 2 });

const otherTabs = new BroadcastChannel('session');
otherTabs.onmessage = () => void queries.invalidateQueries({ queryKey: SESSION });

/** After signing in or out. No script of a new page can reach this one's variables, and so the key. */
export function startAfresh(address = location.href): void {
  otherTabs.postMessage(null);
  history.replaceState(history.state, '', address);
  location.reload();
}

async function readSession() {
  const result = await anyone.getSession();
  if (result.refusal?.code === 'unauthorized') return null;
  if (!result.ok) throw new RefusedError(result.refusal);
  const { client, scope, keyId } = result.data;
  clockOffset = Date.parse(result.data.now) - Date.now();
  if (shown.client === undefined) keepFor((shown.client = client));
  if (shown.client === client) return { client, scope, keyId };
  // Someone else has signed in, in another tab.
  location.reload();
  return null;
}

/** Its data is null when nobody is signed in. */
export const useSession = () => useQuery({ queryKey: SESSION, queryFn: readSession, staleTime: 60_000 });

export type Need = 'read' | 'warehouse' | 'admin';

/** What the key's scope allows. The service checks too; this only hides what would be refused. */
export function useCan(): Record<Need, boolean> {
  const scope = useSession().data?.scope;
  return { read: true, warehouse: scope === 'admin' || scope === 'warehouse', admin: scope === 'admin' };
}
