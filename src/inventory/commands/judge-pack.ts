import { type Location, type Lot, QUARANTINE_LOCATION } from '../records.js';
import { whyUnsellable } from '../sellable.js';
import type { Stock } from '../stock.js';

/** Of a lot that is in a customer's hand. A shop that takes no orders may still sell over the counter. */
export function whyNotToSell({ item }: Stock, lot: Lot, at: Location, daysAgo = 0) {
  const location = { ...at, sellable: at.code !== QUARANTINE_LOCATION, today: at.today - daysAgo };
  return whyUnsellable({ location, lot }, item.minShelfLifeDays);
}
