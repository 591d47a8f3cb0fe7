import { Engine } from '../../src/engine/engine.js';
import { Refusal } from '../../src/refusal.js';
import { Memory } from '../inventory/memory.js';
import { TestDatabase } from '../support/database.js';
import { startService } from '../support/service.js';
import { EMPTY_STOCK, PUT_CLIENTS, PUT_LOCATIONS } from '../support/tables.js';
import { Observer } from './observer.js';
import { Referee } from './referee.js';
import type { Script } from './script.js';

// Stands still but for a microsecond a call, since ids sort by it. A read may not advance a sequence.
const FROZEN_CLOCK = `
  CREATE SEQUENCE micros;
  CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$
    SELECT timestamptz 'epoch' + interval '1 microsecond' * CASE current_setting('transaction_read_only')
      WHEN 'on' THEN (SELECT last_value FROM public.micros) ELSE nextval('public.micros') END $$;
  SELECT setval('micros', (extract(epoch FROM now()) * 1000000)::bigint)`;

const EMPTY_LOCATIONS = Array.from({ length: 100 }, (_, at) => ({
  code: `empty-${at}`,
  timeZone: 'UTC',
  priority: -1,
  sellable: true,
}));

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

/** Plays a script on the rules alone, which is quick enough for many more of them. */
export function playInMemory({ rounds }: Script) {
  const [memory, referee] = [new Memory(), new Referee('In memory')];
  for (const [index, round] of rounds.entries()) {
    memory.moveTo(round.now, round.locations, round.clients);
    const events = [...round.writes, ...round.reads].flatMap((expected, at) => {
      const { answer, events } = memory.run(
        referee.commandOf(expected.step),
        expected.step.by ?? 'admin',
        expected.step.scope,
      );
      referee.checkStep(`${index}.${at}`, expected, answer);
      return events;
    });
    referee.checkRound(index, round, { reservations: memory.run(referee.readAll(), 'admin').answer, events });
  }
}

/** Plays scripts on the real engine and PostgreSQL, and fails at the first difference from the model. */
export async function startPlayer() {
  const db = await TestDatabase.create();
  // With no statistics yet, PostgreSQL would compile each read of the feed, for a tenth of a second.
  await db.query(`ALTER DATABASE ${new URL(db.url).pathname.slice(1)} SET jit = off`);
  const service = await startService({}, db);
  const engine = service.app.get(Engine);
  const sql = await service.db.connect();
  await sql.query(FROZEN_CLOCK);
  let batches: number[] = [];
  // No worker runs, so there is no point in scheduling expiry jobs.
  engine.removeAllListeners('batch').on('batch', ({ outcomes }) => batches.push(outcomes.length));

  async function play({ rounds }: Script, together: boolean, others = []) {
    await sql.query(EMPTY_STOCK);
    await sql.query(PUT_LOCATIONS, [JSON.stringify(others)]);
    const observer = await Observer.of(service.api);
    const referee = new Referee(together ? 'In one batch' : 'One at a time');

    async function sendAll(round, expected, label: string) {
      const outcomes = [];
      batches = [];
      for (const [at, { step }] of expected.entries()) {
        // Where the client does not matter, each step has its own, by which the ledger shows who wrote.
        const outcome = engine.run(referee.commandOf(step), {
          client: step.by ?? `${label}.${at}`,
          scope: step.scope,
        });
        outcomes.push(together ? outcome : await outcome);
        if (together || !['fulfill', 'sell'].includes(step.do)) continue;
        const unfit = await unfitShipments(observer, round);
        // A till records what has left, fit or not.
        if (step.do === 'fulfill') expect(unfit).toEqual([]);
      }
      for (const [at, outcome] of (await Promise.all(outcomes)).entries())
        referee.checkStep(
          `${label}.${at}`,
          expected[at],
          outcome instanceof Refusal ? outcome : outcome.result,
        );
      if (expected.length > 0) expect(batches).toEqual(together ? [expected.length] : expected.map(() => 1));
    }

    for (const [index, round] of rounds.entries()) {
      await sql.query(PUT_LOCATIONS, [JSON.stringify(round.locations)]);
      await sql.query(PUT_CLIENTS, [JSON.stringify(round.clients)]);
      await sql.query(SET_CLOCK, [round.now]);
      await sendAll(round, round.writes, `${index}`);
      await sendAll(round, round.reads, `${index}.read`);
      const reservations = await engine.result(referee.readAll());
      if (round.writes[0]?.step.do.startsWith('rename')) observer.forgetLedger();
      const [events, stored, incoming] = await Promise.all([
        observer.newEvents(),
        observer.stored(),
        observer.incoming(),
      ]);
      const authors = new Set(observer.ledger.map((movement) => movement.client));
      referee.checkRound(index, round, { reservations, events }, () => {
        expect(stored).toEqual(round.stored);
        expect(referee.named(incoming)).toMatchObject(round.incoming);
        const refusedButWrote = round.writes.filter(
          (it, at) => it.answer?.refused && authors.has(`${index}.${at}`),
        );
        expect(refusedButWrote).toEqual([]);
      });
    }
    expect(await service.api.audit()).toEqual({ ok: true, problems: [] });
  }

  return {
    service,
    async playBothWays(script: Script) {
      await play(script, false);
      await play(script, true);
    },
    /** Empty locations that come first change no answer, but leave all the stock out of a batch's first read. */
    playAmongMany: (script: Script) => play(script, true, EMPTY_LOCATIONS),
    async stop() {
      await sql.end();
      await service.stop();
    },
  };
}
