import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { afterTest } from '../cluster/fixtures.js';
import type { TestDatabase } from '../support/database.js';
import { CLI } from '../support/service.js';

export const run = promisify(execFile);

/** Stops it when the test ends. */
export async function started<T extends { stop(): unknown }>(starting: Promise<T>) {
  const it = await starting;
  afterTest(() => it.stop());
  return it;
}

export const stockhold = (env: object, ...args: string[]) =>
  run(process.execPath, [CLI, ...args], { env: { ...process.env, ...env } });

export const setDefault = (db: TestDatabase, setting: string) =>
  db.query(`ALTER DATABASE ${new URL(db.url).pathname.slice(1)} SET ${setting}`);
