import type { Balance, Counters, Lot } from '../inventory/records.js';

export interface TotalChange extends Counters {
  sku: string;
  locationId: number;
  expiresOn: number | null;
  withdrawn: boolean;
}

export const TOTAL = 'item_id, location_id, expires_on, withdrawn';

export const ADD_TO_TOTAL = `ON CONFLICT (${TOTAL}) DO UPDATE SET
  ${['on_hand', 'held', 'committed'].map((it) => `${it} = lot_totals.${it} + excluded.${it}`).join()}`;

/** What `lot_totals` should hold. */
export const SUMS_OF_LOTS = `SELECT ${TOTAL}, sum(on_hand) AS on_hand, sum(held) AS held, sum(committed) AS committed
  FROM stockhold.balances WHERE lot_state IS NOT NULL GROUP BY ${TOTAL}`;

/** For the item $1, which must be locked, after its balances were changed other than by a batch. */
export const REBUILD_TOTALS = [
  'DELETE FROM stockhold.lot_totals WHERE item_id = $1',
  `INSERT INTO stockhold.lot_totals (${TOTAL}, on_hand, held, committed)
   SELECT * FROM (${SUMS_OF_LOTS}) sums WHERE item_id = $1`,
];

/** Each balance leaves the total that it was read in, and joins the one that it is in now. */
export function totalChangesOf(balances: readonly Balance[]): TotalChange[] {
  const changes = new Map<string, TotalChange>();
  const add = ({ sku, location }: Balance, lot: Lot['stored'], counters: Counters, sign: number) => {
    const [expiresOn, withdrawn] = [lot.expiresOn, lot.status !== 'active'];
    const change = changes.getOrInsertComputed(`${location.id} ${expiresOn} ${withdrawn} ${sku}`, () => ({
      ...{ sku, locationId: location.id, expiresOn, withdrawn },
      ...{ onHand: 0, held: 0, committed: 0 },
    }));
    change.onHand += sign * counters.onHand;
    change.held += sign * counters.held;
    change.committed += sign * counters.committed;
  };
  for (const balance of balances) {
    if (!balance.lot) continue;
    add(balance, balance.lot.stored, balance.stored, -1);
    add(balance, balance.lot, balance, 1);
  }
  return [...changes.values()].filter((it) => it.onHand !== 0 || it.held !== 0 || it.committed !== 0);
}
