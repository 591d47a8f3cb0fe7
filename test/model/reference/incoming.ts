import { stillDue } from './due.js';
import { reviewPresale } from './presale.js';
import { adjust, lotReceived, moveStock, requireStocked, requireUsable } from './warehouse.js';
import {
  carry,
  emit,
  faultOf,
  findLot,
  isTracked,
  locationOf,
  lotNamed,
  placeOf,
  refuse,
  shelfAt,
  total,
  TRANSIT,
  type World,
} from './world.js';

export const incomingView = ({ lines, ...incoming }) => ({
  ...incoming,
  lines: lines.map(({ lot, ...line }) => ({ ...line, ...(lot && { lot }) })),
});

const announce = (w: World, what, { id, status }, lines) =>
  emit(w, `incoming.${what}`, { id, status, lines: structuredClone(lines) });

export function addIncoming(w: World, { to = 'main', from = null, expectedOn, presell = false, ...request }) {
  if (locationOf(w, to) === (from && locationOf(w, from))) refuse('invalid_request');
  const lines = [...Map.groupBy<string, any>(request.lines, (it) => `${it.sku} ${it.lot}`).values()].map(
    (same) => {
      const [{ sku, lot = null }, quantity] = [same[0], total(same, (it) => it.quantity)];
      requireStocked(w, sku);
      if (lot && !isTracked(w, sku)) refuse('lot_mismatch');
      if (lot && quantity > 1 && w.items[sku].tracking === 'serial') refuse('quantity_exceeded');
      requireUsable(lot);
      return { sku, lot, quantity, received: 0 };
    },
  );
  const incoming = {
    id: `i${w.incoming.length}`,
    status: 'open',
    from,
    to,
    expectedOn,
    presell,
    lost: false,
    lines,
  };
  w.incoming.push(incoming);
  announce(w, 'created', incoming, lines);
  if (from)
    moveStock(
      w,
      lines.map((line) => ({ ...line, from, to: TRANSIT })),
    );
  return incomingView(incoming);
}

function requireOpen({ status }) {
  if (status !== 'open') refuse('invalid_state');
}

function reviewEach(w: World, { presell }, lines) {
  if (presell) for (const sku of new Set(lines.map((line) => line.sku))) reviewPresale(w, sku);
}

export function reschedule(w: World, incoming, { expectedOn }) {
  requireOpen(incoming);
  if (expectedOn === incoming.expectedOn) return;
  incoming.expectedOn = expectedOn;
  announce(w, 'changed', incoming, stillDue(incoming));
  reviewEach(
    w,
    incoming,
    stillDue(incoming).filter((line) => line.lot),
  );
}

export function cancel(w: World, incoming, request) {
  const [{ from }, due] = [incoming, stillDue(incoming)];
  const lost = Boolean(from && request.lost);
  if (incoming.status === 'cancelled' && lost === incoming.lost) return;
  requireOpen(incoming);
  Object.assign(incoming, { status: 'cancelled', lost });
  announce(w, 'cancelled', incoming, due);
  if (lost) {
    const lines = due.map(({ sku, lot, quantity }) => {
      const shelf = shelfAt(w, sku, TRANSIT, lotNamed(w, sku, lot));
      carry(w, shelf, -quantity);
      return { ...placeOf(shelf), delta: -quantity, onHand: shelf.onHand };
    });
    emit(w, 'stock.adjusted', { lines });
  } else if (from)
    moveStock(
      w,
      due.map((line) => ({ ...line, from: TRANSIT, to: from })),
    );
  reviewEach(w, incoming, due);
}

/** Returns the units for which the lines had no room. */
function countAgainst(lines, units) {
  for (const line of lines) {
    const quantity = Math.max(0, Math.min(units, line.quantity - line.received));
    line.received += quantity;
    units -= quantity;
  }
  return units;
}

/** Units count against their own lot. A supplier's other units count against lines with no lot, then any. */
function tickOff(w: World, incoming, receipt) {
  const ofItem = ({ sku }) => incoming.lines.filter((line) => line.sku === sku);
  const ofLot = (it) => ofItem(it).filter((line) => line.lot === (it.lot ?? null));
  const others = receipt.map((it) => countAgainst(ofLot(it), it.delta));
  for (const [at, it] of receipt.entries()) {
    if (others[at] === 0) continue;
    requireStocked(w, it.sku);
    if (incoming.from || ofItem(it).length === 0) refuse('quantity_exceeded');
    const extra = countAgainst([...ofLot({ sku: it.sku }), ...ofItem(it)], others[at]);
    (ofLot(it)[0] ?? ofItem(it)[0]).received += extra;
  }
}

function noteReceipt(w: World, incoming, lines) {
  if (stillDue(incoming).length === 0) incoming.status = 'received';
  announce(w, 'received', incoming, lines);
}

export function receive(w: World, incoming, request) {
  requireOpen(incoming);
  locationOf(w, incoming.to);
  const given =
    request.lines ?? stillDue(incoming).map(({ quantity, ...line }) => ({ ...line, delta: quantity }));
  const lines = given.map((line) => ({ location: incoming.to, ...line }));
  for (const line of incoming.from ? lines : []) {
    requireStocked(w, line.sku);
    locationOf(w, line.location);
    lotNamed(w, line.sku, line.lot);
    lotReceived(w, line);
  }
  tickOff(w, incoming, lines);
  if (incoming.from)
    moveStock(
      w,
      lines.map((it) => ({ ...it, quantity: it.delta, from: TRANSIT, to: it.location })),
    );
  else adjust(w, { lines });
  noteReceipt(
    w,
    incoming,
    lines.map(({ sku, lot, delta }) => ({ sku, lot, quantity: delta })),
  );

  const isComplete = ({ sku }) => !stillDue(incoming).some((line) => line.sku === sku);
  const isLost = ({ sku, lot, location }) =>
    location !== incoming.to ||
    faultOf(w, { location, lot: findLot(w, sku, lot) }, w.items[sku].minShelfLifeDays);
  reviewEach(
    w,
    incoming,
    lines.filter((line) => isComplete(line) || isLost(line)),
  );
}

/** A serial number has been sold while it was booked in transit. */
export function noteSold(w: World, { sku, code: lot }) {
  const isIts = (line) => line.sku === sku && line.lot === lot;
  const transfer = w.incoming.find((it) => it.from && stillDue(it).some(isIts));
  countAgainst(transfer.lines.filter(isIts), 1);
  noteReceipt(w, transfer, [{ sku, lot, quantity: 1 }]);
}
