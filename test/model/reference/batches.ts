import { reviewPresaleOf } from './presale.js';
import { settle } from './settling.js';
import { emit, refuse, type World } from './world.js';

const STRICTNESS = ['active', 'quarantined', 'recalled'];
export const stricter = (a, b) => (STRICTNESS.indexOf(a) > STRICTNESS.indexOf(b) ? a : b);

export function batchOf(w: World, sku, code) {
  if (w.items[sku].tracking !== 'serial') refuse('lot_mismatch');
  const find = () => w.batches.find((it) => it.sku === sku && it.code === code);
  if (!find()) w.batches.push({ sku, code, status: 'active' });
  return find();
}

export const statusOf = (w: World, { sku, own, batch }) =>
  stricter(own, w.batches.find((it) => it.sku === sku && it.code === batch)?.status ?? 'active');

export function editBatch(w: World, { sku, batch: code, edit: { status, note }, scope = 'admin' }) {
  if (!w.items[sku]) refuse('not_found');
  const batch = batchOf(w, sku, code);
  if (batch.status === status) return { status };
  if (batch.status === 'recalled' && scope !== 'admin') refuse('forbidden');
  if (batch.status === 'recalled' && !note) refuse('invalid_request');
  batch.status = status;
  emit(w, status === 'active' ? 'batch.changed' : `batch.${status}`, { sku });
  const changed = w.lots.filter((lot) => !lot.merged && lot.status !== statusOf(w, lot));
  for (const lot of changed) lot.status = statusOf(w, lot);
  settle(w, sku);
  for (const lot of changed) reviewPresaleOf(w, lot);
  return { status };
}
