import { LIMITS } from '../limits.js';
import { Refusal } from '../refusal.js';
import { describe, placeOf } from './balances.js';
import type { Books } from './books.js';
import { sum } from './claims.js';
import { allocatedIn } from './groups.js';
import { EVERYTHING, gather } from './reader.js';
import type { Balance } from './records.js';
import { canKeep } from './sellable.js';
import type { Stock } from './stock.js';

/** Orders hold units here that can no longer ship. */
export const isStranded = (balance: Balance): boolean => allocatedIn(balance) > 0 && !canKeep(balance);

/** Whether all the item's stranded lots are now loaded. */
export function readStranded({ reader }: Books, stock: Stock): boolean {
  if (!stock.tracked || stock.item.row === null) return true;
  return !reader.get('unusable', { sku: stock.sku, limit: LIMITS.ordersSettled + 1 }).more;
}

/** The claims on the balances, counted as far as `most` on each. */
export function claimsOn({ reader }: Books, balances: Balance[], most: number): number {
  let claims = 0;
  gather(balances, ({ sku, location, lot, row, allocations }) => {
    const ask = { sku, location: location.code, lot: lot?.number ?? 0, most };
    const stored = row === null ? 0 : reader.get('holderCount', ask);
    claims += Math.max(stored, allocations.filter((it) => it.quantity > 0).length);
  });
  return claims;
}

/** Whether the command has room to move all the orders on the balances. */
export const fitsInRoom = (books: Books, balances: Balance[]): boolean =>
  sum(balances, allocatedIn) <= books.room ||
  (balances.length <= books.room && claimsOn(books, balances, LIMITS.ordersSettled + 1) <= books.room);

/** For a command that would take `units` off the balance. */
export function refuseMassDisplacement(books: Books, balance: Balance, units: number): Refusal | null {
  const most = LIMITS.ordersDisplaced;
  const taken = allocatedIn(balance) - (balance.onHand - units);
  if (taken <= most || claimsOn(books, [balance], most + 1) <= most) return null;
  const detail = `This would take ${taken} units of ${describe(balance)} from more than ${most} orders. Take at most ${most} of them at a time, or first quarantine the lot or close the location.`;
  return new Refusal('quantity_exceeded', detail, placeOf(balance));
}

/** How many orders later steps will move off the balances, if any. */
export const remainingOn = (books: Books, balances: Balance[]): number | undefined =>
  claimsOn(books, balances.filter(isStranded), EVERYTHING) || undefined;
