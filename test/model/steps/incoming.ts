import { stillDue, unitsDue } from '../reference/due.js';
import { available } from '../reference/supply.js';
import { ANY, findLot, isTracked, type World } from '../reference/world.js';
import { dateIn } from '../script.js';
import { anyLot, anyPlace, anySku, buyer, Dice, newLot, PLACES, type Steps, STOCKED, terms } from './dice.js';
import { receipt } from './stock.js';

const anyDay = (d: Dice, w: World) => dateIn(d.of([-1, 0, 1, 2, 4, 20]), w.now);
const plan = (d: Dice, w: World) => ({
  do: 'addIncoming',
  to: anyPlace(d),
  expectedOn: anyDay(d, w),
  presell: d.chance(75),
});

function delivery(d: Dice, w: World) {
  const line = () => {
    const sku = d.chance(95) ? d.sku(STOCKED) : anySku(d);
    const lot = d.chance(30) && (d.chance(80) ? anyLot(d, w, sku) : newLot(d));
    return { sku, quantity: lot && d.chance(40) ? 1 : d.int(1, 9), ...(lot && { lot }) };
  };
  return { ...plan(d, w), lines: d.some(3, line) };
}

function shipment(d: Dice, w: World) {
  const from = d.of(PLACES);
  const line = () => {
    const there = w.shelves.filter((it) => it.location === from && it.onHand > 0);
    const { sku, lot, onHand } = d.of(there) ?? { sku: anySku(d), onHand: 1 };
    return { sku, lot: lot?.code, quantity: d.int(1, onHand) };
  };
  return { ...plan(d, w), from, lines: d.some(d.of([1, 2, 3]), line) };
}

const onIncoming = (name, make) => (d: Dice, w: World, known) => {
  const incoming = d.of(known.incoming.filter((it) => it.status === 'open' || d.chance(10)));
  if (incoming) return { do: name, incoming: incoming.id, ...make(d, w, incoming) };
  return d.chance(10) ? { do: 'cancel', incoming: 'unknown' } : delivery(d, w);
};

function arrival(d: Dice, w: World, incoming) {
  const line = () => {
    const { sku, lot, quantity } = d.of(stillDue(incoming)) ?? d.of(incoming.lines);
    const { location, ...goods } = receipt(d, w, d.chance(95) ? sku : undefined);
    const isAsPlanned = d.chance(90) && (incoming.from || !isTracked(w, sku) || findLot(w, sku, lot));
    const asPlanned = { sku, lot, delta: d.of([quantity, d.int(1, quantity + 1)]) };
    return { ...(isAsPlanned ? asPlanned : goods), ...d.maybe(12, { location }) };
  };
  return d.maybe(70, { lines: d.some(2, line) });
}

export const INCOMING_STEPS: Steps = {
  expect: [4, delivery],
  send: [4, shipment],
  arrive: [6, onIncoming('receive', arrival)],
  reschedule: [2, onIncoming('reschedule', (d, w) => ({ expectedOn: anyDay(d, w) }))],
  cancel: [3, onIncoming('cancel', (d) => d.maybe(35, { lost: true }))],
  presell: [
    5,
    (d, w) => {
      const { sku, location } = d.of(Object.keys(w.items).flatMap((it) => unitsDue(w, it))) ?? {};
      if (!sku) return delivery(d, w);
      const lines = [{ sku, quantity: available(w, sku, ANY) + d.int(1, 3) }];
      const where = d.maybe(35, { locations: [location, anyPlace(d)] });
      return {
        do: 'reserve',
        lines,
        ...terms(d),
        ...where,
        ...buyer(d),
        paid: d.chance(40),
        ttlSeconds: 86_400,
      };
    },
  ],
};
