import envPaths from 'env-paths';

/** The platform's per-user data directory. Root's serves too: see `spawnOnData`. */
export function defaultDataDir(): string {
  return envPaths('stockhold', { suffix: '' }).data;
}
