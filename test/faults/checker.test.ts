import { TestDatabase } from '../support/database.js';
import { eventually, type Service, startService } from '../support/service.js';
import { OPEN_HOLDS } from '../support/tables.js';
import { type State, stateOf, violations } from './checker.js';
import { Clients, createItems } from './clients.js';
import { type Command, History, succeeded } from './history.js';

let sound: TestDatabase;
let commands: Command[];
let feed: any[];
let state: State;

/** Runs `work` on a copy of the database as the sound run left it. */
async function onCopy<T>(work: (service: Service) => Promise<T>) {
  const url = new URL(sound.url);
  const [original, copy] = [url.pathname.slice(1), `copy_${crypto.randomUUID().slice(0, 8)}`];
  await new TestDatabase(process.env.TEST_POSTGRES_URL).query(`CREATE DATABASE ${copy} TEMPLATE ${original}`);
  const service = await startService({}, new TestDatabase(Object.assign(url, { pathname: copy }).href));
  return work(service).finally(service.stop);
}

const RECEIPT = {
  kind: 'adjust',
  method: 'POST',
  path: '/v1/stock/adjustments',
  body: { reason: 'received', lines: [{ sku: 'SOAP', delta: 5 }] },
} as const;

const sorts = (found: string[]) => [...new Set(found.map((it) => it.split(':')[0]))];

beforeAll(async () => {
  const { api, db, stop } = await startService({ role: 'all' });
  await createItems(api);
  const clients = new Clients('checker', () => [api]).start();
  ({ commands } = clients.history);
  await eventually(() => {
    const kinds = commands.filter(({ answers }) => answers.some(succeeded)).map(({ kind }) => kind);
    expect(new Set(kinds).size).toBe(14);
  });
  await clients.stop();
  await eventually(async () => {
    expect(await db.query(OPEN_HOLDS)).toEqual([]);
  });
  await clients.readFeed(api);
  [sound, feed, state] = [db, clients.feed, await stateOf(api, db)];
  await stop();
}, 120_000);

test('a sound history passes', () => {
  expect(violations(commands, feed, state)).toEqual([]);
});

test('a write that was acknowledged and lost is caught', async () => {
  // As after failover to a standby that was behind.
  const history = new History();
  await onCopy(({ api }) => history.send(RECEIPT, () => api));
  const found = violations([...commands, ...history.commands], feed, state);
  expect(sorts(found)).toEqual(['lost', 'on hand differs']);
});

test('a command that took effect twice is caught', async () => {
  const history = new History();
  const after = await onCopy(async ({ api, db }) => {
    // As if the first attempt's answer never arrived, and the retry's key were not recognised.
    await api.post(RECEIPT.path, RECEIPT.body);
    await history.send(RECEIPT, () => api);
    return stateOf(api, db);
  });
  const found = violations([...commands, ...history.commands], after.events, after);
  expect(sorts(found)).toEqual(['unacknowledged', 'on hand differs']);
});

test('a refused command that took effect is caught', () => {
  const shipment = commands.findLast(({ kind, answers }) => kind === 'ship' && answers.some(succeeded));
  const told = commands.map((it) => (it === shipment ? { ...it, answers: [{ status: 409 }] } : it));
  expect(sorts(violations(told, feed, state))).toContain('unacknowledged');
});

test('a unit promised twice is caught', () => {
  const first = state.movements.find((it) => it.heldDelta > 0);
  const movements = state.movements.map((it) => (it === first ? { ...it, heldDelta: 1_000 } : it));
  expect(sorts(violations(commands, feed, { ...state, movements }))).toEqual(['oversold']);
});

test('a hold that expired before its deadline is caught', () => {
  const { id } = state.reservations.find((it) => it.status === 'released');
  const expiresAt = new Date(Date.now() + 1_800_000).toISOString();
  const events = [...state.events, { type: 'reservation.expired', data: { id, expiresAt } }];
  expect(sorts(violations(commands, events, { ...state, events }))).toContain('expired early');
});

test('a gap in the feed is caught', () => {
  expect(sorts(violations(commands, feed.toSpliced(5, 1), state))).toEqual(['feed differs']);
});
