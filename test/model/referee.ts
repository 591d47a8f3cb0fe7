import { randomUUID } from 'node:crypto';
import { readReservations } from '../../src/inventory/commands/read-reservations.js';
import { Refusal } from '../../src/refusal.js';
import { commandOf } from './commands.js';
import { compare } from './reference/world.js';

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** Each reservation's and each item's events keep their order; one settlement's news may come in any. */
function digest(events) {
  const texts = events.map(({ type, data }) => {
    const lines = data.lines?.map((it) =>
      [it.sku, it.location, it.lot, it.quantity, it.delta, it.onHand].join(),
    );
    const ofOrder = type.startsWith('reservation.');
    const facts = ofOrder
      ? [data.status, data.version]
      : [data.lot, data.available, type.startsWith('incoming.') && data.status];
    const text = [ofOrder ? data.id : data.sku, type, ...facts, ...(lines?.sort() ?? [])].join(' ');
    return { text, key: /reallocated|short|covered/.test(type) ? text : text.split(' ')[0] };
  });
  return texts.sort((a, b) => compare(a.key, b.key)).map((it) => it.text);
}

/** Holds one play of a script against the model, which calls the reservations r0, r1 and so on, and incoming stock i0, i1. */
export class Referee {
  private readonly ids = new Map<string, string>();
  private readonly names = new Map<string, string>();

  constructor(private readonly manner: string) {}

  commandOf = (step) => commandOf({ ...step, id: this.idOf(step.id), incoming: this.idOf(step.incoming) });

  readAll = () => readReservations([...this.ids].flatMap(([name, id]) => (name.startsWith('r') ? id : [])));

  /** Takes a refusal or a result. */
  checkStep(label: string, { step, answer }, outcome) {
    if (outcome instanceof Refusal)
      outcome = { refused: outcome.code, detail: outcome.detail, ...outcome.facts };
    else if (['reserve', 'sell', 'addIncoming'].includes(step.do)) {
      this.names.set(outcome.id, answer.id);
      this.ids.set(answer.id, outcome.id);
    }
    this.check(`step ${label}`, step, () =>
      expect({ answer: this.named(outcome) }).toMatchObject({ answer }),
    );
  }

  /** `more` may check what only a database has. */
  checkRound(index: number, round, { reservations, events }, more = () => {}) {
    this.check(
      `after round ${index}`,
      round.writes.map((it) => it.step),
      () => {
        expect(this.named(reservations)).toMatchObject(round.reservations);
        expect(digest(this.named(events))).toEqual(digest(round.events));
        more();
      },
    );
  }

  /** A line of an order has no date unless it shows one. */
  named(value) {
    const text = JSON.stringify(value).replace(UUID, (id) => this.names.get(id) ?? id);
    return JSON.parse(text, (_key, it) => (it?.allocations ? { expectedOn: null, ...it } : it));
  }

  private idOf = (name?: string) => this.ids.get(name) ?? randomUUID();

  private check(when: string, steps: object, assertion: () => void) {
    try {
      assertion();
    } catch (error) {
      error.message = `${this.manner}, ${when}, ${JSON.stringify(steps).slice(0, 3000)}:\n${error.message}`;
      throw error;
    }
  }
}
