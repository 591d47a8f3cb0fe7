import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

function recordedPid(lockFile: string): number | undefined {
  try {
    return Math.abs(Number.parseInt(readFileSync(lockFile, 'utf8'), 10)) || undefined;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** A process id outlives its process: as a zombie, or given to another program after a reboot. */
function isPostmaster(pid: number): boolean {
  try {
    const command =
      process.platform === 'linux'
        ? readFileSync(`/proc/${pid}/cmdline`, 'utf8')
        : execFileSync('ps', ['-ww', '-p', String(pid), '-o', 'command='], { encoding: 'utf8' });
    return /(^|\/)(postgres|postmaster)(\0|\s)/.test(command);
  } catch {
    return false;
  }
}

/** The id of the live server that holds a data directory. */
export function postmasterPid(dir: string): number | undefined {
  const pid = recordedPid(join(dir, 'postmaster.pid'));
  return pid !== undefined && isPostmaster(pid) ? pid : undefined;
}

export function isStopping(dir: string): boolean {
  return /^stopping/m.test(readFileSync(join(dir, 'postmaster.pid'), 'utf8'));
}

/**
 * PostgreSQL honours a lock file as long as anything has the id in it. Removing such a file is safe:
 * the server's shared memory still keeps a second one out while any backend of the first lives.
 */
export function removeStaleLock(lockFile: string): void {
  const pid = recordedPid(lockFile);
  if (pid !== undefined && !isPostmaster(pid) && recordedPid(lockFile) === pid) {
    rmSync(lockFile, { force: true });
  }
}

/** Fast shutdown: ends open sessions, writes a checkpoint and exits. */
export async function stopPostmaster(dir: string): Promise<void> {
  const pid = postmasterPid(dir);
  if (pid === undefined) return;
  process.kill(pid, 'SIGINT');
  while (postmasterPid(dir) === pid) await sleep(20);
}
