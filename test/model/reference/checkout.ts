import {
  cartOf,
  demandOf,
  offersFor,
  owed,
  owedLines,
  partFor,
  place,
  recipeOf,
  servings,
  shortagesIn,
  skusIn,
  termsOf,
} from './cart.js';
import { lacking } from './due.js';
import { checkCustomer, checkSize, isPastLimit, limitedIn } from './limits.js';
import { noteLevel, settleAll } from './settling.js';
import { unavailable } from './supply.js';
import { viewOf } from './view.js';
import {
  addUp,
  inHand,
  isOverdue,
  letGo,
  refuse,
  Refused,
  tell,
  toShip,
  total,
  type World,
} from './world.js';

export const DEFAULT_TTL = 1800;

export function expireIfDue(w: World, order) {
  if (!isOverdue(w, order)) return false;
  for (const part of order.parts) letGo(w, part);
  order.status = 'expired';
  tell(w, 'expired', order, owedLines(order));
  settleAll(w, order.skus);
  return true;
}

/** As when all of a client's holds are ended. */
export function expireEarly(w: World, order) {
  if (order.status !== 'held' || expireIfDue(w, order)) return false;
  order.expiresAt = w.now;
  return expireIfDue(w, order);
}

function checkReference(w: World, { client, reference }) {
  const isLive = (order) => !['expired', 'released'].includes(order.status);
  const owner =
    reference &&
    w.orders.find((order) => order.client === client && order.reference === reference && isLive(order));
  if (owner && !expireIfDue(w, owner)) refuse('reference_in_use', { reservationId: owner.id });
}

export function newOrder(w: World, request, lines, facts) {
  const age = w.orders.length;
  const { reference = null, customer } = request;
  const order = {
    id: `r${age}`,
    age,
    reference,
    customer,
    version: 1,
    late: false,
    lines,
    skus: skusIn(lines),
  };
  w.orders.push({
    ...order,
    createdAt: w.now,
    boughtAt: w.now,
    expiresAt: null,
    parts: [],
    shipments: [],
    ...facts,
  });
  return w.orders.at(-1);
}

const longestHold = (w: World, { client }) => w.clients[client]?.maxHoldSeconds ?? 7 * 86_400;

export function reserve(w: World, request) {
  const { paid, allowShort, allowPartial, overrideLimits, client = w.sender.client } = request;
  if (allowShort && (!paid || allowPartial)) refuse('invalid_request');
  const terms = { ...termsOf(w, request), client };
  if (request.client && !w.clients[client]) refuse('invalid_request');
  const { ttlSeconds = Math.min(DEFAULT_TTL, longestHold(w, terms)) } = request;
  if (!paid && ttlSeconds > longestHold(w, terms)) refuse('invalid_request');
  const lines: any[] = cartOf(w, request.lines);
  if (!overrideLimits) checkSize(w, lines);
  checkReference(w, { client, reference: request.reference });
  if (!overrideLimits) checkCustomer(w, request.customer, lines);
  const offers = offersFor(w, lines, terms);
  const shortages = shortagesIn(w, offers, terms);
  if (allowPartial) {
    const most = servings(w, lines, (sku) => offers.find((offer) => offer.sku === sku).promised);
    for (const [at, line] of lines.entries()) {
      Object.assign(line, { requested: line.quantity, quantity: Math.min(line.quantity, most[at]) });
    }
  }
  const refused = allowPartial ? lines.every((line) => line.quantity === 0) : shortages.length > 0;
  if (refused && !allowShort) refuse('insufficient_stock', { shortages });

  const state = paid ? { status: 'confirmed' } : { status: 'held', expiresAt: w.now + ttlSeconds * 1000 };
  const order = newOrder(w, request, lines, { ...terms, ...state });
  const losses = place(w, order, offersFor(w, lines, terms));
  tell(w, order.status, order, owedLines(order));
  if (allowShort) settleAll(w, order.skus, losses);
  else for (const { sku } of demandOf(lines)) noteLevel(w, sku);
  return viewOf(w, order);
}

function requireHeld({ status }) {
  if (status !== 'held') refuse(status === 'expired' ? 'reservation_expired' : 'invalid_state');
}

export function change(w: World, order, request) {
  requireHeld(order);
  const lines = cartOf(w, request.lines);
  if (JSON.stringify(addUp(lines)) === JSON.stringify(owedLines(order))) return;
  checkSize(w, lines);
  checkCustomer(w, order.customer, lines, order);
  const had = {};
  for (const part of order.parts) {
    had[part.sku] = (had[part.sku] ?? 0) + inHand(part);
    letGo(w, part);
  }
  const offers = offersFor(w, lines, order, order.lines, had);
  const shortages = shortagesIn(w, offers, order);
  if (shortages.length > 0) refuse('insufficient_stock', { shortages });
  Object.assign(order, { lines, skus: [...order.skus, ...skusIn(lines)], version: order.version + 1 });
  place(w, order, offers);
  tell(w, 'changed', order, owedLines(order));
  settleAll(w, order.skus);
}

export function extend(w: World, order, { ttlSeconds }) {
  requireHeld(order);
  order.expiresAt = w.now + ttlSeconds * 1000;
  if (order.expiresAt > order.createdAt + longestHold(w, order) * 1000) refuse('invalid_request');
  tell(w, 'extended', order, owedLines(order));
}

export function requireNone(w: World, order, lacks: (part) => boolean) {
  const shortages = [...new Set(order.skus)].flatMap((sku) => {
    const parts = order.parts.filter((part) => part.sku === sku);
    const shortage = { sku, requested: total(parts, toShip), available: total(parts, inHand) };
    return parts.some(lacks) ? { ...shortage, unavailable: unavailable(w, sku, order) } : [];
  });
  if (shortages.length > 0) refuse('insufficient_stock', { shortages });
}

export function checkVersion(order, expected = order.version) {
  if (expected !== order.version) refuse('stale_version');
}

export function confirm(w: World, order, { expectedVersion, overrideLimits }) {
  if (order.status === 'released') refuse('invalid_state');
  if (order.refund) refuse('reservation_expired', order.refund);
  if (expectedVersion !== order.paidVersion) checkVersion(order, expectedVersion);
  const late = order.status === 'expired';
  if (late) {
    checkReference(w, order);
    const offers = offersFor(w, order.lines, order);
    const shortages = shortagesIn(w, offers, order);
    const limited = overrideLimits ? [] : limitedIn(w, order.lines);
    if (shortages.length > 0 || isPastLimit(w, order.customer, limited, order)) {
      order.refund = { shortages };
      throw new Refused({ refused: 'reservation_expired', shortages }, true);
    }
    place(w, order, offers);
  } else if (order.status !== 'held') return;
  requireNone(w, order, (part) => part.shortfall > 0);
  Object.assign(order, { status: 'confirmed', expiresAt: null, late, boughtAt: w.now });
  tell(w, 'confirmed', order, owedLines(order));
  if (late) settleAll(w, order.skus);
}

export function closeIfDone(order) {
  if (total(order.parts, toShip) > 0) return;
  const shipped = order.parts.some((part) => part.takes.some((take) => take.shipped > 0));
  Object.assign(order, { status: shipped ? 'fulfilled' : 'released', expiresAt: null });
}

export function release(w: World, order, request) {
  if (order.status === 'released' || order.status === 'fulfilled') {
    if (request.lines || order.lines.every((line) => line.released === 0)) refuse('invalid_state');
    return;
  }
  checkVersion(order, request.expectedVersion);
  const unshipped = () =>
    viewOf(w, order).lines.map((line) => ({ sku: line.sku, quantity: owed(line) - line.fulfilled }));
  for (const { sku, quantity } of request.missingOnly ? addUp(request.lines ?? unshipped()) : []) {
    const line = order.lines.find((it) => it.sku === sku);
    const short = (it) =>
      Math.ceil(lacking(partFor(order, line, it.sku) ?? { shortfall: 0, backordered: 0 }) / it.quantity);
    if (line && quantity > Math.max(...recipeOf(line).map(short))) refuse('forbidden');
  }
  let freed;
  if (request.lines) {
    freed = addUp(request.lines);
    for (const { sku, quantity } of freed) {
      const line = order.lines.find((it) => it.sku === sku) ?? refuse('unknown_sku');
      if (quantity > owed(line)) refuse('quantity_exceeded');
      // An expired hold has no units to give back, only a cart that a late payment would buy.
      for (const each of order.status === 'expired' ? [] : recipeOf(line)) {
        const part = partFor(order, line, each.sku);
        if (!part || toShip(part) < quantity * each.quantity) refuse('quantity_exceeded');
        letGo(w, part, quantity * each.quantity);
      }
    }
  } else {
    for (const part of order.parts) letGo(w, part);
    freed = unshipped();
  }
  for (const { sku, quantity } of freed) order.lines.find((line) => line.sku === sku).released += quantity;
  if (order.status !== 'expired' || owedLines(order).length === 0) closeIfDone(order);
  if (order.status === 'held' || order.status === 'expired') order.version += 1;
  tell(
    w,
    'released',
    order,
    freed.filter((line) => line.quantity > 0),
  );
  settleAll(w, order.skus);
}
