import { api, type Schemas, unwrap } from './api';

/** Every balance of an item, however many pages they take. */
export async function readBalances(sku: string, signal?: AbortSignal): Promise<Schemas['Balance'][]> {
  const balances: Schemas['Balance'][] = [];
  let cursor: string | undefined;
  do {
    const { lots, nextCursor } = await unwrap(api.getStock(sku, { limit: 1_000, cursor }, { signal }));
    balances.push(...lots);
    cursor = nextCursor ?? undefined;
  } while (cursor);
  return balances;
}
