import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

const OLDEST_MAJOR = 14;

/** Debian, Homebrew and the PostgreSQL project's RPMs keep each major version off the PATH. */
const VERSIONED_ROOTS = ['/usr/lib/postgresql', '/opt/homebrew/opt', '/usr/local/opt', '/usr'];
const VERSIONED_NAME = /^(\d+|postgresql(@\d+)?|pgsql-\d+)$/;

export interface Installation {
  bin: string;
  major: number;
}

function candidateDirs(): string[] {
  if (process.env.POSTGRES_BIN_DIR) return [process.env.POSTGRES_BIN_DIR];
  const versioned = VERSIONED_ROOTS.filter((root) => existsSync(root)).flatMap((root) =>
    readdirSync(root)
      .filter((name) => VERSIONED_NAME.test(name))
      .map((name) => join(root, name, 'bin')),
  );
  return [...versioned, ...(process.env.PATH ?? '').split(delimiter).filter(Boolean)];
}

function majorOf(program: string): number {
  try {
    const banner = execFileSync(program, ['--version'], { encoding: 'utf8', stdio: 'pipe' });
    return Number(/\(PostgreSQL\) (\d+)/.exec(banner)?.[1]);
  } catch {
    // A broken installation must not hide a working one.
    return NaN;
  }
}

/** The supported installations that hold `program`, oldest first. */
export function findInstallations(program: 'postgres' | 'pg_dump' | 'pg_restore'): Installation[] {
  const dirs = candidateDirs()
    .map((dir) => join(dir, program))
    .filter((file) => existsSync(file))
    .map((file) => dirname(realpathSync(file)));
  return [...new Set(dirs)]
    .filter((bin) => existsSync(join(bin, program)))
    .map((bin) => ({ bin, major: majorOf(join(bin, program)) }))
    .filter(({ major }) => major >= OLDEST_MAJOR)
    .sort((a, b) => a.major - b.major);
}

export function installAdvice(debianPackage: 'postgresql' | 'postgresql-client', major?: number): string {
  const commands =
    major === undefined
      ? `"sudo apt-get install ${debianPackage}" or "brew install postgresql@18"`
      : `"sudo apt-get install ${debianPackage}-${major}" (apt.postgresql.org has every version) ` +
        `or "brew install postgresql@${major}"`;
  const override = process.env.POSTGRES_BIN_DIR;
  return override
    ? `Only POSTGRES_BIN_DIR (${override}) was searched: correct or unset it. To install, run ${commands}.`
    : `Run ${commands}, or set POSTGRES_BIN_DIR to the directory that holds its programs.`;
}

export function newestServer(): Installation {
  const newest = findInstallations('postgres').at(-1);
  if (newest) return newest;
  throw new Error(
    `PostgreSQL ${OLDEST_MAJOR} or later is not installed. ${installAdvice('postgresql')} ` +
      'To use a server of your own instead, set DATABASE_URL.',
  );
}
