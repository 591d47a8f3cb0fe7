import * as fc from 'fast-check';
import { DAY, type World } from './reference/world.js';
import { Script } from './script.js';
import { anyClient, anySku, buyer, cart, Dice, PLACES, sender, STOCKED, terms, ZONES } from './steps/dice.js';
import { INCOMING_STEPS } from './steps/incoming.js';
import { isHeld, ORDER_STEPS } from './steps/orders.js';
import { batchEdit, receipt, recipe, rename, settings, STOCK_STEPS } from './steps/stock.js';

const WRITES = { ...ORDER_STEPS, ...STOCK_STEPS, ...INCOMING_STEPS };

const read = (d: Dice) => ({
  ...d.of([
    { do: 'readStock', sku: anySku(d) },
    { do: 'cartAvailability', lines: cart(d), ...terms(d), ...buyer(d) },
    { do: 'skuAvailability', lines: cart(d), ...terms(d) },
  ]),
  ...d.maybe(30, sender(d)),
});

const clientEdit = (d: Dice) => ({
  name: anyClient(d),
  ...d.of([
    { locations: d.some(3, () => d.of(PLACES)) },
    { locations: d.some(3, () => d.of(PLACES)) },
    { locations: null },
    { maxHoldSeconds: d.of([null, 600, 2 * 86_400]) },
  ]),
});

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
    { code: 'west', timeZone: 'Pacific/Pago_Pago', priority: 2, sellable: true, onlyWhenNamed: d.chance(35) },
  ];
  script.round(steps(), {
    locations,
    clients: [{ name: 'market', locations: d.some(2, () => d.of(PLACES)) }],
  });
}

const rolls = (length: number) =>
  fc.noShrink(fc.noBias(fc.array(fc.nat(999_999), { minLength: length, maxLength: length })));
const kinds = Object.entries(WRITES).flatMap(([kind, [weight]]) => Array<string>(weight).fill(kind));
const step = fc.record({ kind: fc.noBias(fc.constantFrom(...kinds)), rolls: rolls(31) });
const round = fc.record({
  rolls: rolls(31),
  steps: fc.noBias(fc.array(step, { maxLength: 16, size: 'max' })),
});

/** Shrinks by leaving out rounds and steps. */
export const plans = fc
  .record({ opening: rolls(101), rounds: fc.noBias(fc.array(round, { maxLength: 24, size: 'max' })) })
  .map((plan) => ({ ...plan, [fc.toStringMethod]: () => `${plan.rounds.length} rounds` }));

export function scriptOf(plan): Script {
  const script = new Script();
  open(script, new Dice(plan.opening, script));
  for (const { rolls, steps } of plan.rounds) {
    const d = new Dice(rolls, script);
    if (d.chance(35)) script.round([batchEdit(d, script.world)]);
    if (d.chance(35)) script.round([{ ...rename(d, script.world), ...d.maybe(10, { by: anyClient(d) }) }]);
    // Nobody knows an id before its batch has been answered.
    const [orders, incoming] = [script.world.orders.length, script.world.incoming.length];
    function* writes() {
      for (const step of steps) {
        const [own, w] = [new Dice(step.rolls, script), script.world];
        const known = { orders: w.orders.slice(0, orders), incoming: w.incoming.slice(0, incoming) };
        yield { ...own.maybe(12, { by: anyClient(own) }), ...WRITES[step.kind][1](own, w, known) };
      }
    }
    const edit = d.of([
      { sellable: d.chance(50) },
      { priority: d.int(0, 3) },
      { timeZone: d.of(ZONES) },
      { onlyWhenNamed: d.chance(40) },
    ]);
    const clients = d.chance(20) ? [clientEdit(d)] : [];
    const locations = d.chance(20) ? [{ code: d.of(PLACES), ...edit }] : [];
    script.round(writes(), {
      after: pause(d, script.world),
      locations,
      clients,
      reads: d.some(3, () => read(d)),
    });
  }
  return script;
}
