import { move } from './balances.js';
import type { Books } from './books.js';
import type { Allocation, Balance, Claim, MovementKind, Order, Reservation } from './records.js';
import { byPickRank } from './stock.js';

export const isPaid = (order: Order): boolean => order.status === 'confirmed';

export const isOverdue = (order: Order, now: number): boolean =>
  order.status === 'held' && order.expiresAt! <= now;

export function sum<T>(values: readonly T[], of: (value: T) => number): number {
  let total = 0;
  for (const value of values) total += of(value);
  return total;
}

export const missingOf = (claim: Claim): number => claim.shortfall + claim.backordered;
export const allocatedOf = (claim: Claim): number => sum(claim.allocations, (it) => it.quantity);
export const shippedOf = (claim: Claim): number => sum(claim.allocations, (it) => it.fulfilled);
/** Units still to ship, whether or not they are in stock. */
export const openOf = (claim: Claim): number => allocatedOf(claim) + missingOf(claim);

export const counterOf = (order: Order, quantity: number) =>
  isPaid(order) ? { committed: quantity } : { held: quantity };

export const claimKey = (sku: string, kit: string): string => (kit ? `${sku}\n${kit}` : sku);

export const claimsByKey = (reservation: Reservation): Map<string, Claim> =>
  new Map(reservation.claims.map((claim) => [claimKey(claim.sku, claim.kit), claim]));

/** Loose units before those in kits, whatever order the claims were read in. */
export const looseFirst = (claims: Claim[]): Claim[] =>
  claims.toSorted((a, b) => (a.kit < b.kit ? -1 : Number(a.kit > b.kit)));

export function newClaim(books: Books, reservation: Reservation, sku: string, kit: string): Claim {
  const claim: Claim = {
    kind: 'claim',
    row: null,
    order: reservation,
    sku,
    kit,
    shortfall: 0,
    backordered: 0,
    allocations: [],
  };
  books.journal.append(reservation.claims, claim);
  books.journal.append(books.stock(sku).claims, claim);
  return claim;
}

/** Searches the shorter list: a claim may have thousands of serial numbers, and a balance thousands of claims. */
export function allocationOf(claim: Claim, balance: Balance): Allocation | undefined {
  const { allocations } = claim.allocations.length <= balance.allocations.length ? claim : balance;
  return allocations.find((it) => it.claim === claim && it.balance === balance);
}

/** An empty one if the claim has none there yet. */
export function allocationFor(books: Books, claim: Claim, balance: Balance): Allocation {
  return allocationOf(claim, balance) ?? addAllocation(books, claim, balance, 0);
}

function addAllocation(books: Books, claim: Claim, balance: Balance, quantity: number): Allocation {
  const allocation: Allocation = {
    kind: 'allocation',
    row: null,
    claim,
    balance,
    quantity,
    fulfilled: 0,
    returned: 0,
  };
  books.journal.append(claim.allocations, allocation);
  books.journal.append(balance.allocations, allocation);
  books.journal.touch(allocation);
  return allocation;
}

export function allocate(
  books: Books,
  claim: Claim,
  balance: Balance,
  quantity: number,
  kind: MovementKind,
): Allocation {
  let allocation = allocationOf(claim, balance);
  if (allocation) books.journal.update(allocation, { quantity: allocation.quantity + quantity });
  else allocation = addAllocation(books, claim, balance, quantity);
  move(books, balance, kind, counterOf(claim.order, quantity), claim.order.id);
  return allocation;
}

export function deallocate(books: Books, allocation: Allocation, quantity: number, kind: MovementKind): void {
  const { order } = allocation.claim;
  books.journal.update(allocation, { quantity: allocation.quantity - quantity });
  move(books, allocation.balance, kind, counterOf(order, -quantity), order.id);
}

export function addMissing(
  books: Books,
  claim: Claim,
  what: 'shortfall' | 'backordered',
  units: number,
): void {
  if (units === 0) return;
  const { item } = books.stock(claim.sku);
  books.journal.update(claim, { [what]: claim[what] + units });
  books.journal.update(item, { [what]: item[what] + units });
}

/** The order in which a claim's allocations are shown and shipped. */
export const inPickOrder = (allocations: Allocation[]): Allocation[] =>
  allocations.length < 2
    ? allocations
    : allocations.toSorted(
        ({ balance: a }, { balance: b }) => a.location.rank - b.location.rank || byPickRank(a.lot, b.lot),
      );

/** Gives up to `units` back from the last allocations. Returns how many it could not. */
export function dropAllocated(books: Books, claim: Claim, units: number, kind: MovementKind): number {
  for (const allocation of inPickOrder(claim.allocations).toReversed()) {
    const quantity = Math.min(units, allocation.quantity);
    if (quantity > 0) deallocate(books, allocation, quantity, kind);
    units -= quantity;
  }
  return units;
}

/** Stops waiting for up to `units`. Returns how many it could not. */
export function dropMissing(books: Books, claim: Claim, units: number): number {
  for (const what of ['shortfall', 'backordered'] as const) {
    const quantity = Math.min(units, claim[what]);
    addMissing(books, claim, what, -quantity);
    units -= quantity;
  }
  return units;
}

/** Missing units go first, so the order keeps what it has in hand. */
export function drop(books: Books, claim: Claim, kind: MovementKind, units = Infinity): void {
  dropAllocated(books, claim, dropMissing(books, claim, units), kind);
}
