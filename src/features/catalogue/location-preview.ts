import type { EntityManager } from 'typeorm';
import type { Engine } from '../../engine/engine.js';
import { supposeLocation } from '../../inventory/commands/suppose-location.js';
import type { Effects } from '../../inventory/preview.js';
import { LIMITS } from '../../limits.js';
import { findClaimedAt, todayIn } from '../../store/locations.js';
import type { LocationDto } from './locations.dto.js';

const STEP = 500;

/** Runs the review that would follow the edit, a step at a time, with its changes discarded. */
export async function effectsOfEdit(
  engine: Engine,
  database: EntityManager,
  { code, sellable, onlyWhenNamed, timeZone }: LocationDto,
): Promise<Effects> {
  const supposed = { code, sellable, onlyWhenNamed, today: await todayIn(database, timeZone) };
  const balances = await findClaimedAt(database, code, LIMITS.previewedOrders + 1);
  const all: Effects = { notices: [], complete: balances.length <= LIMITS.previewedOrders };
  // An item is in one step only, since a step does not see what those before it took.
  const items = [...Map.groupBy(balances, (it) => it.sku).values()];
  while (items.length > 0 && all.notices.length < LIMITS.previewedOrders) {
    const step: typeof balances = [];
    for (let size = 0; size < STEP && items.length > 0;) {
      for (const balance of items.shift()!) {
        step.push(balance);
        size += 1 + Math.min(balance.units, STEP) / 10;
      }
    }
    const { notices, complete } = await engine.result(supposeLocation(supposed, step));
    all.notices = all.notices.concat(notices);
    all.complete &&= complete;
  }
  all.complete &&= items.length === 0;
  return all;
}
