import type { Books } from './books.js';
import { allocatedOf, isOverdue, isPaid, missingOf } from './claims.js';
import { type Ask, idsOf, type OrderRank, type Queue } from './reader.js';
import type { Balance, Claim, Location } from './records.js';
import type { Stock } from './stock.js';

const FIRST_CLAIMS = 64;

const rankOf = ({ order }: Claim): OrderRank => ({ paid: isPaid(order), id: order.id });
const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** Paid before unpaid, then oldest first. Ids sort by age. */
export const bySeniority = (a: OrderRank, b: OrderRank): number =>
  Number(b.paid) - Number(a.paid) || compareText(a.id, b.id);

export const seniorFirst = (a: Claim, b: Claim): number =>
  bySeniority(rankOf(a), rankOf(b)) || compareText(a.kit, b.kit);

/** Yields live claims in order for as long as none that is unread could come first. */
function* walk<K extends 'holders' | 'unpaid' | 'waiting'>(
  books: Books,
  kind: K,
  ask: Ask<K>,
  loaded: Claim[],
): Generator<Claim> {
  const direction = kind === 'waiting' ? 1 : -1;
  const edge = books.reader.get(kind, ask);
  const live = loaded.filter((claim) => !isOverdue(claim.order, books.now));
  for (const claim of live.sort((a, b) => direction * seniorFirst(a, b))) {
    if (edge && direction * bySeniority(rankOf(claim), edge) > 0) break;
    yield claim;
  }
  if (edge) books.reader.deepen(kind, ask);
}

/** Who is served first when units become free. Of the stored claims, only those in the queues are sure to be among them. */
export function waiting(books: Books, { sku, claims }: Stock, queues: Queue[]): Iterable<Claim> {
  const loaded = claims.filter((claim) => missingOf(claim) > 0 && !isOverdue(claim.order, books.now));
  if (queues.length === 0) return loaded.sort(seniorFirst);
  const ask = { sku, queues: `{${queues.map((it) => it.id).join()}}`, limit: FIRST_CLAIMS };
  return walk(books, 'waiting', ask, loaded);
}

/** Who loses first when a balance is `units` short. */
export function holders(books: Books, balance: Balance, units: number): Generator<Claim> {
  const ask = {
    sku: balance.sku,
    location: balance.location.code,
    lot: balance.lot?.number ?? 0,
    limit: units,
  };
  const loaded = balance.allocations.filter((it) => it.quantity > 0).map((it) => it.claim);
  return walk(books, 'holders', ask, loaded);
}

/** Who gives way first to paid orders that are `units` short. */
export function unpaid(
  books: Books,
  { sku, claims }: Stock,
  units: number,
  locations: Location[],
): Generator<Claim> {
  const loaded = claims.filter((claim) => !isPaid(claim.order) && allocatedOf(claim) > 0);
  return walk(
    books,
    'unpaid',
    { sku, locations: idsOf(locations), limit: Math.min(units, FIRST_CLAIMS) },
    loaded,
  );
}
