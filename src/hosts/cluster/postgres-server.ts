import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, closeSync, mkdtempDisposableSync, openSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Installation } from './binaries.js';

export const SUPERUSER = 'postgres';

/** A data directory, the programs that can run it, and the file that takes their output. */
export interface Server {
  installation: Installation;
  dir: string;
  log: string;
}

/** PostgreSQL refuses to run as root, so root runs it as `postgres`. Others run it as themselves. */
export function serverAccount(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'postgres'], { stdio: 'pipe' }).toString());
  try {
    return { uid: id('-u'), gid: id('-g') };
  } catch {
    throw new Error(
      'PostgreSQL cannot run as root, and there is no "postgres" account to run it as. ' +
        'Run Stockhold as an ordinary user, or add the account with "useradd --system postgres".',
    );
  }
}

export function giveToServerAccount(path: string): void {
  const account = serverAccount();
  if (account) chownSync(path, account.uid, account.gid);
}

/**
 * The data directory as the server names it. The `postgres` account cannot walk through a closed parent
 * such as root's home, so root hands it the directory already open and changes nobody's permissions.
 */
export function dirAsServerSees(dir: string): string {
  return process.getuid?.() === 0 && process.platform === 'linux' ? '/proc/self/fd/3' : dir;
}

function spawnOnData({ installation, dir, log }: Server, program: string, args: string[]): ChildProcess {
  const account = serverAccount();
  const output = openSync(log, 'a', 0o600);
  const data = openSync(dir, 'r');
  try {
    return spawn(join(installation.bin, program), ['-D', dirAsServerSees(dir), ...args], {
      ...account,
      cwd: '/',
      // Neither the service's secrets nor the user's PG* variables belong in the server.
      env: { PATH: process.env.PATH, LC_ALL: 'C', TZ: 'UTC' },
      stdio: ['ignore', output, output, data],
      // In a process group of its own, it outlives Ctrl-C while the service drains.
      detached: true,
    });
  } finally {
    closeSync(output);
    closeSync(data);
  }
}

export function failureWithLog(summary: string, log: string): Error {
  const tail = readFileSync(log, 'utf8').trimEnd().split('\n').slice(-8).join('\n');
  return new Error(`${summary} The end of ${log}:\n${tail}`);
}

/** Builds the data directory under another name, so that it appears whole or not at all. */
export async function initialise(server: Server, initdbArgs: string[]): Promise<void> {
  using draft = mkdtempDisposableSync(`${server.dir}.new-`);
  try {
    giveToServerAccount(draft.path);
    const args = ['-U', SUPERUSER, '-E', 'UTF8', '--locale=C', ...initdbArgs];
    const [code] = (await once(spawnOnData({ ...server, dir: draft.path }, 'initdb', args), 'exit')) as [
      number,
    ];
    if (code !== 0) throw failureWithLog('PostgreSQL could not create its data directory.', server.log);
    renameSync(draft.path, server.dir);
  } catch (error) {
    // Another process got there first; its directory is as good as ours.
    if ((error as NodeJS.ErrnoException).code !== 'ENOTEMPTY') throw error;
  }
}

export function launch(server: Server, settings: Record<string, string>): ChildProcess {
  const args = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
  const child = spawnOnData(server, 'postgres', args);
  child.unref();
  return child;
}
