import { defaultDataDir } from './data-dir.js';
import { openPrivateCluster } from './private-cluster.js';
import { configFromEnvironment } from '../../platform/config.js';

/** Runs `work` on DATABASE_URL, or else on the private cluster, which is kept running meanwhile. */
export async function withDatabaseUrl<T>(
  work: (url: string) => Promise<T>,
  { databaseUrl, dataDir } = configFromEnvironment(),
): Promise<T> {
  if (databaseUrl) return work(databaseUrl);
  const cluster = await openPrivateCluster(dataDir ?? defaultDataDir());
  try {
    return await work(cluster.url);
  } finally {
    await cluster.close();
  }
}
