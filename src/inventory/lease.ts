import type { Books } from './books.js';
import { instantOf } from '../dates.js';
import type { Item, Lease } from './records.js';
import { quoted, Refusal } from '../refusal.js';

export const liveLease = ({ lease }: Pick<Item, 'lease'>, now: number): Lease | null =>
  lease && lease.expiresAt > now ? lease : null;

/** `tokens` is the Lease-Token header: one token, or several with commas for a request on several items. */
export function refuseLeased(books: Books, item: Item, tokens: string | undefined): Refusal | null {
  const lease = liveLease(item, books.now);
  if (!lease || tokens?.split(',').some((token) => token.trim() === lease.token)) return null;
  const [owner, expiresAt] = [lease.owner, instantOf(lease.expiresAt)];
  const detail = `${quoted(item.sku)} is leased to ${quoted(owner)} until ${expiresAt}; send its Lease-Token, or wait.`;
  return new Refusal('item_leased', detail, { sku: item.sku, owner, expiresAt });
}
