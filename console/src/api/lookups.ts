import { useQuery } from '@tanstack/react-query';
import { useMemo } from 'react';
import { api, type Schemas, unwrap } from './api';
import { now } from './session';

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

/** A location's name, with its code if another looks the same. */
export function useLocationNames(): (code: string) => string {
  const { data } = useLocations();
  return useMemo(() => {
    const alike = Map.groupBy(data ?? [], ({ code, name }) => (name || code).trim().toLowerCase());
    const names = new Map(
      [...alike.values()].flatMap((group) =>
        group.map(({ code, name }) => [code, name && group.length > 1 ? `${name} (${code})` : name || code]),
      ),
    );
    return (code) => names.get(code) ?? code;
  }, [data]);
}

const calendars = new Map<string, Intl.DateTimeFormat>();

/** The date at a location, by which its lots expire. The browser may be on another day. */
export function useToday(): (location?: string) => string {
  const { data } = useLocations();
  return (location = 'main') => {
    const timeZone = data?.find(({ code }) => code === location)?.timeZone ?? 'UTC';
    // Sweden writes dates as ISO does.
    if (!calendars.has(timeZone)) calendars.set(timeZone, new Intl.DateTimeFormat('sv', { timeZone }));
    return calendars.get(timeZone)!.format(now());
  };
}
