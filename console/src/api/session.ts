import { useQuery } from '@tanstack/react-query';
import { api, RefusedError, SESSION } from './api';

let clockOffset = 0;

/** The service's time. A handheld's own clock may be minutes out. */
export const now = (): number => Date.now() + clockOffset;

async function readSession() {
  const result = await api.getSession();
  if (result.refusal?.code === 'unauthorized') return null;
  if (!result.ok) throw new RefusedError(result.refusal);
  clockOffset = Date.parse(result.data.now) - Date.now();
  return { client: result.data.client, scope: result.data.scope };
}

/** Its data is null when nobody is signed in. */
export const useSession = () => useQuery({ queryKey: SESSION, queryFn: readSession, staleTime: 60_000 });

export type Need = 'read' | 'warehouse' | 'admin';

/** What the key's scope allows. The service checks too; this only hides what would be refused. */
export function useCan(): Record<Need, boolean> {
  const scope = useSession().data?.scope;
  return { read: true, warehouse: scope === 'admin' || scope === 'warehouse', admin: scope === 'admin' };
}
