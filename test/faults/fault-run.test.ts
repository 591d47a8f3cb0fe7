import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '../../src/platform/time.js';
import { eventually } from '../support/service.js';
import { HOLDS_DUE_SOON } from '../support/tables.js';
import { stateOf, violations } from './checker.js';
import { Clients, createItems } from './clients.js';
import { Deployment } from './deployment.js';
import { FAULTS, type Scene } from './faults.js';
import { isUnknown, succeeded } from './history.js';
import { Random } from './random.js';

const SOAK_MS = Number(process.env.SOAK_SECONDS ?? 0) * 1000;
/** Fixes the faults, their order and the clients' choices. How processes interleave still varies. */
const SEED = process.env.FAULT_SEED ?? String(SOAK_MS > 0 ? Date.now() : 1);
/** Only tells stuck from slow. The times themselves are printed. */
const STUCK_MS = 60_000;

const deployment = new Deployment();
const clients = new Clients(SEED, deployment.apis);
const timings = new Map<string, number[]>();

async function unlessStuck(what: string, work: Promise<unknown>) {
  if (!(await within(STUCK_MS, Promise.all([work])))) throw new Error(`stuck: ${what}`);
}

async function timed(what: string, work: () => Promise<unknown>) {
  const started = performance.now();
  await unlessStuck(what, work());
  timings.set(what, [...(timings.get(what) ?? []), performance.now() - started]);
}

const allServe = () => Promise.all(deployment.apis().map((api) => clients.probe(api)));

function tally() {
  const { commands } = clients.history;
  const acknowledged = commands.filter(({ answers }) => answers.some(succeeded));
  return {
    kinds: new Set(acknowledged.map(({ kind }) => kind)),
    acknowledged: acknowledged.length,
    refused: commands.length - acknowledged.length,
    retried: commands.filter(({ answers }) => answers.some(isUnknown)).length,
    // The only word of their success came from a replay.
    settledByKey: acknowledged.filter(({ answers }) => answers.filter(succeeded).every((it) => it.replayed))
      .length,
  };
}

afterAll(async () => {
  clients.history.abandon();
  await deployment.stop();
  await clients.stop();
  const { acknowledged, refused, retried, settledByKey } = tally();
  const rows = [...timings].map(([what, ms]) => {
    const [longest, target] = [Math.max(...ms) / 1000, what.includes('frozen') ? 10 : 5];
    const verdict = `target ≤ ${target}: ${longest <= target ? 'met' : 'MISSED'}`;
    return `  ${what.padEnd(52)}${String(ms.length).padStart(3)} × ${longest.toFixed(2)} s   ${verdict}`;
  });
  process.stdout.write(
    `Fault run, FAULT_SEED=${SEED}: ${acknowledged} commands acknowledged and ${refused} refused; ${retried} ` +
      `retried after an unknown outcome, ${settledByKey} of them already done. Longest times:\n${rows.sort().join('\n')}\n`,
  );
});

test(
  'through every fault, what was acknowledged happened once and nothing else did',
  async () => {
    const scene: Scene = { deployment, clients, random: new Random(SEED), timed };
    await deployment.start();
    await createItems(deployment.apis()[0]);
    clients.start();
    await timed('checkout while Redis is down', allServe);
    await deployment.redis.start();

    // Every fault once, and in a soak again and again until the time is up.
    const end = performance.now() + SOAK_MS;
    for (let round = 0; round === 0 || performance.now() < end; round++) {
      for (const [name, fault] of scene.random.shuffled(Object.entries(FAULTS))) {
        if (round > 0 && performance.now() > end) break;
        await sleep(scene.random.int(300, 900));
        await unlessStuck(name, fault(scene));
        await timed(`recovery from ${name}`, allServe);
      }
    }

    await unlessStuck('the last orders', clients.stop());
    const { db } = deployment;
    const [api] = deployment.apis();
    await eventually(async () => {
      expect(await db.query(HOLDS_DUE_SOON)).toEqual([]);
    });
    await clients.readFeed(api);
    const { commands } = clients.history;
    const state = await stateOf(api, db);
    const found = violations(commands, clients.feed, state);
    if (found.length > 0) {
      const file = join(mkdtempSync(join(tmpdir(), 'stockhold-history-')), 'history.json');
      writeFileSync(file, JSON.stringify({ found, commands, state }));
      const logs = deployment.nodes.map(
        (node) => node.process.output().match(/.*"level":"error".*/)?.[0] ?? '',
      );
      throw new Error([`The history is in ${file}.`, ...found.slice(0, 20), ...logs].join('\n'));
    }
    expect(deployment.nodes.flatMap((node) => node.crash ?? [])).toEqual([]);

    // A run in which these never happened would have shown nothing.
    const { kinds, refused, settledByKey } = tally();
    expect(kinds.size).toBe(14);
    expect(refused).toBeGreaterThan(0);
    expect(settledByKey).toBeGreaterThan(0);
  },
  SOAK_MS + 600_000,
);
