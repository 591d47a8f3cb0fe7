import { batchOf, statusOf } from './batches.js';
import { unitsDue } from './due.js';
import { reviewPresaleOf } from './presale.js';
import { noteExpiry, rehouse, settle, settleAll } from './settling.js';
import { refuseShortAt } from './supply.js';
import {
  addUp,
  byShelf,
  carry,
  correct,
  emit,
  faultOf,
  findLot,
  freeOn,
  isTracked,
  itemOf,
  locationOf,
  lotNamed,
  mayUse,
  partsOf,
  placeOf,
  refuse,
  Refused,
  requireRoom,
  shelfAt,
  shelvesOf,
  takeOf,
  tally,
  toShip,
  total,
  type World,
} from './world.js';

export function requireStocked(w: World, sku) {
  if (itemOf(w, sku).components) refuse('invalid_state');
}

export function requireUsable(code) {
  if (code === '.' || code === '..') refuse('lot_mismatch');
}

export function addLot(w: World, sku, code, expiresOn) {
  requireUsable(code);
  w.lots.push({
    sku,
    code,
    expiresOn,
    status: 'active',
    own: 'active',
    note: null,
    notice: null,
    receipt: w.lots.length,
  });
}

/** People and spreadsheets overlook letter case, leading zeros and what cannot be seen. */
const asRead = (code: string) => code.toUpperCase().replaceAll('\u200b', '').replace(/^0+/, '');

export function lotReceived(w: World, { sku, lot: code, batch, expiresOn, delta }) {
  if (!isTracked(w, sku) && expiresOn) refuse('lot_mismatch');
  if (isTracked(w, sku) && code && !(delta < 0) && !findLot(w, sku, code)) {
    const meant = w.lots.find((lot) => lot.sku === sku && asRead(lot.code) === asRead(code));
    if (meant) refuse('lot_mismatch', { knownLot: meant.code });
    if (expiresOn === undefined) refuse('lot_required');
    addLot(w, sku, code, expiresOn);
  }
  const lot = lotNamed(w, sku, code);
  if (lot && expiresOn !== undefined && expiresOn !== lot.expiresOn) refuse('lot_mismatch');
  joinBatch(w, sku, lot, batch);
  return lot;
}

export function joinBatch(w: World, sku, lot, batch) {
  if (!batch || lot?.batch === batch) return;
  batchOf(w, sku, batch);
  if (lot.batch) refuse('lot_mismatch');
  lot.batch = batch;
  if (lotView(w, lot).onHand > 0) editLot(w, { sku, lot: lot.code, edit: {} });
  else lot.status = statusOf(w, lot);
}

function adjustLine(w: World, line) {
  const { sku, location = 'main', setTo, asOf, expected = null } = line;
  requireStocked(w, sku);
  locationOf(w, location);
  const shelf = shelfAt(w, sku, location, lotReceived(w, line));
  const before = shelf.onHand;
  if (setTo === undefined) {
    if (before + line.delta < 0) {
      // A write-off may take what is set aside, so nothing is in its way.
      refuseShortAt(w, [shelf], { ...placeOf(shelf), requested: -line.delta, available: before }, []);
    }
    carry(w, shelf, line.delta);
  } else {
    if (asOf > w.now) refuse('invalid_request');
    if (asOf < shelf.countedAt) return { ...placeOf(shelf), delta: 0, onHand: before, skipped: true };
    const onHand = setTo + total(shelf.moves, (move) => (move.at > asOf ? move.delta : 0));
    if (onHand < 0 || (expected ?? before) !== before) refuse('stale_count');
    requireRoom(w, shelf, onHand - before);
    correct(w, shelf, onHand - before);
    shelf.countedAt = asOf ?? w.now;
  }
  return { ...placeOf(shelf), delta: shelf.onHand - before, onHand: shelf.onHand };
}

function wouldPass(w: World, line) {
  try {
    return Boolean(adjustLine(structuredClone(w), line));
  } catch (error) {
    if (error instanceof Refused) return false;
    throw error;
  }
}

/** With `skipRefused` it goes on without the lines that it refuses, as an import does. */
export function adjust(w: World, request) {
  const lines = request.lines.flatMap((line) =>
    request.skipRefused && !wouldPass(w, line) ? [] : adjustLine(w, line),
  );
  const changed = lines.filter((line) => line.delta !== 0);
  if (changed.length > 0) emit(w, 'stock.adjusted', { lines: changed });
  for (const { sku, location, lot, skipped } of lines) {
    if (lot && !skipped) noteExpiry(w, shelfAt(w, sku, location, findLot(w, sku, lot)));
  }
  settleAll(
    w,
    lines.map((line) => line.sku),
  );
  return { lines };
}

export function transfer(w: World, { from, to, lines, moveOrders }) {
  if (locationOf(w, from) === locationOf(w, to)) refuse('invalid_request');
  moveStock(
    w,
    lines.map((line) => ({ ...line, from, to })),
    moveOrders,
  );
  return { from, to };
}

export function moveStock(w: World, moves, moveOrders = false) {
  const changes = [];
  for (const { sku, lot: code, quantity, from, to } of moves) {
    requireStocked(w, sku);
    const lot = lotNamed(w, sku, code);
    const [source, target] = [shelfAt(w, sku, from, lot), shelfAt(w, sku, to, lot)];
    const available = moveOrders ? source.onHand : freeOn(w, source);
    if (available < quantity)
      refuseShortAt(
        w,
        [source],
        { ...placeOf(source), requested: quantity, available },
        moveOrders ? [] : undefined,
      );
    for (const [shelf, delta] of [
      [source, -quantity],
      [target, quantity],
    ]) {
      carry(w, shelf, delta);
      changes.push({ ...placeOf(shelf), delta, onHand: shelf.onHand });
    }
    rehouse(w, source, (part, units) => {
      if (faultOf(w, target, 0) || !mayUse(w, part.order, to)) return 0;
      takeOf(part, target).open += units;
      return units;
    });
    noteExpiry(w, target);
  }
  emit(w, 'stock.adjusted', { lines: changes });
  settleAll(
    w,
    moves.map((move) => move.sku),
  );
}

function noteLot(w: World, lot) {
  for (const shelf of w.shelves.filter((it) => it.lot === lot).sort(byShelf(w))) noteExpiry(w, shelf);
}

export function editLot(w: World, { sku, lot: code, edit, scope = 'admin' }) {
  const lot = findLot(w, sku, code) ?? refuse('not_found');
  const { status, own, expiresOn, note } = lot;
  if (own === 'recalled' && (edit.status ?? own) !== own) {
    if (scope !== 'admin') refuse('forbidden');
    if (!edit.note) refuse('invalid_request');
  }
  Object.assign(lot, edit, { note: edit.note || note, own: edit.status ?? own });
  lot.status = statusOf(w, lot);
  if (lot.expiresOn !== expiresOn) lot.notice = null;
  if (lot.status !== status || lot.expiresOn !== expiresOn) {
    const withdrawn = lot.status !== status && lot.status !== 'active';
    emit(w, withdrawn ? `lot.${lot.status}` : 'lot.changed', { sku, lot: code });
    noteLot(w, lot);
    settle(w, sku);
    reviewPresaleOf(w, lot);
  }
  return lotView(w, lot);
}

export function lotView(w: World, lot) {
  const rows = tally(w, lot.sku).filter((row) => row.shelf.lot === lot);
  return {
    lot: lot.code,
    status: lot.status,
    note: lot.note,
    expiresOn: lot.expiresOn,
    onHand: total(rows, (row) => row.shelf.onHand),
    held: total(rows, (row) => row.held),
    committed: total(rows, (row) => row.committed),
  };
}

export function putLot(w: World, step) {
  const { sku, lot: code, edit } = step;
  if (!w.items[sku]) refuse('not_found');
  if (!isTracked(w, sku)) refuse('lot_mismatch');
  if (!findLot(w, sku, code)) addLot(w, sku, code, edit.expiresOn);
  if (findLot(w, sku, code).expiresOn !== edit.expiresOn) refuse('lot_mismatch');
  return editLot(w, step);
}

export function review(w: World, { lines }) {
  for (const { sku, lot } of lines) if (lot) noteLot(w, findLot(w, sku, lot));
  return [];
}

const NEW_ITEM = {
  tracking: 'none',
  minShelfLifeDays: 0,
  safetyStock: 0,
  lowStockThreshold: null,
  backorderLimit: 0,
  maxPerReservation: null,
  components: null,
  status: 'active',
  maxPerCustomer: null,
};

export const settingsOf = ({ level: _level, ...settings }: any) => settings;

export function putItem(w: World, { sku, edit }) {
  const before = w.items[sku] ?? NEW_ITEM;
  const item = (w.items[sku] = { ...before, ...edit });
  if (edit.components) item.components = edit.components.length > 0 ? addUp(edit.components) : null;
  const inUse =
    shelvesOf(w, sku).some((shelf) => shelf.onHand > 0) ||
    partsOf(w, sku).some(toShip) ||
    unitsDue(w, sku).length > 0;
  if (inUse && (item.tracking !== before.tracking || item.components)) refuse('invalid_state');
  if (item.components) {
    const { tracking, minShelfLifeDays, safetyStock, backorderLimit, lowStockThreshold } = item;
    if (tracking !== 'none' || minShelfLifeDays || safetyStock || backorderLimit || lowStockThreshold) {
      refuse('invalid_request');
    }
    for (const part of item.components) if (itemOf(w, part.sku).components) refuse('invalid_request');
    const isPart = Object.values(w.items).some((kit) => kit.components?.some((part) => part.sku === sku));
    if (isPart) refuse('invalid_request');
  }
  settle(w, sku);
  if (before !== NEW_ITEM && JSON.stringify(settingsOf(before)) !== JSON.stringify(settingsOf(item)))
    emit(w, 'item.changed', { sku });
  return settingsOf(item);
}
