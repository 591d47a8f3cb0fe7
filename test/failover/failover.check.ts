import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { tempDir } from '../cluster/fixtures.js';
import { stateOf, violations } from '../faults/checker.js';
import { Clients, createItems } from '../faults/clients.js';
import { isUnknown, succeeded } from '../faults/history.js';
import { stockhold } from '../outside/fixtures.js';
import { Api, ok } from '../support/api.js';
import { eventually, spawnService } from '../support/service.js';
import { HOLDS_DUE_SOON } from '../support/tables.js';
import { type Member, Patroni } from './patroni.js';
import { Sentinels } from './sentinels.js';

// One run in steps, each of which leaves the cluster whole for the next.

const TARGET_SECONDS = 5;
const STEP_MS = 240_000;

const [patroni, sentinels] = [new Patroni(), new Sentinels()];
let processes: Awaited<ReturnType<typeof spawnService>>[] = [];
let apis: Api[] = [];
let DATABASE_URL: string;
const clients = new Clients(process.env.FAULT_SEED ?? '1', () => apis);
const timings: string[] = [];

beforeAll(async () => {
  await Promise.all([patroni.start(), sentinels.start()]);
  const { db } = await patroni.primary();
  await db.query('CREATE ROLE shop LOGIN');
  await db.query('GRANT CREATE ON DATABASE postgres TO shop');
  DATABASE_URL = patroni.url('shop', 'postgres');
  const start = (role: string, REDIS_URL?: string) =>
    spawnService({ DATABASE_URL, DATABASE_READ_URL: DATABASE_URL, REDIS_URL }, ['serve', '--role', role]);
  // The last has its queue in PostgreSQL.
  processes = await Promise.all([
    ...['api', 'api', 'worker'].map((role) => start(role, sentinels.url)),
    start('all'),
  ]);
  const { key } = await processes[0].api.as('admin', 'shop');
  apis = processes.toSpliced(2, 1).map(({ api }) => new Api(api.url, key));
  await createItems(apis[0]);
  clients.start();
}, STEP_MS);

afterAll(async () => {
  clients.history.abandon();
  await Promise.all(processes.map((it) => it.stop('SIGKILL')));
  await Promise.all([clients.stop(), patroni.stop(), sentinels.stop()]);
  process.stdout.write(`Back in service, from the promotion:\n${timings.join('\n')}\n`);
});

/** The times are printed and not asserted, since they depend on the machine. */
async function timed(what: string, work: Promise<unknown>) {
  const started = performance.now();
  await work;
  const seconds = (performance.now() - started) / 1000;
  const verdict = seconds <= TARGET_SECONDS ? 'met' : 'MISSED';
  timings.push(`  ${what.padEnd(24)}${seconds.toFixed(2)} s   target ≤ ${TARGET_SECONDS}: ${verdict}`);
}

const allServe = () => Promise.all(apis.map((api) => clients.probe(api)));
const metricsOf = async (api: Api): Promise<string> => ok(api.get('/metrics'));

async function failOver(what: string, old: Member) {
  const next = await patroni.primary(patroni.othersThan(old));
  await timed(what, allServe());
  // The PostgreSQL queue has moved too: its workers go on taking jobs.
  const sweep = 'SELECT max(added_at_ms) AS added FROM stockhold_queue.job';
  await eventually(async () => expect(await metricsOf(apis[2])).toContain('stockhold_queue_up 1'));
  const [before] = await next.db.query(sweep);
  await eventually(async () => expect((await next.db.query(sweep))[0].added).toBeGreaterThan(before.added));
}

const step = (name: string, work: (primary: Member) => Promise<void>) =>
  test(
    name,
    async () => {
      await sleep(1_000);
      await work(await patroni.primary());
      await patroni.healthy();
      await allServe();
    },
    STEP_MS,
  );

step('a killed primary', async (old) => {
  expect(await metricsOf(apis[0])).toContain('stockhold_replication_unsafe 0');
  old.freeze()('SIGKILL');
  await failOver('killed primary', old);
  // Commands find the primary too.
  expect((await stockhold({ DATABASE_URL }, 'backup', join(tempDir(), 'dump'))).stdout).toMatch(/Backed up/);
  await old.start();
});

step('a switchover', async (old) => {
  const body = JSON.stringify({ leader: old.name, candidate: patroni.othersThan(old)[0].name });
  const asked = fetch(`${old.api}/switchover`, { method: 'POST', body });
  await failOver('switchover', old);
  expect(await (await asked).text()).toMatch(/^Success/);
});

step('a frozen primary that comes back', async (old) => {
  const send = old.freeze();
  await failOver('frozen primary', old).finally(() => send('SIGCONT'));
  await eventually(
    async () => expect(await old.db.query('SELECT pg_is_in_recovery() AS it')).toEqual([{ it: true }]),
    90_000,
  );
});

step('a lagging standby', async (primary) => {
  const [lagging, sound] = patroni.othersThan(primary);
  const usable = (member: Member, value: number) =>
    eventually(async () => {
      for (const api of apis)
        expect(await metricsOf(api)).toContain(`usable{server="${member.host}"} ${value}`);
    });
  await usable(lagging, 1);
  // It goes on receiving the log, and stops replaying it. Patroni would undo pg_wal_replay_pause().
  const [{ pid }] = await lagging.db.query(`SELECT pid FROM pg_stat_activity WHERE backend_type = 'startup'`);
  process.kill(pid, 'SIGSTOP');
  const sku = randomUUID();
  await apis[0].item(sku);
  await sleep(1_100);
  for (const api of [...apis, ...apis]) {
    expect(await ok(api.get(`/v1/availability?sku=${sku}`))).toMatchObject({ data: [{ available: 0 }] });
  }
  await Promise.all([usable(lagging, 0), usable(sound, 1)]);
  process.kill(pid, 'SIGCONT');
  await usable(lagging, 1);
});

step('a killed Redis master', async () => {
  await sentinels.master.crash();
  await allServe();
  await sentinels.promoted();
  // Only a worker that has a job takes its lock.
  const monitor = await new Redis(sentinels.replica.url, { lazyConnect: true }).monitor();
  const jobTaken = new Promise((resolve) =>
    monitor.on('monitor', (_time, [, key]) => key?.endsWith(':lock') && resolve(key)),
  );
  await timed('killed Redis master', jobTaken).finally(() => monitor.disconnect());
  for (const api of apis)
    await eventually(async () => expect(await metricsOf(api)).toContain('stockhold_queue_up 1'));
});

step('through it all, what was acknowledged happened once and nothing else did', async ({ db }) => {
  await clients.stop();
  await eventually(async () => expect(await db.query(HOLDS_DUE_SOON)).toEqual([]));
  await clients.readFeed(apis[0]);
  const { commands } = clients.history;
  expect(violations(commands, clients.feed, await stateOf(apis[0], db)).slice(0, 20)).toEqual([]);
  expect(processes.map(({ child }) => child.exitCode)).toEqual([null, null, null, null]);

  const acknowledged = commands.filter(({ answers }) => answers.some(succeeded));
  const retried = acknowledged.filter(({ answers }) => answers.some(isUnknown));
  expect(retried.length).toBeGreaterThan(0);
  timings.push(
    `${acknowledged.length} commands acknowledged, ${retried.length} of them after an unknown outcome.`,
  );
});
