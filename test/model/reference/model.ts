import { amend } from './amending.js';
import { change, confirm, expireEarly, expireIfDue, extend, release, reserve } from './checkout.js';
import { addIncoming, cancel, incomingView, receive, reschedule } from './incoming.js';
import { renameItem, renameLot } from './names.js';
import { cartAvailability, readStock, skuAvailability } from './reading.js';
import { freeOverdue, settle } from './settling.js';
import { fulfill } from './shipping.js';
import { editBatch } from './batches.js';
import { returnGoods, unfulfill } from './taking-back.js';
import { sell } from './till.js';
import { viewOf } from './view.js';
import { adjust, editLot, putItem, putLot, review, transfer } from './warehouse.js';
import { mayName, newWorld, placeOf, refuse, Refused, tally, type World } from './world.js';

const findOrder = (w: World, { id }) => w.orders.find((order) => order.id === id);

const onOrder = (act) => (w: World, step) => {
  const order = findOrder(w, step) ?? refuse('not_found');
  expireIfDue(w, order);
  act(w, order, step);
  return viewOf(w, order);
};

const findIncoming = (w: World, step) => w.incoming.find((it) => it.id === step.incoming);

const onIncoming = (act) => (w: World, step) => {
  const incoming = findIncoming(w, step) ?? refuse('not_found');
  if (![incoming.from, incoming.to].some((code) => code && mayName(w, code))) refuse('forbidden');
  act(w, incoming, step);
  return incomingView(incoming);
};

const ending = (act) => (w: World, step) => Boolean(findOrder(w, step)) && act(w, findOrder(w, step));

const WRITES = {
  reserve,
  change: onOrder(change),
  extend: onOrder(extend),
  confirm: onOrder(confirm),
  release: onOrder(release),
  fulfill: onOrder(fulfill),
  returnGoods: onOrder(returnGoods),
  amend: onOrder(amend),
  unfulfill: onOrder(unfulfill),
  expire: ending(expireIfDue),
  expireEarly: ending(expireEarly),
  sell,
  addIncoming,
  reschedule: onIncoming(reschedule),
  receive: onIncoming(receive),
  cancel: onIncoming(cancel),
  renameItem,
  renameLot,
  adjust,
  transfer,
  editLot,
  putLot,
  editBatch,
  putItem,
  review,
};
const READS = { cartAvailability, skuAvailability, readStock };

/** Time takes effect on an item when a step names it, whether or not the step is then refused. */
function catchUp(w: World, step) {
  if (step.do.startsWith('expire')) return;
  const named = [
    step,
    ...(step.edit?.components ?? []),
    ...(step.id && !['change', 'amend'].includes(step.do) ? [] : (step.lines ?? [])),
    ...(step.do === 'renameItem' ? [{ sku: step.to }] : []),
  ];
  const skus = named.flatMap(({ sku }) => [sku, ...(w.items[sku]?.components ?? []).map((it) => it.sku)]);
  const due = findIncoming(w, step)?.lines.map((line) => line.sku) ?? [];
  for (const sku of new Set([...skus, ...due, ...(findOrder(w, step)?.skus ?? [])])) {
    if (!w.items[sku]) continue;
    freeOverdue(w, sku);
    settle(w, sku);
  }
}

/** What the service should answer, announce and store. */
export class Model {
  world: World;

  constructor(now: number) {
    this.world = newWorld(now);
  }

  run(step) {
    const isRead = step.do in READS;
    const w = isRead ? structuredClone(this.world) : this.world;
    catchUp(w, step);
    const before = isRead ? this.world : structuredClone(w);
    w.sender = { client: step.by, scope: step.scope, trespassed: false };
    try {
      const answer = structuredClone((READS[step.do] ?? WRITES[step.do])(w, step));
      return w.sender.trespassed ? refuse('forbidden') : answer;
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      if (!error.kept) this.world = before;
      return error.answer;
    }
  }

  takeEvents() {
    return this.world.events.splice(0);
  }

  reservations() {
    return this.world.orders.map((order) => viewOf(this.world, order));
  }

  incoming() {
    return this.world.incoming.map(incomingView);
  }

  /** Every item and lot, the empty ones too, so that a refused command cannot leave one behind. */
  stored() {
    const w = this.world;
    const balances = Object.keys(w.items)
      .flatMap((sku) => tally(w, sku))
      .filter((row) => row.shelf.onHand > 0);
    return [
      ...Object.keys(w.items),
      ...w.lots
        .filter((lot) => !lot.merged)
        .map((lot) => [lot.sku, lot.code, lot.status, lot.expiresOn].join()),
      ...balances.map(({ shelf, held, committed }) =>
        [...Object.values(placeOf(shelf)), shelf.onHand, held, committed].join(),
      ),
    ].sort();
  }
}
