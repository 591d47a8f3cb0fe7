import { randomUUID } from 'node:crypto';
import { Engine } from '../../src/engine/engine.js';
import { readReservations } from '../../src/inventory/commands/read-reservations.js';
import { Refusal } from '../../src/refusal.js';
import { startService } from '../support/service.js';
import { EMPTY_STOCK, PUT_LOCATIONS } from '../support/tables.js';
import { commandOf } from './commands.js';
import { Observer } from './observer.js';
import { compare } from './reference/world.js';
import type { Script } from './script.js';

// Stands still but for a microsecond a call, since ids sort by it. A read may not advance a sequence.
const FROZEN_CLOCK = `
  CREATE SEQUENCE micros;
  CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$
    SELECT timestamptz 'epoch' + interval '1 microsecond' * CASE current_setting('transaction_read_only')
      WHEN 'on' THEN (SELECT last_value FROM public.micros) ELSE nextval('public.micros') END $$;
  SELECT setval('micros', (extract(epoch FROM now()) * 1000000)::bigint)`;

const SET_CLOCK = `SELECT setval('micros', $1::bigint * 1000)`;

/** Owes nothing to the model: it judges the ledger by the lots as they are straight after a shipment. */
async function unfitShipments(observer: Observer, { now, locations }) {
  const [movements, lots] = await Promise.all([observer.readLedger(), observer.lots()]);
  return movements.filter((movement) => {
    if (movement.kind !== 'fulfilled') return false;
    const { sellable, timeZone } = locations.find((it) => it.code === movement.location);
    const lot = lots.find((it) => it.sku === movement.sku && it.lot === movement.lot);
    const today = Temporal.Instant.fromEpochMilliseconds(now).toZonedDateTimeISO(timeZone).toPlainDate();
    return !sellable || (lot && (lot.status !== 'active' || (lot.expiresOn ?? 'never') < today.toString()));
  });
}

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** Each reservation's and each item's events keep their order; one settlement's news may come in any. */
function digest(events) {
  const texts = events.map(({ type, data }) => {
    const lines = data.lines?.map((it) =>
      [it.sku, it.location, it.lot, it.quantity, it.delta, it.onHand].join(),
    );
    const ofOrder = type.startsWith('reservation.');
    const facts = ofOrder ? [data.status, data.version] : [data.lot, data.available];
    const text = [ofOrder ? data.id : data.sku, type, ...facts, ...(lines?.sort() ?? [])].join(' ');
    return { text, key: /reallocated|short|covered/.test(type) ? text : text.split(' ')[0] };
  });
  return texts.sort((a, b) => compare(a.key, b.key)).map((it) => it.text);
}

/** Plays scripts on the real engine and PostgreSQL, and fails at the first difference from the model. */
export async function startPlayer() {
  const service = await startService();
  const engine = service.app.get(Engine);
  const sql = await service.db.connect();
  await sql.query(FROZEN_CLOCK);
  let batches: number[] = [];
  // No worker runs, so there is no point in scheduling expiry jobs.
  engine.removeAllListeners('batch').on('batch', ({ outcomes }) => batches.push(outcomes.length));

  async function play({ rounds }: Script, together: boolean) {
    await sql.query(EMPTY_STOCK);
    const observer = await Observer.of(service.api);
    const [ids, names] = [new Map<string, string>(), new Map<string, string>()];
    const named = (value) => JSON.parse(JSON.stringify(value).replace(UUID, (id) => names.get(id) ?? id));

    async function send(step, client: string) {
      const outcome = await engine.run<any>(commandOf({ ...step, id: ids.get(step.id) ?? randomUUID() }), {
        client,
      });
      if (outcome instanceof Refusal)
        return { refused: outcome.code, detail: outcome.detail, ...outcome.facts };
      const { result } = outcome;
      if (step.do === 'reserve') {
        names.set(result.id, `r${ids.size}`);
        ids.set(`r${ids.size}`, result.id);
      }
      return result;
    }

    async function sendAll(round, expected, label: string) {
      const answers = [];
      batches = [];
      for (const [at, { step }] of expected.entries()) {
        const answer = send(step, `${label}.${at}`);
        answers.push(together ? answer : await answer);
        if (step.do === 'fulfill' && !together) expect(await unfitShipments(observer, round)).toEqual([]);
      }
      for (const [at, answer] of (await Promise.all(answers)).entries()) {
        const { step } = expected[at];
        check(`step ${label}.${at}, ${JSON.stringify(step)}`, () =>
          expect({ answer: named(answer) }).toMatchObject({ answer: expected[at].answer }),
        );
      }
      if (expected.length > 0) expect(batches).toEqual(together ? [expected.length] : expected.map(() => 1));
    }

    function check(what: string, assertion: () => void) {
      try {
        assertion();
      } catch (error) {
        throw new Error(`${together ? 'In one batch' : 'One at a time'}, ${what}:\n${error.message}`, {
          cause: error,
        });
      }
    }

    for (const [index, round] of rounds.entries()) {
      await sql.query(PUT_LOCATIONS, [JSON.stringify(round.locations)]);
      await sql.query(SET_CLOCK, [round.now]);
      await sendAll(round, round.writes, `${index}`);
      await sendAll(round, round.reads, `${index}.read`);
      const reservations = await engine.result(readReservations([...ids.values()]));
      const [events, stored] = await Promise.all([observer.newEvents(), observer.stored()]);
      const authors = new Set(observer.ledger.map((movement) => movement.client));
      check(
        `after round ${index}, ${JSON.stringify(round.writes.map((it) => it.step)).slice(0, 3000)}`,
        () => {
          expect(named(reservations)).toMatchObject(round.reservations);
          expect(stored).toEqual(round.stored);
          expect(digest(named(events))).toEqual(digest(round.events));
          const refusedButWrote = round.writes.filter(
            (it, at) => it.answer?.refused && authors.has(`${index}.${at}`),
          );
          expect(refusedButWrote).toEqual([]);
        },
      );
    }
    expect(await service.api.audit()).toEqual({ ok: true, problems: [] });
  }

  return {
    async playBothWays(script: Script) {
      await play(script, false);
      await play(script, true);
    },
    async stop() {
      await sql.end();
      await service.stop();
    },
  };
}
