import { owed, unitsOf } from './cart.js';
import { viewOf } from './view.js';
import { DAY, isOverdue, refuse, shippedOf, toShip, total, type World } from './world.js';

export const increases = (lines, earlier) =>
  unitsOf(lines).filter(
    ({ sku, quantity }) => quantity > (unitsOf(earlier).find((it) => it.sku === sku)?.quantity ?? 0),
  );

/** An order may keep what its `earlier` lines had. */
export function checkSize(w: World, lines, earlier = []) {
  if (increases(lines, earlier).some((it) => it.quantity > (w.items[it.sku].maxPerReservation ?? Infinity)))
    refuse('quantity_exceeded');
}

const partsWith = (order, sku) => order.parts.filter((part) => part.sku === sku);
const kitsIn = (order, sku) => order.lines.filter((line) => line.sku === sku && line.components);

function returned(w: World, order, sku) {
  const kits = total(kitsIn(order, sku), (kit) => viewOf(w, order).lines[order.lines.indexOf(kit)].returned);
  return kits + total(partsWith(order, sku), (part) => total(part.takes, (take) => take.returned));
}

function bought(w: World, order, sku) {
  const since = w.now - w.items[sku].maxPerCustomer.days * DAY;
  const isLive = order.status === 'held' && !isOverdue(w, order);
  const isRecent = ['confirmed', 'fulfilled'].includes(order.status) && order.boughtAt > since;
  if (!isLive && !isRecent) return 0;
  const units = total(partsWith(order, sku), (part) => toShip(part) + shippedOf(part));
  return total(kitsIn(order, sku), owed) + units - returned(w, order, sku);
}

export const limitedIn = (w: World, lines, earlier = []) =>
  increases(lines, earlier).filter(({ sku }) => w.items[sku].maxPerCustomer);

/** `wanted` is all that the order `own` is to have of some items. */
export function isPastLimit(w: World, customer, wanted, own?) {
  const others = w.orders.filter((order) => customer && order.customer === customer && order !== own);
  return wanted.some(({ sku, quantity }) => {
    const kept = quantity - (own ? returned(w, own, sku) : 0);
    return kept + total(others, (order) => bought(w, order, sku)) > w.items[sku].maxPerCustomer.quantity;
  });
}

export function checkCustomer(w: World, customer, lines, own?) {
  const wanted = limitedIn(w, lines, own?.lines);
  if (wanted.length > 0 && !customer) refuse('customer_required');
  if (isPastLimit(w, customer, wanted, own)) refuse('quantity_exceeded');
}
