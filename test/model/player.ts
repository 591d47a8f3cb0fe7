import { randomUUID } from 'node:crypto';
import { Engine } from '../../src/engine/engine.js';
import { readReservations } from '../../src/inventory/commands/read-reservations.js';
import { Refusal } from '../../src/refusal.js';
import { startService } from '../support/service.js';
import { commandOf } from './commands.js';
import { compare } from './reference/world.js';
import type { Script } from './script.js';

// Stands still but for a microsecond a call, since ids sort by it. A read may not advance a sequence.
const FROZEN_CLOCK = `
  CREATE SEQUENCE micros;
  CREATE OR REPLACE FUNCTION stockhold.clock() RETURNS timestamptz LANGUAGE sql VOLATILE AS $$
    SELECT timestamptz 'epoch' + interval '1 microsecond' * CASE current_setting('transaction_read_only')
      WHEN 'on' THEN (SELECT last_value FROM public.micros) ELSE nextval('public.micros') END $$;
  ALTER TABLE stockhold.movements DISABLE TRIGGER append_only;
  SELECT setval('micros', (extract(epoch FROM now()) * 1000000)::bigint)`;

const EMPTY = ['items', 'lots', 'balances', 'reservations', 'allocations', 'movements', 'events', 'locations']
  .map((table) => `DELETE FROM stockhold.${table}`)
  .join(';');

const BEGIN_ROUND = `
  WITH edited AS (
    INSERT INTO stockhold.locations (code, time_zone, priority, sellable)
    SELECT * FROM json_to_recordset($2) AS l (code text, "timeZone" text, priority integer, sellable boolean)
    ON CONFLICT (code) DO UPDATE
    SET time_zone = excluded.time_zone, priority = excluded.priority, sellable = excluded.sellable)
  SELECT setval('micros', $1::bigint * 1000)`;

const END_ROUND = `
  WITH told AS (DELETE FROM stockhold.events RETURNING id, type, data)
  SELECT (SELECT coalesce(json_agg(told ORDER BY id), '[]') FROM told) AS events,
    ARRAY(SELECT DISTINCT client FROM stockhold.movements) AS authors,
    ARRAY(SELECT sku FROM stockhold.items
      UNION ALL SELECT format('%s,%s,%s,%s', sku, code, status, nullif(expires_on, 'infinity')) FROM stockhold.lots
      UNION ALL SELECT format('%s,%s,%s,%s,%s,%s,%s', sku, location, lot, on_hand, held, committed,
                              (extract(epoch FROM counted_at) * 1000)::bigint) FROM stockhold.balances) AS stored`;

// Owes nothing to the model: it reads the ledger straight after a shipment.
const UNFIT_SHIPPED = `
  SELECT m.sku, m.lot, m.location FROM stockhold.movements m
  JOIN stockhold.locations place ON place.code = m.location
  LEFT JOIN stockhold.lots l ON l.sku = m.sku AND l.code = m.lot
  WHERE m.client = $1 AND m.kind = 'fulfilled'
    AND (NOT place.sellable OR l.status <> 'active' OR l.expires_on < (m.at AT TIME ZONE place.time_zone)::date)`;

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
      if (step.do === 'fulfill' && !together)
        expect((await sql.query(UNFIT_SHIPPED, [client])).rows).toEqual([]);
      return result;
    }

    async function sendAll(expected, label: string) {
      const answers = [];
      batches = [];
      for (const [at, { step }] of expected.entries()) {
        const answer = send(step, `${label}.${at}`);
        answers.push(together ? answer : await answer);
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

    await sql.query(EMPTY);
    for (const [index, round] of rounds.entries()) {
      await sql.query(BEGIN_ROUND, [round.now, JSON.stringify(round.locations)]);
      await sendAll(round.writes, `${index}`);
      await sendAll(round.reads, `${index}.read`);
      const reservations = await engine.result(readReservations([...ids.values()]));
      const [{ events, authors, stored }] = (await sql.query(END_ROUND)).rows;
      check(
        `after round ${index}, ${JSON.stringify(round.writes.map((it) => it.step)).slice(0, 3000)}`,
        () => {
          expect(named(reservations)).toMatchObject(round.reservations);
          expect(stored.sort()).toEqual(round.stored);
          expect(digest(named(events))).toEqual(digest(round.events));
          const refusedButWrote = round.writes.filter(
            (it, at) => it.answer?.refused && authors.includes(`${index}.${at}`),
          );
          expect(refusedButWrote).toEqual([]);
        },
      );
    }
    expect(await audit()).toEqual({ ok: true, problems: [] });
  }

  const audit = async () => (await service.api.get('/v1/audit')).body;

  return {
    engine,
    sql,
    audit,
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
