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

/** The name on record that was meant by `typed`, if `find` gives just one. Otherwise it is used as typed. */
function useSpelling(typed: string | undefined, key: unknown[], find: (typed: string) => Promise<string[]>) {
  const { data = [] } = useQuery({
    queryKey: ['spelling', typed, ...key],
    queryFn: async () => [...new Set(await find(typed!))],
    enabled: typed !== undefined,
  });
  return data.length === 1 ? data[0] : typed;
}

const isAlike = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** For a filter that needs an exact SKU: it may be typed in any letter case, or scanned. */
export const useSku = (text: string | undefined) =>
  useSpelling(text, ['sku'], async (code) => {
    const scanned = (await api.scan({ code })).data;
    if (scanned) return [scanned.sku];
    const { data } = await unwrap(api.listItems({ q: code }));
    return data.map(({ sku }) => sku).filter((sku) => isAlike(sku, code));
  });

export const useLot = (text: string | undefined, sku: string | undefined) =>
  useSpelling(text, ['lot', sku], async (q) => {
    const { data } = await unwrap(api.listLots({ q, sku }));
    return data.map(({ lot }) => lot).filter((lot) => isAlike(lot, q));
  });

/** All of them, in the order in which they fill carts. */
export const useLocations = () =>
  useQuery({
    queryKey: ['locations'],
    queryFn: async () =>
      (await unwrap(api.listLocations({ limit: 1_000 }))).data.toSorted((a, b) => a.priority - b.priority),
    staleTime: 60_000,
  });

/** Where transfers are on their way. It is in balances and the ledger, and no request may name it. */
export const TRANSIT = '(transit)';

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
    return (code) => names.get(code) ?? (code === TRANSIT ? 'In transit' : code);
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
