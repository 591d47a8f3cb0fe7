import { noteLevel, settleAll } from './settling.js';
import {
  addUp,
  available,
  backorderRoom,
  DAY,
  freeFor,
  give,
  inHand,
  isOverdue,
  itemOf,
  letGo,
  locationOf,
  refuse,
  Refused,
  routeOf,
  sortedTakes,
  tell,
  toShip,
  total,
  unavailable,
  type World,
} from './world.js';

export const DEFAULT_TTL = 1800;

export const recipeOf = (line) => line.components ?? [{ sku: line.sku, quantity: 1 }];
const owed = (line) => line.quantity - line.released;
const owedLines = (order) =>
  order.lines.filter((line) => owed(line) > 0).map((line) => ({ sku: line.sku, quantity: owed(line) }));
const skusIn = (lines) => lines.flatMap((line) => [line.sku, ...recipeOf(line).map((it) => it.sku)]);

export const demandOf = (lines) =>
  addUp(lines.flatMap((line) => recipeOf(line).map((it) => ({ ...it, quantity: it.quantity * owed(line) }))));

export const partFor = (order, line, sku) =>
  order.parts.find((part) => part.sku === sku && part.kit === (line.components ? line.sku : ''));

export const cartOf = (w: World, lines) =>
  addUp(lines).map((line) => ({ ...line, released: 0, components: itemOf(w, line.sku).components }));

export function termsOf(w: World, { locations = null, minShelfLifeDays = 0 }) {
  for (const code of locations ?? []) locationOf(w, code);
  return { locations: locations && [...new Set(locations)], minShelfLifeDays };
}

export const isOverLimit = (w: World, lines) =>
  [...demandOf(lines), ...lines.filter((line) => line.components)].some(
    ({ sku, quantity }) => quantity > (w.items[sku].maxPerReservation ?? Infinity),
  );

/** How many of each line there could be, when earlier lines are served first. */
export function servings(lines, supplyOf: (sku: string) => number): number[] {
  const left = Object.fromEntries(demandOf(lines).map(({ sku }) => [sku, supplyOf(sku)]));
  return lines.map((line) => {
    const units = Math.min(...recipeOf(line).map((it) => Math.floor(left[it.sku] / it.quantity)));
    for (const it of recipeOf(line)) left[it.sku] -= it.quantity * Math.min(units, line.quantity);
    return units;
  });
}

export function viewOf(w: World, order) {
  const overdue = isOverdue(w, order);
  const lines = order.lines.map((line) => {
    const parts = recipeOf(line).map(({ sku, quantity: each }) => {
      const part = overdue ? undefined : partFor(order, line, sku);
      return { shortfall: 0, backordered: 0, ...part, each, takes: part ? sortedTakes(w, part) : [] };
    });
    const whole = (field) =>
      Math.min(...parts.map((it) => Math.floor(total(it.takes, (take) => take[field]) / it.each)));
    const any = (field) => Math.max(...parts.map((it) => Math.ceil(it[field] / it.each)));
    const takes = parts.flatMap((it) => it.takes).filter((take) => take.open + take.shipped > 0);
    return {
      sku: line.sku,
      quantity: line.quantity,
      ...(line.requested && { requested: line.requested }),
      released: line.released,
      fulfilled: whole('shipped'),
      returned: whole('returned'),
      shortfall: any('shortfall'),
      backordered: any('backordered'),
      allocations: takes.map(({ shelf, open, shipped, returned }) => ({
        sku: shelf.sku,
        location: shelf.location,
        lot: shelf.lot?.code ?? null,
        expiresOn: shelf.lot?.expiresOn ?? null,
        quantity: open + shipped,
        fulfilled: shipped,
        returned,
      })),
    };
  });
  const { id, reference, version, late } = order;
  const expiresAt = order.expiresAt && new Date(order.expiresAt).toISOString();
  return { id, reference, status: overdue ? 'expired' : order.status, version, late, expiresAt, lines };
}

export function expireIfDue(w: World, order) {
  if (!isOverdue(w, order)) return false;
  for (const part of order.parts) letGo(w, part);
  order.status = 'expired';
  tell(w, 'expired', order, owedLines(order));
  settleAll(w, order.skus);
  return true;
}

function checkReference(w: World, { client, reference }) {
  const isLive = (order) => !['expired', 'released'].includes(order.status);
  const owner =
    reference &&
    w.orders.find((order) => order.client === client && order.reference === reference && isLive(order));
  if (owner && !expireIfDue(w, owner)) refuse('reference_in_use', { reservationId: owner.id });
}

/** A cart keeps what it `had` even where that is now safety stock. */
const offersFor = (w: World, lines, terms, had = {}) =>
  demandOf(lines).map(({ sku, quantity }) => {
    const most = Math.max(available(w, sku, terms), Math.min(had[sku] ?? 0, freeFor(w, sku, terms)));
    return { sku, requested: quantity, available: Math.min(quantity, most) };
  });

const shortagesIn = (w: World, offers, terms) =>
  offers
    .filter((offer) => offer.available + backorderRoom(w, offer.sku) < offer.requested)
    .map((offer) => ({ ...offer, unavailable: unavailable(w, offer.sku, terms) }));

function place(w: World, order, offers) {
  const hasAll = (code) => offers.every((offer) => freeFor(w, offer.sku, order, [code]) >= offer.available);
  const single = routeOf(w, order).find(hasAll);
  const left = Object.fromEntries(offers.map((offer) => [offer.sku, offer.available]));
  for (const line of order.lines.filter((it) => owed(it) > 0)) {
    for (const { sku, quantity } of recipeOf(line)) {
      const kit = line.components ? line.sku : '';
      if (!partFor(order, line, sku))
        order.parts.push({ order, sku, kit, shortfall: 0, backordered: 0, takes: [] });
      const part = partFor(order, line, sku);
      const given = give(w, part, Math.min(quantity * owed(line), left[sku]), single && [single]);
      left[sku] -= given;
      part.backordered += quantity * owed(line) - given;
    }
  }
}

export function reserve(w: World, request) {
  const terms = termsOf(w, request);
  const lines: any[] = cartOf(w, request.lines);
  if (isOverLimit(w, lines)) refuse('quantity_exceeded');
  checkReference(w, request);
  const shortages = shortagesIn(w, offersFor(w, lines, terms), terms);
  if (request.allowPartial) {
    const most = servings(lines, (sku) => available(w, sku, terms) + backorderRoom(w, sku));
    for (const [at, line] of lines.entries()) {
      Object.assign(line, { requested: line.quantity, quantity: Math.min(line.quantity, most[at]) });
    }
  }
  const refused = request.allowPartial ? lines.every((line) => line.quantity === 0) : shortages.length > 0;
  if (refused) refuse('insufficient_stock', { shortages });

  const order = {
    ...terms,
    id: `r${w.orders.length}`,
    age: w.orders.length,
    client: request.client,
    reference: request.reference ?? null,
    status: 'held',
    version: 1,
    late: false,
    createdAt: w.now,
    expiresAt: w.now + (request.ttlSeconds ?? DEFAULT_TTL) * 1000,
    lines,
    skus: skusIn(lines),
    parts: [],
  };
  w.orders.push(order);
  place(w, order, offersFor(w, lines, terms));
  tell(w, 'held', order, owedLines(order));
  for (const { sku } of demandOf(lines)) noteLevel(w, sku);
  return viewOf(w, order);
}

function requireHeld({ status }) {
  if (status !== 'held') refuse(status === 'expired' ? 'reservation_expired' : 'invalid_state');
}

export function change(w: World, order, request) {
  requireHeld(order);
  const lines = cartOf(w, request.lines);
  if (JSON.stringify(addUp(lines)) === JSON.stringify(owedLines(order))) return;
  if (isOverLimit(w, lines)) refuse('quantity_exceeded');
  const had = {};
  for (const part of order.parts) {
    had[part.sku] = (had[part.sku] ?? 0) + inHand(part);
    letGo(w, part);
  }
  const offers = offersFor(w, lines, order, had);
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
  if (order.expiresAt > order.createdAt + 7 * DAY) refuse('invalid_request');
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

export function confirm(w: World, order, { expectedVersion = order.version }) {
  if (order.status === 'released') refuse('invalid_state');
  if (order.refund) refuse('reservation_expired', order.refund);
  if (expectedVersion !== order.version) refuse('stale_version');
  const late = order.status === 'expired';
  if (late) {
    checkReference(w, order);
    const offers = offersFor(w, order.lines, order);
    const shortages = shortagesIn(w, offers, order);
    if (shortages.length > 0) {
      order.refund = { shortages };
      throw new Refused({ refused: 'reservation_expired', shortages }, true);
    }
    place(w, order, offers);
  } else if (order.status !== 'held') return;
  requireNone(w, order, (part) => part.shortfall > 0);
  Object.assign(order, { status: 'confirmed', expiresAt: null, late });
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
    freed = viewOf(w, order).lines.map((line) => ({ sku: line.sku, quantity: owed(line) - line.fulfilled }));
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
