import { Model } from './reference/model.js';

export const START = Date.parse('2031-03-01T09:00:00Z');

export const dateIn = (days: number, from = START) =>
  new Date(from + days * 86_400_000).toISOString().slice(0, 10);

/** Steps in rounds, with all that the model expects of them. A round happens at one instant. */
export class Script {
  readonly model = new Model(START);
  readonly rounds = [];

  get world() {
    return this.model.world;
  }

  /** `writes` may be a generator, which then sees the world as each step leaves it. */
  round(
    writes: Iterable<object>,
    { after = 1, locations = [], clients = [], reads = [] as Iterable<object> } = {},
  ) {
    const { model } = this;
    model.world.now += after;
    for (const edit of locations)
      model.world.locations[edit.code] = { ...model.world.locations[edit.code], ...edit };
    for (const { name, ...edit } of clients)
      model.world.clients[name] = { ...model.world.clients[name], ...edit };
    const run = (steps) => Array.from(steps, (step) => ({ step, answer: model.run(step) }));
    this.rounds.push({
      now: model.world.now,
      locations: Object.values(model.world.locations),
      clients: Object.entries(model.world.clients).map(([name, settings]) => ({ name, ...settings })),
      writes: run(writes),
      reads: run(reads),
      events: model.takeEvents(),
      reservations: model.reservations(),
      incoming: model.incoming(),
      stored: model.stored(),
    });
    return this;
  }
}
