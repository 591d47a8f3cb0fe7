import {
  cartOf,
  offersFor,
  owed,
  owedLines,
  partFor,
  place,
  recipeOf,
  shortagesIn,
  skusIn,
  termsOf,
} from './cart.js';
import { checkVersion, closeIfDone } from './checkout.js';
import { checkCustomer, checkSize, limitedIn } from './limits.js';
import { settleAll } from './settling.js';
import { freeFor, give } from './supply.js';
import { inHand, isPaid, letGo, looseFirst, refuse, tell, toShip, total, type World } from './world.js';

/** Each line with the units by which it is to change. One of which nothing is left takes today's recipe. */
function changesOf(order, asked) {
  const added = asked.filter((it) => !order.lines.some((line) => line.sku === it.sku));
  return [...order.lines, ...added.map((it) => ({ ...it, quantity: 0 }))].map((old) => {
    const wanted = asked.find((it) => it.sku === old.sku);
    const by = (wanted?.quantity ?? 0) - owed(old);
    const line = { ...old, ...(owed(old) === 0 && wanted && { components: wanted.components }) };
    line[by > 0 ? 'quantity' : 'released'] += Math.abs(by);
    return { line, by, step: { ...line, quantity: Math.abs(by), released: 0 } };
  });
}

/** Returns the units that came free. */
function lower(w: World, order, steps) {
  const freed = {};
  for (const line of steps) {
    for (const { sku, quantity } of recipeOf(line)) {
      const part = partFor(order, line, sku);
      if (toShip(part) < quantity * line.quantity) refuse('quantity_exceeded');
      const before = inHand(part);
      letGo(w, part, quantity * line.quantity);
      freed[sku] = (freed[sku] ?? 0) + before - inHand(part);
    }
  }
  return freed;
}

/** What the order has where it no longer wants it is exchanged, whatever the safety stock. */
function exchange(w: World, order) {
  const outside = (part) => part.takes.filter((take) => !order.locations.includes(take.shelf.location));
  const toMove = (part) => total(outside(part), (take) => take.open);
  const offers = [...new Set(order.skus)].map((sku) => {
    const requested = total(order.parts, (part) => (part.sku === sku ? toMove(part) : 0));
    const available = freeFor(w, sku, order);
    return { sku, requested, available, promised: available };
  });
  const shortages = shortagesIn(w, offers, order);
  if (shortages.length > 0) refuse('insufficient_stock', { shortages });
  for (const part of looseFirst(order.parts)) {
    give(w, part, toMove(part));
    for (const take of outside(part)) take.open = 0;
  }
}

export function amend(w: World, order, request) {
  const isOpen = isPaid(order) || (request.reopen && order.status === 'fulfilled' && !order.sale);
  if (!isOpen && !order.paidVersion) refuse('invalid_state');
  checkVersion(order, request.expectedVersion);
  const changes = changesOf(
    order,
    request.lines
      ? cartOf(w, request.lines)
      : order.lines.filter(owed).map((it) => ({ ...it, quantity: owed(it) })),
  );
  const { locations } = request.locations === undefined ? order : termsOf(w, request);
  const moves = String(locations) !== String(order.locations);
  if (!moves && changes.every(({ by }) => by === 0)) return;
  if (!isOpen) refuse('invalid_state');

  const lines = changes.map(({ line }) => line);
  const [more, less] = [1, -1].map((sign) => changes.filter(({ by }) => by * sign > 0).map((it) => it.step));
  if (!request.overrideLimits) {
    checkSize(w, lines, order.lines);
    checkCustomer(w, order.customer, lines, order);
  }
  const freed = lower(w, order, less);
  if (limitedIn(w, lines, order.lines).length > 0) order.boughtAt = w.now;
  order.paidVersion ??= order.version;
  order.version += 1;
  Object.assign(order, { status: 'confirmed', lines, locations, skus: [...order.skus, ...skusIn(lines)] });
  if (moves && locations) exchange(w, order);

  const offers = offersFor(w, more, order, less, freed);
  const shortages = shortagesIn(w, offers, order);
  if (shortages.length > 0 && !request.allowShort) refuse('insufficient_stock', { shortages });
  const losses = place(w, order, offers, more);
  closeIfDone(order);
  tell(w, 'amended', order, owedLines(order));
  settleAll(w, order.skus, losses);
}
