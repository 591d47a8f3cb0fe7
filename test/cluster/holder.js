// Opens the private cluster as a process of its own, for tests to signal and kill.
import { join } from 'node:path';
import pg from 'pg';
import { runnerImport } from 'vite';

const [dataDir, uid] = process.argv.slice(2);
const { module } = await runnerImport(
  join(import.meta.dirname, '../../src/hosts/cluster/private-cluster.ts'),
);

// Only now, because an ordinary user may be unable to read the checkout.
if (uid) {
  process.setgroups([]);
  process.setgid(Number(uid));
  process.setuid(Number(uid));
}

try {
  const cluster = await module.openPrivateCluster(dataDir);
  process.once('SIGINT', async () => {
    const client = new pg.Client(cluster.url);
    await client.connect();
    await client.query('CREATE TABLE written_while_draining ()');
    await client.end();
    await cluster.close();
  });
  process.once('SIGTERM', cluster.close);
  console.log(JSON.stringify({ url: cluster.url, owned: cluster.owned }));
} catch (error) {
  console.log(JSON.stringify({ error: error.message }));
}
