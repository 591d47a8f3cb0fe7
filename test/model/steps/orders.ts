import { owed, recipeOf } from '../reference/cart.js';
import { lacking } from '../reference/due.js';
import {
  DAY,
  inHand,
  isOverdue,
  isPaid,
  isTracked,
  partsOf,
  toShip,
  TRANSIT,
  type World,
} from '../reference/world.js';
import {
  anyClient,
  anyDate,
  anyLot,
  anyPlace,
  anySku,
  buyer,
  cart,
  Dice,
  newLot,
  sender,
  type Steps,
  terms,
} from './dice.js';

const hasShipped = (order) =>
  order.parts.some((part) => part.takes.some((take) => take.shipped > take.returned));

/** A step on one of `orders`, mostly one that `suits` it. Where none does, `instead` brings one nearer. */
const onOrder = (name, suits, make, instead?) => (d: Dice, w: World, known) => {
  const { orders } = known;
  const order = d.of(d.chance(85) ? orders.filter((it) => suits(it, w)) : orders);
  if (order) return { do: name, id: order.id, ...make(d, w, order) };
  return d.chance(5) ? { do: 'confirm', id: 'unknown' } : ORDER_STEPS[instead ?? 'reserve'][1](d, w, known);
};
export const isHeld = (order, w) => order.status === 'held' && !isOverdue(w, order);
const hasLapsed = (order, w) => order.status === 'expired' || isOverdue(w, order);

function picked(d: Dice, w: World, order) {
  const allocated = order.parts.flatMap((part) =>
    part.takes
      .filter((take) => take.open > 0)
      .map(({ shelf, open }) => ({ sku: part.sku, lot: shelf.lot?.code, quantity: open })),
  );
  if (allocated.length > 0 && d.chance(30)) return allocated;
  return d.some(2, () => {
    const { sku, kit, ...part } = d.of(order.parts.filter(toShip)) ?? d.of(order.parts);
    const own = d.of(part.takes.filter((take) => take.open > 0))?.shelf.lot?.code;
    return {
      sku: kit && d.chance(40) ? kit : sku,
      quantity: d.chance(60) ? 1 : d.int(1, inHand(part) + 1),
      lot: d.chance(40) ? own : anyLot(d, w, sku),
      ...d.maybe(30, { location: anyPlace(d) }),
    };
  });
}

function sentBack(d: Dice, _w: World, order) {
  const shipped = order.parts.flatMap((part) =>
    part.takes.filter((it) => it.shipped).map((it) => ({ ...part, ...it })),
  );
  return d.some(2, () => {
    const { sku, kit, shelf, shipped: units = 1 } = d.of(shipped) ?? d.of(order.parts);
    return {
      sku: kit && d.chance(25) ? kit : sku,
      quantity: d.int(1, units),
      ...d.maybe(75, { lot: shelf?.lot?.code }),
    };
  });
}

const version = (d: Dice) => d.maybe(5, { expectedVersion: d.int(1, 2) });

const givenUp = (d: Dice, _w: World, order) =>
  d.maybe(70, {
    ...version(d),
    lines: d.some(2, () => ({
      sku: d.chance(92) ? d.of(order.lines).sku : anySku(d),
      quantity: d.of([1, 1, 2]),
    })),
  });

function amendment(d: Dice, _w: World, order) {
  const kept = order.lines.map((line) => ({
    sku: line.sku,
    quantity: owed(line) + d.of([0, 0, 1, 2, -1, -9]),
  }));
  const lines = [...kept, ...(d.chance(30) ? cart(d) : [])].filter((line) => line.quantity > 0);
  return {
    ...d.maybe(75, { lines }),
    ...d.maybe(30, { locations: d.chance(20) ? null : d.some(2, () => anyPlace(d)) }),
    ...d.maybe(15, { allowShort: true }),
    ...d.maybe(10, { overrideLimits: true }),
    ...version(d),
  };
}

/** The picker has taken what is set aside for some other order. */
function anothersUnits(d: Dice, w: World, order) {
  const line = () => {
    const part = d.of(order.parts.filter(toShip)) ?? d.of(order.parts);
    const takes = partsOf(w, part.sku).flatMap((it) => (it.order === order ? [] : it.takes));
    const { shelf } = d.of(takes.filter((take) => take.open > 0)) ?? {};
    const where = shelf?.lot && d.chance(60) ? {} : { location: shelf?.location };
    return {
      sku: part.sku,
      quantity: d.int(1, Math.max(1, Math.min(toShip(part), shelf?.onHand ?? 1))),
      lot: shelf?.lot?.code,
      ...where,
    };
  };
  return { lines: d.some(d.of([1, 1, 2]), line) };
}

function sale(d: Dice, w: World) {
  const line = () => {
    const sku = anySku(d);
    const tracked = recipeOf({ sku, ...w.items[sku] }).find((it) => w.items[it.sku] && isTracked(w, it.sku));
    const travelling = d.of(
      w.shelves.filter((it) => it.location === TRANSIT && it.onHand > 0 && it.sku === sku),
    );
    const lot = d.chance(85) ? (travelling?.lot?.code ?? anyLot(d, w, tracked?.sku)) : newLot(d);
    return {
      sku,
      quantity: d.of([1, 1, 1, 1, 2, 6]),
      ...d.maybe(tracked ? 95 : 3, { lot }),
      ...d.maybe(30, { expiresOn: anyDate(d, w) }),
    };
  };
  const earlier = d.of([0, 1, 60_000, 3_600_000, DAY, 3 * DAY, -1000, -60_000]);
  return {
    do: 'sell',
    location: anyPlace(d),
    lines: d.some(d.of([1, 2, 3]), line),
    ...buyer(d),
    ...d.maybe(40, { occurredAt: w.now - earlier }),
  };
}

export const ORDER_STEPS: Steps = {
  reserve: [
    18,
    (d) => ({
      do: 'reserve',
      lines: cart(d),
      ...terms(d),
      ...d.maybe(30, { reference: d.of(['a', 'b']), ...sender(d) }),
      ...d.maybe(20, sender(d)),
      ...d.maybe(8, { client: d.chance(90) ? anyClient(d) : 'stranger' }),
      ...buyer(d),
      ...d.maybe(20, { allowPartial: true }),
      ...d.maybe(25, { paid: d.chance(97), ...d.maybe(35, { allowShort: true }) }),
      ...d.maybe(5, { overrideLimits: true }),
      ...d.maybe(75, { ttlSeconds: d.of([60, 3600, 2 * 86_400, 6 * 86_400]) }),
    }),
  ],
  change: [
    5,
    onOrder('change', isHeld, (d, _w, order) => ({
      lines: d.chance(50)
        ? cart(d)
        : order.lines.map(({ sku, quantity }) => ({ sku, quantity: d.int(1, quantity + 1) })),
    })),
  ],
  extend: [2, onOrder('extend', isHeld, (d) => ({ ttlSeconds: d.of([1, 600, 86_400, 7 * 86_400]) }))],
  confirm: [9, onOrder('confirm', isHeld, (d) => d.maybe(15, { expectedVersion: d.int(1, 2) }))],
  confirmLate: [4, onOrder('confirm', hasLapsed, (d) => d.maybe(10, { overrideLimits: true }))],
  confirmAgain: [1, onOrder('confirm', isPaid, (d) => ({ expectedVersion: d.int(1, 3) }))],
  releaseMissing: [
    2,
    onOrder(
      'release',
      (order) => order.parts.some(lacking),
      (d, w, order) => ({ ...givenUp(d, w, order), missingOnly: true }),
    ),
  ],
  release: [5, onOrder('release', (order) => order.parts.some(toShip), givenUp)],
  releaseLate: [3, onOrder('release', hasLapsed, givenUp)],
  fulfill: [
    12,
    onOrder(
      'fulfill',
      (order) => order.status === 'confirmed',
      (d, w, order) => ({ ...d.maybe(80, { lines: picked(d, w, order) }), ...version(d) }),
      'confirm',
    ),
  ],
  returnGoods: [
    4,
    onOrder(
      'returnGoods',
      hasShipped,
      (d, w, order) => ({
        lines: sentBack(d, w, order),
        ...d.maybe(35, { location: anyPlace(d) }),
      }),
      'fulfill',
    ),
  ],
  expire: [
    3,
    onOrder(
      'expire',
      (order, w) => isOverdue(w, order),
      () => ({}),
    ),
  ],
  expireEarly: [1, onOrder('expireEarly', isHeld, () => ({}))],
  amend: [8, onOrder('amend', isPaid, amendment, 'confirm')],
  amendShipped: [
    2,
    onOrder('amend', hasShipped, (d, w, order) => ({ ...amendment(d, w, order), reopen: true }), 'fulfill'),
  ],
  swap: [5, onOrder('fulfill', isPaid, anothersUnits, 'confirm')],
  unfulfill: [
    5,
    onOrder(
      'unfulfill',
      (order) => hasShipped(order) && !order.sale,
      (d, w, order) =>
        d.maybe(60, {
          lines: sentBack(d, w, order).map((line) => ({
            ...line,
            ...d.maybe(15, { location: anyPlace(d) }),
          })),
        }),
      'fulfill',
    ),
  ],
  sell: [6, sale],
};
