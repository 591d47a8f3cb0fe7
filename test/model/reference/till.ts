import { cartOf, partOf, recipeOf } from './cart.js';
import { newOrder } from './checkout.js';
import { noteSold } from './incoming.js';
import { settleAll } from './settling.js';
import { parcelsOf } from './shipping.js';
import { viewOf } from './view.js';
import { addLot, editLot } from './warehouse.js';
import {
  ANY,
  carry,
  correct,
  DAY,
  daysLeft,
  emit,
  findLot,
  isTracked,
  locationOf,
  lotNamed,
  placeOf,
  refuse,
  shelfAt,
  takeOf,
  tell,
  TRANSIT,
  type World,
} from './world.js';

function lotSold(w: World, { sku, lot: code, expiresOn = null }) {
  if (isTracked(w, sku) && code && !findLot(w, sku, code)) {
    addLot(w, sku, code, expiresOn);
    editLot(w, {
      sku,
      lot: code,
      edit: { status: 'quarantined', note: 'Sold at a till before any of it was received.' },
    });
  }
  return lotNamed(w, sku, code);
}

/** A shop that takes no orders may still sell over the counter. */
function wasUnfit(w: World, shelf, at) {
  const days = daysLeft(w, shelf) + Math.floor((w.now - at) / DAY);
  return (
    shelf.lot.status !== 'active' ||
    shelf.location === 'quarantine' ||
    days < w.items[shelf.sku].minShelfLifeDays
  );
}

export function sell(w: World, request) {
  locationOf(w, request.location);
  const lines = cartOf(w, request.lines);
  if (request.occurredAt > w.now + 30_000) refuse('invalid_request');
  const at = Math.min(request.occurredAt ?? w.now, w.now);
  const order = newOrder(w, request, lines, {
    ...ANY,
    client: w.sender.client,
    status: 'fulfilled',
    sale: true,
    boughtAt: at,
  });
  for (const line of lines) for (const { sku } of recipeOf(line)) partOf(order, line, sku);

  const [sold, corrections] = [new Map(), new Map()];
  for (const parcel of parcelsOf(w, order, request.lines)) {
    const { sku, quantity } = parcel;
    const lot = lotSold(w, parcel);
    const isSerial = w.items[sku].tracking === 'serial';
    if (isSerial && (quantity > 1 || sold.keys().some((it) => it.lot === lot))) refuse('quantity_exceeded');
    const booked = isSerial && w.shelves.find((it) => it.lot === lot && it.onHand > 0);
    const shelf = booked || shelfAt(w, sku, request.location, lot);

    const isCounted = request.occurredAt !== undefined && shelf.countedAt >= at;
    const delta = isCounted ? quantity : quantity - shelf.onHand;
    if (delta > 0) {
      correct(w, shelf, delta, true);
      corrections.getOrInsert(isCounted, []).push({ ...placeOf(shelf), delta, onHand: shelf.onHand });
    }
    carry(w, shelf, -quantity, true, at);
    takeOf(parcel.parts[0], shelf).shipped += quantity;
    if (shelf.location === TRANSIT) noteSold(w, lot);
    sold.set(shelf, (sold.get(shelf) ?? 0) + quantity);
  }
  for (const lines of corrections.values()) emit(w, 'stock.adjusted', { lines });
  tell(
    w,
    'fulfilled',
    order,
    [...sold].map(([shelf, quantity]) => ({ ...placeOf(shelf), quantity })),
  );
  for (const shelf of sold.keys())
    if (shelf.lot && wasUnfit(w, shelf, at)) emit(w, 'lot.sold_unsellable', placeOf(shelf));
  settleAll(w, order.skus);
  return viewOf(w, order);
}
