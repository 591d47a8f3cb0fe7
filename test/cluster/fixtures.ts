import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { openPrivateCluster } from '../../src/hosts/cluster/private-cluster.js';

const undo: (() => unknown)[] = [];

export function afterTest(step: () => unknown) {
  undo.push(step);
}

afterEach(async () => {
  for (const step of undo.splice(0).reverse()) await step();
});

export function tempDir(): string {
  // Not the user's own temporary directory, which other accounts may be unable to enter.
  const dir = realpathSync(mkdtempSync('/tmp/stockhold-test-cluster-'));
  afterTest(() => rmSync(dir, { recursive: true, force: true }));
  return dir;
}

export async function open(...args: Parameters<typeof openPrivateCluster>) {
  const cluster = await openPrivateCluster(...args);
  afterTest(() => cluster.close());
  return cluster;
}

export async function sql(url: string, text: string): Promise<any[]> {
  const client = new pg.Client(url);
  client.on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + 30_000;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

export function hidePostgres() {
  const before = process.env.POSTGRES_BIN_DIR;
  process.env.POSTGRES_BIN_DIR = tempDir();
  afterTest(() => {
    if (before === undefined) delete process.env.POSTGRES_BIN_DIR;
    else process.env.POSTGRES_BIN_DIR = before;
  });
}
