import { lotsOf, TRANSIT, type World } from '../reference/world.js';
import { dateIn, Script } from '../script.js';

export const STOCKED = ['plain', 'other', 'lot', 'lot', 'serial'];
export const KITS = ['kit', 'box'];
export const PLACES = ['main', 'main', 'east', 'west'];
export const ZONES = ['UTC', 'Pacific/Kiritimati', 'Pacific/Pago_Pago', 'Europe/London'];

export const renamed = (sku: string) => (sku.endsWith('2') ? sku.slice(0, -1) : `${sku}2`);

/** Turns a list of numbers into choices. Steps look at the model's world, so that most of them make sense. */
export class Dice {
  private at = 0;

  constructor(
    private readonly rolls: number[],
    private readonly script: Script,
  ) {}

  int(min: number, max: number) {
    const roll = this.rolls[this.at % this.rolls.length] + Math.floor(this.at++ / this.rolls.length);
    return min + (roll % (max - min + 1));
  }
  chance = (percent: number) => this.int(0, 99) < percent;
  of = (list) => (list.length > 0 ? list[this.int(0, list.length - 1)] : undefined);
  some = (max: number, make: () => any) => Array.from({ length: this.int(1, max) }, make);
  /** The fields, some of the time. */
  maybe = (percent: number, fields: object) => (this.chance(percent) ? fields : {});
  /** The item that began with this SKU. */
  named = (sku: string) => (this.script.world.items[renamed(sku)] ? renamed(sku) : sku);
  sku = (skus: string[]) => this.named(this.of(skus));
}

export const anySku = (d: Dice) => (d.chance(2) ? 'spare' : d.sku([...STOCKED, ...KITS]));
export const anyPlace = (d: Dice) =>
  d.chance(2) ? d.of(['nowhere', TRANSIT]) : d.chance(8) ? 'quarantine' : d.of(PLACES);
export const anyDate = (d: Dice, w: World) =>
  d.chance(12) ? null : dateIn(d.of([-1, 0, 0, 1, 1, 2, 3, 5, 9, 32, 60]), w.now);
export const anyLot = (d: Dice, w: World, sku) => d.of(lotsOf(w, sku))?.code;
export const newLot = (d: Dice) => (d.chance(2) ? d.of(['.', '..']) : `L${d.int(0, 999)}`);
export const mistyped = (d: Dice, lot: string) => d.of([lot.toLowerCase(), `0${lot}`, `${lot}\u200b`]);
export const cart = (d: Dice) =>
  d.some(d.of([1, 2, 3]), () => ({ sku: anySku(d), quantity: d.of([1, 1, 1, 2, 2, 3, 5, 9]) }));
export const terms = (d: Dice) => ({
  ...d.maybe(20, { locations: d.some(3, () => anyPlace(d)) }),
  ...d.maybe(15, { minShelfLifeDays: d.int(1, 4) }),
});

export const anyClient = (d: Dice) => d.of(['shop', 'shop', 'app', 'market']);
export const sender = (d: Dice) => ({ by: anyClient(d), ...d.maybe(40, { scope: 'checkout' }) });
export const buyer = (d: Dice) => d.maybe(85, { customer: d.of(['c1', 'c1', 'c2']) });

/** Each kind of step with its weight. It is given the orders and incoming stock whose ids are known. */
export type Steps = Record<
  string,
  [number, (d: Dice, w: World, known: { orders: any[]; incoming: any[] }) => object]
>;
