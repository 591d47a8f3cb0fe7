import { useQuery } from '@tanstack/react-query';
import { api, type Schemas, unwrap } from './api';

/** Short enough for any proxy, and too short to hold more SKUs than the route takes. */
const LONGEST_QUERY = 2_500;

let batch: { skus: string[]; length: number; found: Promise<Schemas['ItemNames']> } | undefined;

function newBatch() {
  const skus: string[] = [];
  const found = new Promise((resolve) => setTimeout(resolve)).then(() => {
    if (batch?.skus === skus) batch = undefined;
    return unwrap(api.nameItems({ sku: skus }));
  });
  return { skus, length: 0, found };
}

/** Names that are asked for in one render share a request. */
async function readName(sku: string): Promise<string | null> {
  if (!batch || batch.length > LONGEST_QUERY) batch = newBatch();
  batch.skus.push(sku);
  batch.length += `&sku=${encodeURIComponent(sku)}`.length;
  return (await batch.found).data.find((item) => item.sku === sku)?.name ?? null;
}

/** For a list that gives only SKUs. Only the rows on the screen ask, and they do not wait for the answer. */
export const useName = (sku: string) =>
  useQuery({ queryKey: ['name', sku], queryFn: () => readName(sku), staleTime: 60_000 }).data;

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
