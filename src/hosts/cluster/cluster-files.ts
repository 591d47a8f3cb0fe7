import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { findInstallations, installAdvice, type Installation, newestServer } from './binaries.js';
import { initialise, type Server, serverAccount } from './postgres-server.js';

function installationFor(dir: string): Installation {
  const versionFile = join(dir, 'PG_VERSION');
  // Root sees into any directory; to others, someone else's cluster would look like no cluster.
  if (process.getuid?.() !== 0 || existsSync(versionFile)) assertOwnData(dir);
  if (!existsSync(versionFile)) {
    throw new Error(
      `${dir} is not a PostgreSQL cluster. It was left untouched. ` +
        'Move it away, or set STOCKHOLD_DATA_DIR to another directory.',
    );
  }
  const major = Number.parseInt(readFileSync(versionFile, 'utf8'), 10);
  const match = findInstallations('postgres').find((installation) => installation.major === major);
  if (match) return match;
  throw new Error(
    `The data in ${dir} needs PostgreSQL ${major}, which is not installed. It was left untouched. ` +
      `${installAdvice('postgresql', major)} To change version after that, run "stockhold backup FILE", ` +
      'then "stockhold restore FILE" with STOCKHOLD_DATA_DIR set to a new directory.',
  );
}

function assertOwnData(dir: string): void {
  const { uid } = statSync(dir);
  if (uid === (serverAccount()?.uid ?? process.getuid?.())) return;
  throw new Error(
    `The data in ${dir} belongs to another user (id ${uid}). Run Stockhold as the user who first ` +
      'started it there, or set STOCKHOLD_DATA_DIR to another directory.',
  );
}

function makeDataDir(dataDir: string): string {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    return realpathSync(dataDir);
  } catch (cause) {
    throw new Error(
      `Cannot use ${dataDir} as the data directory (${(cause as Error).message}). ` +
        'Set STOCKHOLD_DATA_DIR to a directory that you can write to.',
      { cause },
    );
  }
}

/** Finds the cluster in `dataDir` and the programs of its version, or creates it with the newest. */
export async function prepareCluster(dataDir: string): Promise<Server> {
  const root = makeDataDir(dataDir);
  const paths = { dir: join(root, 'postgres'), log: join(root, 'postgres.log') };
  if (existsSync(paths.dir)) return { ...paths, installation: installationFor(paths.dir) };
  const server = { ...paths, installation: newestServer() };
  await initialise(server, ['--auth-local=trust', '--auth-host=reject', '--data-checksums']);
  return server;
}
