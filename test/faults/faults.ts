import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { within } from '../../src/platform/time.js';
import type { Clients } from './clients.js';
import { type Deployment, type Node, promote, synchronousStandby } from './deployment.js';
import type { Random } from './random.js';

export interface Scene {
  deployment: Deployment;
  clients: Clients;
  random: Random;
  /** Records how long `work` takes. */
  timed(what: string, work: () => Promise<unknown>): Promise<void>;
}

const HOUR_MS = 3_600_000;

const anyServer = ({ deployment, random }: Scene) => random.pick(deployment.servers);

async function kill({ random }: Scene, node: Node) {
  // A worker has a batch only when it is the first to reach an overdue hold.
  const batch = await within(node.role === 'worker' ? 3_000 : 30_000, node.proxy.catchNextCommit());
  if (random.percent(50)) await batch?.commitUnheard();
  await node.process.stop('SIGKILL');
  batch?.cut();
  node.proxy.disarm();
  await node.start();
}

const freeze = (inMidMessage: boolean) => async (scene: Scene) => {
  const { deployment, clients, random, timed } = scene;
  const [frozen, other] = random.shuffled(deployment.servers);
  const batch = await frozen.proxy.catchNextCommit();
  frozen.signal('SIGSTOP');
  if (inMidMessage) batch.stopInMidMessage();
  await timed('others blocked by a frozen process', () => clients.probe(deployment.apiOf(other)));
  frozen.signal('SIGCONT');
  batch.resume();
};

const cut = (afterCommit: boolean) => async (scene: Scene) => {
  for (let count = 0; count < 5; count++) {
    const batch = await anyServer(scene).proxy.catchNextCommit();
    if (afterCommit) await batch.commitUnheard();
    batch.cut();
  }
};

/** Each resolves when its cause has ended. */
export const FAULTS: Record<string, (scene: Scene) => Promise<void>> = {
  'kill -9 of an API in mid-batch': (scene) => kill(scene, anyServer(scene)),

  'kill -9 of the worker': (scene) =>
    kill(
      scene,
      scene.deployment.nodes.find((node) => node.role === 'worker'),
    ),

  'SIGSTOP between statements': freeze(false),

  'SIGSTOP in mid-message': freeze(true),

  'connection cut before commit': cut(false),

  'connection cut after commit': cut(true),

  async SIGTERM(scene) {
    const node = anyServer(scene);
    expect(await node.process.stop('SIGTERM')).toBe(0);
    await node.start();
  },

  async 'clocks an hour off'({ deployment, random }) {
    const shift = random.pick([HOUR_MS, -HOUR_MS]);
    const [, api, worker] = deployment.nodes;
    [api.clockShiftMs, worker.clockShiftMs] = [shift, -shift];
    await Promise.all([api, worker].map((node) => node.process.stop().then(() => node.start())));
    const believed = Date.parse(/The clock says (\S+)/.exec(api.process.output())[1]);
    expect(Math.round((believed - Date.now()) / HOUR_MS)).toBe(shift / HOUR_MS);
  },

  async 'PostgreSQL crash'({ deployment, random }) {
    await deployment.postgres.crash();
    await sleep(random.int(200, 1_500));
    await deployment.postgres.start();
  },

  async 'silent partition of one process'(scene) {
    const { proxy } = anyServer(scene);
    // Its locks stay behind, on a connection that the server thinks is alive.
    await proxy.catchNextCommit();
    proxy.partition();
    await sleep(scene.random.int(6_000, 7_000));
    proxy.leadTo();
  },

  /** The old primary vanishes without a word, and the address moves before the standby is promoted. */
  async 'failover to a synchronous standby'({ deployment }) {
    const old = deployment.postgres;
    const standby = (deployment.postgres = await synchronousStandby(old));
    for (const { proxy } of deployment.nodes) proxy.partition();
    await old.stop();
    for (const { proxy } of deployment.nodes) proxy.leadTo(standby.port);
    await sleep(500);
    await promote(standby);
  },

  async 'Redis killed'({ deployment, clients, timed }) {
    await deployment.redis.crash();
    await sleep(1_000);
    await timed('checkout while Redis is down', () => clients.probe(deployment.apis()[0]));
    await deployment.redis.start();
  },

  async 'Redis emptied'({ deployment }) {
    const redis = new Redis(deployment.redis.url);
    await redis.flushall();
    redis.disconnect();
  },
};
