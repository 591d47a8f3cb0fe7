import { change, confirm, expireIfDue, extend, release, reserve, viewOf } from './checkout.js';
import { cartAvailability, readStock, skuAvailability } from './reading.js';
import { freeOverdue, settle } from './settling.js';
import { fulfill, returnGoods } from './shipping.js';
import { adjust, editLot, putItem, putLot, review, transfer } from './warehouse.js';
import { newWorld, placeOf, refuse, Refused, tally, type World } from './world.js';

const findOrder = (w: World, { id }) => w.orders.find((order) => order.id === id);

const onOrder = (act) => (w: World, step) => {
  const order = findOrder(w, step) ?? refuse('not_found');
  expireIfDue(w, order);
  act(w, order, step);
  return viewOf(w, order);
};

const WRITES = {
  reserve,
  change: onOrder(change),
  extend: onOrder(extend),
  confirm: onOrder(confirm),
  release: onOrder(release),
  fulfill: onOrder(fulfill),
  returnGoods: onOrder(returnGoods),
  expire: (w: World, step) => Boolean(findOrder(w, step)) && expireIfDue(w, findOrder(w, step)),
  adjust,
  transfer,
  editLot,
  putLot,
  putItem,
  review,
};
const READS = { cartAvailability, skuAvailability, readStock };

/** Time takes effect on an item when a step names it, whether or not the step is then refused. */
function catchUp(w: World, step) {
  if (step.do === 'expire') return;
  const named = [
    step,
    ...(step.edit?.components ?? []),
    ...(step.id && step.do !== 'change' ? [] : (step.lines ?? [])),
  ];
  const skus = named.flatMap(({ sku }) => [sku, ...(w.items[sku]?.components ?? []).map((it) => it.sku)]);
  for (const sku of new Set([...skus, ...(findOrder(w, step)?.skus ?? [])])) {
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
    try {
      return structuredClone((READS[step.do] ?? WRITES[step.do])(w, step));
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

  /** Every item and lot, the empty ones too, so that a refused command cannot leave one behind. */
  stored() {
    const w = this.world;
    const balances = Object.keys(w.items)
      .flatMap((sku) => tally(w, sku))
      .filter((row) => row.shelf.onHand > 0);
    return [
      ...Object.keys(w.items),
      ...w.lots.map((lot) => [lot.sku, lot.code, lot.status, lot.expiresOn].join()),
      ...balances.map(({ shelf, held, committed }) =>
        [...Object.values(placeOf(shelf)), shelf.onHand, held, committed].join(),
      ),
    ].sort();
  }
}
