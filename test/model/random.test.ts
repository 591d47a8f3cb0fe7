import * as fc from 'fast-check';
import { EVENT_TYPES } from '../../src/inventory/records.js';
import { plans, scriptOf } from './generator.js';
import { playInMemory, startPlayer } from './player.js';
import type { Script } from './script.js';

const SEEDS = [20310301, 7, 1984, 555_000];
const RUNS = 4;
/** How many scripts are played on the rules alone for each that is played on the database. */
const IN_MEMORY = 8;

const seeds = process.env.MODEL_SEEDS?.split(',').map(Number) ?? SEEDS;
const runs = Number(process.env.MODEL_RUNS ?? RUNS);
const timeoutMs = 300_000 + runs * 20_000;

// Leases and idempotency keys, which have the other two codes, are outside the model.
const REFUSALS =
  `invalid_request not_found insufficient_stock reservation_expired reference_in_use invalid_state
  stale_count stale_version lot_not_sellable unknown_sku unknown_location unknown_lot lot_required lot_mismatch
  quantity_exceeded forbidden customer_required`.split(/\s+/);

// Edits of locations and clients are not commands of the engine; a script sets them between its rounds.
const UNMODELLED_EVENTS = new Set(['location.changed', 'client.changed']);

const playMany = (seed: number, numRuns: number, play: (script: Script) => void | Promise<void>) =>
  fc.assert(
    fc.property(plans, (plan) => play(scriptOf(plan))),
    // Shrinking plays a script many times, so it is done when asked for.
    { seed, numRuns, endOnFailure: !process.env.MODEL_SHRINK },
  );

test.each(seeds)(
  'the rules do what the model does, seed %i',
  (seed) => playMany(seed, runs * IN_MEMORY, playInMemory),
  timeoutMs,
);

describe('on the database', () => {
  let player: Awaited<ReturnType<typeof startPlayer>>;
  beforeAll(async () => {
    player = await startPlayer();
  });
  afterAll(() => player.stop());

  test.each(seeds)(
    'commands do what the model does, one at a time and in batches, seed %i',
    (seed) => playMany(seed, runs, player.playBothWays),
    timeoutMs,
  );

  test('and among many locations', () => playMany(seeds[0] + 1, runs, player.playAmongMany), timeoutMs);
});

test('the default runs reach every refusal, every event and a late payment', async () => {
  const samples = await Promise.all(SEEDS.map((seed) => fc.sample(plans, { seed, numRuns: RUNS * 3 })));
  const rounds = samples.flat().flatMap((plan) => scriptOf(plan).rounds);
  const answers = rounds.flatMap((round) => round.writes.map((write) => write.answer));
  const types = rounds.flatMap((round) => round.events.map((event) => event.type));

  expect(new Set(answers.flatMap((answer) => answer?.refused ?? []))).toEqual(new Set(REFUSALS));
  expect(new Set(types)).toEqual(new Set(EVENT_TYPES).difference(UNMODELLED_EVENTS));
  expect(answers.some((answer) => answer?.late)).toBe(true);
});
