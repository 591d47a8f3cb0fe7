import * as fc from 'fast-check';
import { EVENT_TYPES } from '../../src/inventory/records.js';
import { plans, scriptOf } from './generator.js';
import { startPlayer } from './player.js';

const DEFAULTS = { seed: 20310301, numRuns: 20 };
const seed = Number(process.env.MODEL_SEED ?? DEFAULTS.seed);
const numRuns = Number(process.env.MODEL_RUNS ?? DEFAULTS.numRuns);

// Leases and idempotency keys, which have the other two codes, are outside the model.
const REFUSALS =
  `invalid_request not_found insufficient_stock reservation_expired reference_in_use invalid_state
  stale_count stale_version lot_not_sellable unknown_sku unknown_location unknown_lot lot_required lot_mismatch
  quantity_exceeded`.split(/\s+/);

let player: Awaited<ReturnType<typeof startPlayer>>;
beforeAll(async () => {
  player = await startPlayer();
});
afterAll(() => player.stop());

test(
  'random commands do what the model does, one at a time and in batches',
  () =>
    fc.assert(
      fc.property(plans, (plan) => player.playBothWays(scriptOf(plan))),
      // Shrinking replays on the database many times, so it is done when asked for.
      { seed, numRuns, endOnFailure: !process.env.MODEL_SHRINK },
    ),
  300_000 + numRuns * 10_000,
);

test('the default runs reach every refusal, every event and a late payment', async () => {
  const rounds = (await fc.sample(plans, DEFAULTS)).flatMap((plan) => scriptOf(plan).rounds);
  const answers = rounds.flatMap((round) => round.writes.map((write) => write.answer));
  const types = rounds.flatMap((round) => round.events.map((event) => event.type));

  expect(new Set(answers.flatMap((answer) => answer?.refused ?? []))).toEqual(new Set(REFUSALS));
  expect(new Set(types)).toEqual(new Set(EVENT_TYPES));
  expect(answers.some((answer) => answer?.late)).toBe(true);
});
