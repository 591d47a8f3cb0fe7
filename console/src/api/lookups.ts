import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api, unwrap } from './api';

/** Keeps the URL short enough for a proxy. */
const NAMES_A_CALL = 100;

/** Names for the rows of a list that gives only SKUs. The rows do not wait for them. */
export function useNames(rows: { sku: string }[] = []): (sku: string) => string | null | undefined {
  const skus = [...new Set(rows.map((row) => row.sku))].sort();
  const { data } = useQuery({
    queryKey: ['names', skus],
    async queryFn() {
      const names = new Map<string, string | null>();
      for (let at = 0; at < skus.length; at += NAMES_A_CALL) {
        const found = await unwrap(api.nameItems({ sku: skus.slice(at, at + NAMES_A_CALL) }));
        for (const { sku, name } of found.data) names.set(sku, name);
      }
      return names;
    },
    placeholderData: keepPreviousData,
    staleTime: 60_000,
  });
  return (sku) => data?.get(sku);
}

/** All of them, in the order in which they fill carts. */
export const useLocations = () =>
  useQuery({
    queryKey: ['locations'],
    queryFn: async () =>
      (await unwrap(api.listLocations({ limit: 1_000 }))).data.toSorted((a, b) => a.priority - b.priority),
    staleTime: 60_000,
  });

export function useLocationNames(): (code: string) => string {
  const names = new Map(useLocations().data?.map(({ code, name }) => [code, name]));
  return (code) => names.get(code) || code;
}
