import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { backUp, restore } from '../../src/hosts/cluster/backup.js';
import { TestDatabase } from '../support/database.js';
import { startPostgres } from '../support/servers.js';
import { eventually, startService } from '../support/service.js';
import { OPEN_HOLDS } from '../support/tables.js';
import { Clients, createItems } from './clients.js';
import { succeeded } from './history.js';

const cleanUps: (() => unknown)[] = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
});

test('a backup taken under load restores into a new cluster, passes the audit, and its holds expire', async () => {
  const directory = mkdtempSync(join(tmpdir(), 'stockhold-backup-'));
  const file = join(directory, 'stock.dump');
  const [source, cluster] = await Promise.all([startService({ role: 'all' }), startPostgres()]);
  cleanUps.push(() => rmSync(directory, { recursive: true }), cluster.stop, source.stop);
  await createItems(source.api);
  await source.api.item('KEPT', {}, 3);
  const hold = await source.api.hold({ KEPT: 3 }, { ttlSeconds: 600 });

  const clients = new Clients('backup', () => [source.api]).start();
  const { commands } = clients.history;
  await eventually(() => expect(commands.length).toBeGreaterThan(200));
  const done = commands.filter(({ answers }) => answers.some(succeeded));
  const sentBefore = commands.length;
  await backUp(source.db.url, file);
  const sentMeanwhile = commands.length - sentBefore;
  await clients.stop();
  expect(sentMeanwhile).toBeGreaterThan(0);

  await restore(cluster.url, file);
  const { api, db, stop } = await startService({ role: 'all' }, new TestDatabase(cluster.url));
  cleanUps.push(stop);
  expect(await api.audit()).toEqual({ ok: true, problems: [] });
  expect(await api.stock('KEPT')).toMatchObject({ held: 3, available: 0 });
  for (const command of done) {
    const { body } = command.answers.find(succeeded);
    expect(await clients.history.attempt(command, api)).toMatchObject({ body, replayed: true });
  }

  // The jobs that would have expired them were left behind with the old cluster.
  await db.advance(3_600);
  await eventually(async () => {
    expect(await db.query(OPEN_HOLDS)).toEqual([]);
  });
  expect((await db.events('reservation.expired')).map(({ data }) => data.id)).toContain(hold.id);
  expect(await api.stock('KEPT')).toMatchObject({ held: 0, available: 3 });
  expect(await api.audit()).toEqual({ ok: true, problems: [] });
}, 120_000);
