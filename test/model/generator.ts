import * as fc from 'fast-check';
import { DAY, inHand, isOverdue, toShip, type World } from './reference/world.js';
import { dateIn, Script } from './script.js';

const STOCKED = ['plain', 'other', 'lot', 'lot', 'serial'];
const KITS = ['kit', 'box'];
const PLACES = ['main', 'main', 'east', 'west'];
const ZONES = ['UTC', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Europe/London'];

/** Turns a list of numbers into choices. Steps look at the model's world, so that most of them make sense. */
class Dice {
  private at = 0;

  constructor(private readonly rolls: number[]) {}

  int(min: number, max: number) {
    const roll = this.rolls[this.at % this.rolls.length] + Math.floor(this.at++ / this.rolls.length);
    return min + (roll % (max - min + 1));
  }
  chance = (percent: number) => this.int(0, 99) < percent;
  of = (list) => (list.length > 0 ? list[this.int(0, list.length - 1)] : undefined);
  some = (max: number, make: () => any) => Array.from({ length: this.int(1, max) }, make);
  /** The fields, some of the time. */
  maybe = (percent: number, fields: object) => (this.chance(percent) ? fields : {});
}

const anySku = (d: Dice) => (d.chance(2) ? 'spare' : d.of([...STOCKED, ...KITS]));
const anyPlace = (d: Dice) => (d.chance(2) ? 'nowhere' : d.chance(8) ? 'quarantine' : d.of(PLACES));
const anyDate = (d: Dice, w: World) =>
  d.chance(12) ? null : dateIn(d.of([-1, 0, 0, 1, 1, 2, 3, 5, 9, 32, 60]), w.now);
const anyLot = (d: Dice, w: World, sku) => d.of(w.lots.filter((lot) => lot.sku === sku))?.code;
const newLot = (d: Dice) => (d.chance(2) ? d.of(['.', '..']) : `L${d.int(0, 999)}`);
const mistyped = (d: Dice, lot: string) => d.of([lot.toLowerCase(), `0${lot}`, `${lot}\u200b`]);
const cart = (d: Dice) =>
  d.some(d.of([1, 2, 3]), () => ({ sku: anySku(d), quantity: d.of([1, 1, 1, 2, 2, 3, 5, 9]) }));
const terms = (d: Dice) => ({
  ...d.maybe(20, { locations: d.some(3, () => anyPlace(d)) }),
  ...d.maybe(15, { minShelfLifeDays: d.int(1, 4) }),
});

const settings = (d: Dice, percent: number) => ({
  ...d.maybe(percent, { safetyStock: d.of([0, 1, 2, 3, 12]) }),
  ...d.maybe(percent, { backorderLimit: d.of([0, 3, 8]) }),
  ...d.maybe(percent, { lowStockThreshold: d.of([null, 2, 5]) }),
  ...d.maybe(percent, { minShelfLifeDays: d.int(0, 2) }),
  ...d.maybe(percent / 2, { maxPerReservation: d.of([null, 4, 8]) }),
});

function receipt(d: Dice, w: World, sku = d.of(STOCKED)) {
  const { tracking } = w.items[sku];
  const line = { sku, location: anyPlace(d), delta: tracking === 'serial' ? 1 : d.int(1, 9) };
  if (tracking === 'none') return line;
  if (d.chance(6)) return { ...line, lot: mistyped(d, anyLot(d, w, sku) ?? 'L1'), expiresOn: anyDate(d, w) };
  if (tracking === 'lot' && d.chance(30)) return { ...line, lot: anyLot(d, w, sku) };
  return { ...line, lot: newLot(d), expiresOn: anyDate(d, w) };
}

function anyShelf(d: Dice, w: World) {
  const stocked = w.shelves.filter((shelf) => shelf.onHand > 0);
  const { sku, location, lot, onHand } = d.of(d.chance(80) ? stocked : w.shelves) ?? {
    sku: 'plain',
    onHand: 0,
  };
  const slip = d.of([{ lot: 'typo' }, { lot: undefined }, { sku: anySku(d) }, { expiresOn: anyDate(d, w) }]);
  return { onHand, line: { sku, location, lot: lot?.code, ...d.maybe(6, slip) } };
}

function correction(d: Dice, w: World) {
  const { line, onHand } = anyShelf(d, w);
  const setTo = d.int(0, onHand + 1);
  return d.of([
    { ...line, delta: -d.int(1, onHand + 1) },
    { ...line, delta: -Math.max(1, onHand) },
    { ...line, setTo, expected: d.of([onHand, onHand, null, onHand + 1]) },
    { ...line, setTo, asOf: w.now - d.of([0, 1, 2, 60_000, 3_600_000, DAY, -1]) },
    { ...line, setTo, asOf: d.of(w.shelves.flatMap((shelf) => shelf.moves))?.at ?? w.now },
    { ...receipt(d, w), delta: undefined, setTo: 1, expected: d.int(0, 1) },
  ]);
}

const hasShipped = (order) =>
  order.parts.some((part) => part.takes.some((take) => take.shipped > take.returned));

/** A step on one of `orders`, mostly one that `suits` it. Where none does, `instead` brings one nearer. */
const onOrder = (name, suits, make, instead?) => (d: Dice, w: World, orders) => {
  const order = d.of(d.chance(85) ? orders.filter((it) => suits(it, w)) : orders);
  if (order) return { do: name, id: order.id, ...make(d, w, order) };
  return d.chance(5) ? { do: 'confirm', id: 'unknown' } : WRITES[instead ?? 'reserve'][1](d, w, orders);
};
const isHeld = (order, w) => order.status === 'held' && !isOverdue(w, order);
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

const givenUp = (d: Dice, _w: World, order) =>
  d.maybe(70, {
    lines: d.some(2, () => ({
      sku: d.chance(92) ? d.of(order.lines).sku : anySku(d),
      quantity: d.of([1, 1, 2]),
    })),
  });

function lotEdit(d: Dice, w: World) {
  const status = d.of(['active', 'active', 'quarantined', 'recalled']);
  const expiresOn = anyDate(d, w);
  const edit = d.of([{ status }, { status }, { expiresOn }, { status, expiresOn }]);
  return {
    edit: { ...edit, ...d.maybe(65, { note: d.of(['', 'Notice 1', 'Notice 2']) }) },
    ...d.maybe(40, { scope: 'warehouse' }),
  };
}

const recipe = (d: Dice) =>
  d.some(3, () => ({ sku: d.chance(90) ? d.of(STOCKED) : anySku(d), quantity: d.int(1, 2) }));

/** Each kind of step with its weight. */
const WRITES: Record<string, [number, (d: Dice, w: World, orders: any[]) => object]> = {
  reserve: [
    18,
    (d) => ({
      do: 'reserve',
      lines: cart(d),
      ...terms(d),
      ...d.maybe(30, { reference: d.of(['a', 'b']), client: d.of(['shop', 'shop', 'app']) }),
      ...d.maybe(25, { allowPartial: true }),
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
  confirmLate: [4, onOrder('confirm', hasLapsed, () => ({}))],
  release: [5, onOrder('release', (order) => order.parts.some(toShip), givenUp)],
  releaseLate: [3, onOrder('release', hasLapsed, givenUp)],
  fulfill: [
    12,
    onOrder(
      'fulfill',
      (order) => order.status === 'confirmed',
      (d, w, order) => d.maybe(80, { lines: picked(d, w, order) }),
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
  receive: [9, (d, w) => ({ do: 'adjust', lines: d.some(4, () => receipt(d, w)) })],
  correct: [
    9,
    (d, w) => ({
      do: 'adjust',
      // Through JSON, as a request comes, which drops the fields that are undefined.
      lines: JSON.parse(
        JSON.stringify(d.some(d.of([1, 3]), () => (d.chance(85) ? correction(d, w) : receipt(d, w)))),
      ),
      skipRefused: d.chance(30),
    }),
  ],
  transfer: [
    4,
    (d, w) => {
      const { line, onHand } = anyShelf(d, w);
      const lines = d.some(d.of([1, 1, 2]), () => ({
        sku: line.sku,
        lot: line.lot,
        quantity: d.int(1, Math.max(1, onHand)),
      }));
      return { do: 'transfer', from: line.location ?? 'main', to: anyPlace(d), lines };
    },
  ],
  editLot: [
    6,
    (d, w) => {
      const sku = d.of(['lot', 'lot', 'serial']);
      return { do: 'editLot', sku, lot: (d.chance(95) && anyLot(d, w, sku)) || 'typo', ...lotEdit(d, w) };
    },
  ],
  editRecalled: [
    4,
    (d, w, orders) => {
      const lot = d.of(w.lots.filter((it) => it.status === 'recalled'));
      return lot
        ? { do: 'editLot', sku: lot.sku, lot: lot.code, ...lotEdit(d, w) }
        : WRITES.editLot[1](d, w, orders);
    },
  ],
  putLot: [
    2,
    (d, w) => {
      const sku = d.chance(85) ? d.of(['lot', 'serial']) : anySku(d);
      const { edit, ...editor } = lotEdit(d, w);
      const known = d.of(w.lots.filter((it) => it.sku === sku));
      const [lot, expiresOn] =
        known && d.chance(25) ? [known.code, known.expiresOn] : [newLot(d), anyDate(d, w)];
      const code = known && d.chance(25) ? mistyped(d, known.code) : lot;
      return { do: 'putLot', sku, lot: code, edit: { expiresOn, ...edit }, ...editor };
    },
  ],
  putItem: [
    4,
    (d) => ({
      do: 'putItem',
      ...d.of([
        { sku: d.of(STOCKED), edit: settings(d, 40) },
        { sku: anySku(d), edit: settings(d, 40) },
        { sku: d.of(KITS), edit: { components: d.chance(85) ? recipe(d) : [] } },
        {
          sku: anySku(d),
          edit: d.of([{ tracking: d.of(['none', 'lot', 'serial']) }, { components: recipe(d) }]),
        },
      ]),
    }),
  ],
  review: [
    2,
    (_d, w) => ({
      do: 'review',
      lines: w.shelves.filter((it) => it.onHand > 0).map(({ sku, lot }) => ({ sku, lot: lot?.code })),
    }),
  ],
};

const read = (d: Dice) =>
  d.of([
    { do: 'readStock', sku: anySku(d) },
    { do: 'cartAvailability', lines: cart(d), ...terms(d) },
    { do: 'skuAvailability', lines: cart(d) },
  ]);

/** Often to a deadline or a midnight exactly, or to the millisecond before. */
function pause(d: Dice, w: World) {
  const deadline = Math.min(...w.orders.filter((order) => isHeld(order, w)).map((order) => order.expiresAt));
  const midnight = DAY - ((w.now + d.of([0, 14, -11]) * 3_600_000) % DAY);
  const exact = Math.min(d.of([deadline - w.now, midnight]), DAY) - d.int(0, 1);
  return Math.max(1, d.of([1, 1, 1000, 61_000, 3_600_000, DAY, exact, exact, exact]));
}

function open(script: Script, d: Dice) {
  const put = (sku, edit) => ({ do: 'putItem', sku, edit });
  function* steps() {
    for (const sku of new Set(STOCKED)) {
      yield put(sku, { tracking: sku === 'lot' || sku === 'serial' ? sku : 'none', ...settings(d, 35) });
    }
    yield put('kit', {
      components: [
        { sku: 'plain', quantity: 2 },
        { sku: 'lot', quantity: 1 },
      ],
    });
    yield put('box', { components: recipe(d) });
    const skus = [...STOCKED, ...STOCKED, 'lot', 'serial', 'serial', 'serial', 'serial'];
    yield { do: 'adjust', lines: skus.map((sku) => receipt(d, script.world, sku)), skipRefused: true };
  }
  const locations = [
    { code: 'east', timeZone: 'Pacific/Kiritimati', priority: 1, sellable: true },
    { code: 'west', timeZone: 'Pacific/Pago_Pago', priority: 2, sellable: true },
  ];
  script.round(steps(), { locations });
}

const rolls = (length: number) =>
  fc.noShrink(fc.noBias(fc.array(fc.nat(999_999), { minLength: length, maxLength: length })));
const kinds = Object.entries(WRITES).flatMap(([kind, [weight]]) => Array<string>(weight).fill(kind));
const step = fc.record({ kind: fc.noBias(fc.constantFrom(...kinds)), rolls: rolls(31) });
const round = fc.record({
  rolls: rolls(31),
  steps: fc.noBias(fc.array(step, { maxLength: 12, size: 'max' })),
});

/** Shrinks by leaving out rounds and steps. */
export const plans = fc
  .record({ opening: rolls(101), rounds: fc.noBias(fc.array(round, { maxLength: 24, size: 'max' })) })
  .map((plan) => ({ ...plan, [fc.toStringMethod]: () => `${plan.rounds.length} rounds` }));

export function scriptOf(plan): Script {
  const script = new Script();
  open(script, new Dice(plan.opening));
  for (const { rolls, steps } of plan.rounds) {
    const d = new Dice(rolls);
    // Nobody knows a reservation's id before its batch has been answered.
    const known = script.world.orders.length;
    function* writes() {
      for (const step of steps) {
        yield WRITES[step.kind][1](new Dice(step.rolls), script.world, script.world.orders.slice(0, known));
      }
    }
    const edit = d.of([{ sellable: d.chance(50) }, { priority: d.int(0, 3) }, { timeZone: d.of(ZONES) }]);
    const locations = d.chance(20) ? [{ code: d.of(PLACES), ...edit }] : [];
    script.round(writes(), { after: pause(d, script.world), locations, reads: d.some(3, () => read(d)) });
  }
  return script;
}
