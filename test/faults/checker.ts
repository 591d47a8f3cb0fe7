import { isDeepStrictEqual } from 'node:util';
import { type Api, ok } from '../support/api.js';
import type { TestDatabase } from '../support/database.js';
import { SKUS } from './clients.js';
import { type Command, type Kind, succeeded } from './history.js';

async function everything(api: Api, path: string) {
  const all: any[] = [];
  for (let query = ''; ;) {
    const { data, nextCursor } = await ok(api.get(`${path}?limit=1000${query}`));
    all.push(...data);
    if (!nextCursor) return all;
    query = `&cursor=${nextCursor}`;
  }
}

/** What the service holds once all is quiet. */
export async function stateOf(api: Api, db: TestDatabase) {
  return {
    events: await db.events(),
    reservations: await everything(api, '/v1/reservations'),
    movements: (await everything(api, '/v1/movements')).sort((a, b) => a.id - b.id),
    stocks: await Promise.all(SKUS.map((sku) => api.stock(sku))),
    audit: await api.audit(),
  };
}

export type State = Awaited<ReturnType<typeof stateOf>>;

/** A command that some attempt was told had succeeded, with that answer. */
type Acknowledged = Command & { result: any };

const EVENT_OF: Record<Kind, string> = {
  reserve: 'reservation.held',
  change: 'reservation.changed',
  confirm: 'reservation.confirmed',
  amend: 'reservation.amended',
  ship: 'reservation.fulfilled',
  unship: 'reservation.unfulfilled',
  sell: 'reservation.fulfilled',
  return: 'reservation.returned',
  release: 'reservation.released',
  adjust: 'stock.adjusted',
  recall: 'lot.recalled',
  send: 'incoming.created',
  receive: 'incoming.received',
  cancel: 'incoming.cancelled',
};

const TRANSIT = '(transit)';

/** A transfer or a sale tells of the stock that it moved or found, beside its own event. */
const isSideEffect = ({ type, data }) =>
  type === 'stock.adjusted' && (data.reason === 'found' || data.lines.some((it) => it.location === TRANSIT));

/** How far the machine's own clock may be corrected during a run. */
const CLOCK_STEP_MS = 5_000;

const add = (sums: Map<string, number>, key: string, amount: number) =>
  sums.set(key, (sums.get(key) ?? 0) + amount);

function* answers(commands: Command[]) {
  for (const { kind, key, answers } of commands) {
    const [first, ...repeats] = answers.filter(succeeded);
    if (repeats.some(({ body }) => !isDeepStrictEqual(body, first.body))) {
      yield `answers differ: ${kind} ${key}`;
    }
    for (const { status, body } of answers) {
      if (![0, 200, 201, 409, 422, 503].includes(status)) yield `bad answer: ${kind} ${JSON.stringify(body)}`;
    }
  }
}

/** Each command leaves one event. A double, or a refused command that took effect, leaves one too many. */
function* exactlyOnce(acknowledged: Acknowledged[], { events }: State) {
  const types = Object.values(EVENT_OF);
  const surplus = new Map<string, number>();
  for (const { type, data } of events) {
    if (types.includes(type) && !isSideEffect({ type, data }))
      add(surplus, `${type} ${data.id ?? data.lot}`, 1);
  }
  for (const { kind, result } of acknowledged)
    add(surplus, `${EVENT_OF[kind]} ${result.id ?? result.lot}`, -1);
  for (const [what, count] of surplus) {
    if (count !== 0) yield `${count < 0 ? 'lost' : 'unacknowledged'}: ${what}`;
  }
}

/** Shortfalls may move a reservation's units, and time may end it; nothing else happens unasked. */
function* reservations(acknowledged: Acknowledged[], { reservations, events }: State) {
  const summary = ({ version, lines }) =>
    JSON.stringify([
      version,
      lines.map((it) => [it.sku, it.quantity, it.fulfilled, it.returned, it.released]),
    ]);
  const told = new Map(acknowledged.map(({ result }) => [result.id, result]));
  const expiries = new Map<string, number>();
  for (const { type, data } of events) if (type === 'reservation.expired') add(expiries, data.id, 1);
  for (const found of reservations) {
    const last = told.get(found.id);
    if (!last) continue;
    const status = last.status === 'held' && found.status === 'expired' ? 'expired' : last.status;
    if (found.status !== status || summary(found) !== summary(last)) {
      yield `reservation differs: ${found.id} is ${found.status} ${summary(found)}, not ${status} ${summary(last)}`;
    }
    const count = expiries.get(found.id) ?? 0;
    if (count > 1 || (status === 'expired' && count === 0)) yield `expired ${count} times: ${found.id}`;
  }
}

/** Here PostgreSQL and the clients share a clock, whatever a Stockhold process believes the time to be. */
function* deadlines(acknowledged: Acknowledged[], { events }: State) {
  const now = Date.now();
  for (const { kind, body, sentAt, result } of acknowledged) {
    if (kind !== 'reserve') continue;
    const start = Date.parse(result.expiresAt) - body.ttlSeconds * 1000;
    if (start < sentAt - CLOCK_STEP_MS || start > now) yield `wrong deadline: ${result.id}`;
  }
  for (const { type, data } of events) {
    if (type === 'reservation.expired' && Date.parse(data.expiresAt) > now) yield `expired early: ${data.id}`;
  }
}

/** Counts the shelves from the requests and what sales found, and what is promised from the reservations alone. */
function* stock(acknowledged: Acknowledged[], { stocks, reservations, movements }: State) {
  const [onHand, promised] = [new Map<string, number>(), new Map<string, number>()];
  for (const it of movements) if (it.reason === 'found') add(onHand, it.sku, it.delta);
  for (const { kind, body } of acknowledged) {
    const sign = { adjust: 1, return: 1, unship: 1, ship: -1, sell: -1 }[kind];
    if (sign) for (const line of body.lines) add(onHand, line.sku, sign * (line.delta ?? line.quantity));
  }
  for (const { status, lines } of reservations) {
    if (status !== 'held' && status !== 'confirmed') continue;
    for (const it of lines) add(promised, it.sku, it.quantity - it.fulfilled - it.released - it.shortfall);
  }
  for (const { sku, ...found } of stocks) {
    const expected = onHand.get(sku) ?? 0;
    if (found.onHand !== expected) yield `on hand differs: ${sku} has ${found.onHand}, not ${expected}`;
    if (promised.get(sku) > expected)
      yield `oversold: ${promised.get(sku)} of ${expected} ${sku} are promised`;
  }
}

/** Each transfer is of two units, of which one is received. */
function* transit(acknowledged: Acknowledged[], { stocks }: State) {
  const units = { send: 2, receive: -1, cancel: -1 };
  const expected = acknowledged.reduce((sum, { kind }) => sum + (units[kind] ?? 0), 0);
  const found = stocks[0].lots.find((it) => it.location === TRANSIT)?.onHand ?? 0;
  if (found !== expected) yield `in transit: ${found}, not ${expected}`;
}

/** Replays the ledger: at no moment was a unit promised that was not there, or promised or shipped after its recall. */
function* ledger({ movements }: State) {
  const free = new Map<string, number>();
  const recalled = new Set<string>();
  for (const { id, kind, sku, lot, location, delta, heldDelta, committedDelta } of movements) {
    const balance = `${sku} ${lot} ${location}`;
    // A shipment that is undone comes back to its order, and leaves it in the same step if it cannot ship.
    const promises = heldDelta + committedDelta > 0 && kind !== 'unfulfilled';
    add(free, balance, delta - heldDelta - committedDelta);
    if (promises && free.get(balance) < 0) yield `oversold: ${balance} in movement ${id}`;
    if ((promises || kind === 'fulfilled') && recalled.has(lot))
      yield `sold after recall: ${lot} in movement ${id}`;
    if (kind === 'lot_changed') recalled.add(lot);
  }
}

function* feedIsComplete(feed: any[], { events }: State) {
  const differs = (at: number) =>
    feed[at]?.type !== events[at]?.type || !isDeepStrictEqual(feed[at]?.data, events[at]?.data);
  const at = (feed.length > events.length ? feed : events).findIndex((_, index) => differs(index));
  if (at >= 0) yield `feed differs: at event ${at + 1} of ${events.length}`;
}

/** Every promise that the history shows to have been broken. */
export function violations(commands: Command[], feed: any[], state: State): string[] {
  const acknowledged = commands
    .map((command) => ({ ...command, result: command.answers.find(succeeded)?.body }))
    .filter(({ result }) => result);
  return [
    ...answers(commands),
    ...exactlyOnce(acknowledged, state),
    ...reservations(acknowledged, state),
    ...deadlines(acknowledged, state),
    ...stock(acknowledged, state),
    ...transit(acknowledged, state),
    ...ledger(state),
    ...feedIsComplete(feed, state),
    ...state.audit.problems.map((problem) => `audit: ${JSON.stringify(problem)}`),
  ];
}
