import { stricter } from './batches.js';
import { reviewPresaleOf } from './presale.js';
import { rehouse, settle } from './settling.js';
import { addLot, editLot, joinBatch, lotView, requireUsable, settingsOf } from './warehouse.js';
import { carry, emit, findLot, refuse, shelfAt, takeOf, type World } from './world.js';

export function renameItem(w: World, { sku, to }) {
  if (!w.items[sku]) refuse('not_found');
  if (w.items[to]) refuse('invalid_state');
  w.items[to] = w.items[sku];
  delete w.items[sku];
  const lines = w.orders.flatMap((order) => order.lines);
  const recipes = [...Object.values(w.items), ...lines].flatMap((it) => it.components ?? []);
  const parts = w.orders.flatMap((order) => order.parts);
  for (const it of [
    ...w.lots,
    ...w.batches,
    ...w.shelves,
    ...lines,
    ...recipes,
    ...parts,
    ...w.incoming.flatMap((it) => it.lines),
  ])
    for (const field of ['sku', 'kit']) if (it[field] === sku) it[field] = to;
  for (const order of w.orders) order.skus = order.skus.map((it) => (it === sku ? to : it));
  emit(w, 'item.changed', { sku: to });
  return { sku: to, ...settingsOf(w.items[to]) };
}

function mergeInto(w: World, lot, target) {
  const { sku } = lot;
  for (const from of w.shelves.filter((it) => it.lot === lot && it.onHand > 0)) {
    const into = shelfAt(w, sku, from.location, target);
    carry(w, into, from.onHand);
    carry(w, from, -from.onHand);
    rehouse(w, from, (part, units) => {
      takeOf(part, into).open += units;
      return units;
    });
  }
  lot.merged = true;
}

export function renameLot(w: World, { sku, lot: code, to, merge }) {
  const lot = findLot(w, sku, code) ?? refuse('not_found');
  const { status, own, note, expiresOn } = lot;
  const target = findLot(w, sku, to);
  requireUsable(to);
  if (target) {
    const areTwo =
      w.items[sku].tracking === 'serial' && [lot, target].every((it) => lotView(w, it).onHand > 0);
    if (target === lot || !merge || areTwo || target.expiresOn !== expiresOn) refuse('lot_mismatch');
    joinBatch(w, sku, target, lot.batch);
    mergeInto(w, lot, target);
  }
  for (const it of w.lots) if (it.sku === sku && it.code === code) it.code = to;
  for (const line of w.incoming.flatMap((it) => it.lines))
    if (line.sku === sku && line.lot === code) line.lot = to;
  if (target && stricter(own, target.own) !== target.own)
    editLot(w, { sku, lot: to, edit: { status: own, note } });
  settle(w, sku);
  reviewPresaleOf(w, target ?? lot);
  if (status !== 'active') {
    addLot(w, sku, code, expiresOn);
    Object.assign(w.lots.at(-1), { status, own: status, note });
  }
  emit(w, 'lot.changed', { sku, lot: to });
  return lotView(w, target ?? lot);
}
