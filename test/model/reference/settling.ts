import { available, give, spareOf } from './supply.js';
import {
  ANY,
  barOf,
  bySeniority,
  compare,
  daysLeft,
  deduct,
  emit,
  faultOf,
  freeOn,
  isOnSale,
  isOverdue,
  isPaid,
  letGo,
  partsOf,
  sortedTakes,
  takeOf,
  tally,
  tell,
  type World,
} from './world.js';

export const seniorFirst = (a, b) => bySeniority(a.order, b.order) || compare(a.kit, b.kit);

export function freeOverdue(w: World, sku) {
  for (const part of partsOf(w, sku)) if (isOverdue(w, part.order)) letGo(w, part);
}

const overdrawn = (w: World, sku) =>
  tally(w, sku)
    .map(({ shelf, held, committed }) => ({
      shelf,
      excess: held + committed - (faultOf(w, shelf, 0) ? 0 : shelf.onHand),
    }))
    .filter((row) => row.excess > 0);

/** Takes away what cannot ship, serves those who wait, and tells each order what that came to. */
export function settle(w: World, sku, losses = new Map()) {
  if (overdrawn(w, sku).length > 0) freeOverdue(w, sku);
  const queue = partsOf(w, sku)
    .filter((part) => !isOverdue(w, part.order))
    .sort(seniorFirst)
    .map((part) => ({ part, lost: losses.get(part) ?? 0, gained: 0 }));
  const juniorFirst = queue.toReversed();

  const lose = (entry, take, units) => {
    take.open -= units;
    entry.part.shortfall += units;
    entry.lost += units;
  };
  const gain = (entry, kind, units) => {
    deduct(units, [[entry.part, kind]]);
    entry.gained += units;
  };
  const cover = () => {
    for (const entry of queue) {
      const { part } = entry;
      if (part.shortfall > 0) gain(entry, 'shortfall', give(w, part, part.shortfall));
      if (part.backordered === 0) continue;
      gain(entry, 'backordered', give(w, part, part.backordered, undefined, spareOf(w, sku)));
    }
  };

  for (const { shelf, excess: found } of overdrawn(w, sku)) {
    let excess = found;
    for (const entry of juniorFirst) {
      const take = entry.part.takes.find((it) => it.shelf === shelf);
      const units = Math.min(excess, take?.open ?? 0);
      if (units > 0) lose(entry, take, units);
      excess -= units;
    }
  }
  cover();

  const robbed = queue.filter((entry) => isPaid(entry.part.order) && entry.lost > 0);
  for (const hold of juniorFirst.filter((entry) => !isPaid(entry.part.order))) {
    for (const take of sortedTakes(w, hold.part)) {
      for (const paid of robbed) {
        const units = Math.min(take.open, paid.part.shortfall);
        if (units === 0 || barOf(w, take.shelf, paid.part.order)) continue;
        lose(hold, take, units);
        takeOf(paid.part, take.shelf).open += units;
        gain(paid, 'shortfall', units);
      }
    }
  }
  cover();

  for (const { part, lost, gained } of queue) {
    const net = { reallocated: Math.min(lost, gained), short: lost - gained, covered: gained - lost };
    for (const [what, quantity] of Object.entries(net)) {
      if (quantity > 0) tell(w, what, part.order, [{ sku, quantity }]);
    }
  }
  noteLevel(w, sku);
}

export function settleAll(w: World, skus, losses?) {
  for (const sku of new Set(skus)) settle(w, sku, losses);
}

/** The shelf has less than its orders hold. Those who would lose first are offered other units, ahead of the queue. */
export function rehouse(w: World, shelf, offer: (part, units: number) => number) {
  for (const part of partsOf(w, shelf.sku).sort(seniorFirst).reverse()) {
    const take = part.takes.find((it) => it.shelf === shelf);
    const units = Math.min(take?.open ?? 0, -freeOn(w, shelf));
    const quantity = units > 0 ? offer(part, units) : 0;
    if (quantity === 0) continue;
    take.open -= quantity;
    tell(w, 'reallocated', part.order, [{ sku: shelf.sku, quantity }]);
  }
}

export function noteLevel(w: World, sku) {
  const item = w.items[sku];
  if (item.components) return;
  const units = available(w, sku, ANY);
  const [before, now] = [
    item.level,
    units === 0 ? 'out' : units > (item.lowStockThreshold ?? 0) ? 'ok' : 'low',
  ];
  if (before === now || (!before && now === 'out')) return;
  item.level = now;
  if (!before) return;
  if (before === 'ok' && item.lowStockThreshold !== null && isOnSale(w, sku))
    emit(w, 'stock.low', { sku, available: units });
  if (now === 'out') emit(w, 'stock.out', { sku, available: 0 });
  if (before === 'out') emit(w, 'stock.back', { sku, available: units });
}

export function noteExpiry(w: World, shelf) {
  const { sku, lot, onHand } = shelf;
  const days = daysLeft(w, shelf);
  if (onHand === 0 || days > 30 + w.items[sku].minShelfLifeDays) return;
  const notice = days < 0 ? 'expired' : 'expiring';
  if (lot.notice === notice || lot.notice === 'expired') return;
  lot.notice = notice;
  emit(w, `lot.${notice}`, { sku, lot: lot.code });
}
