import { setMaxListeners } from 'node:events';
import type { INestApplicationContext } from '@nestjs/common';
import { type Client, createClient, type Schemas, unwrap } from '../../../packages/client/src/index.js';
import { Database } from '../../platform/database/database.js';
import { makeUpPast } from './past.js';
import { stageIncidents, stageTrade, stockPharmacy } from './pharmacy.js';
import { Traffic } from './traffic.js';

/** Fills the service with a pharmacy, says how to reach it, and keeps it busy until `stop`. */
export async function runDemo(
  url: string,
  adminKey: string,
  app: INestApplicationContext,
  stop: Promise<void>,
): Promise<void> {
  const admin = createClient({ url, key: adminKey });
  const clientFor = async (newKey: Schemas['NewKey']): Promise<Client> =>
    createClient({ url, key: (await unwrap(admin.createKey(newKey))).secret! });
  const shop = await clientFor({ client: 'web-shop', scope: 'checkout' });
  const traffic = new Traffic(shop, await clientFor({ client: 'warehouse', scope: 'warehouse' }));
  await stockPharmacy(admin);
  await stageIncidents(admin, shop);
  await stageTrade(admin, shop);
  await makeUpPast(app.get(Database));
  await traffic.open();

  console.log(
    [
      `Admin key: ${adminKey}`,
      `The demo pharmacy is listening on ${url}`,
      `Open that address and sign in with the key; the API is described at ${url}/docs.`,
      "The chart's past week is made up; all else happens as you watch.",
      'Ctrl-C stops the demo and removes its data.',
    ].join('\n'),
  );
  const stopping = new AbortController();
  // Every open cart waits on it.
  setMaxListeners(0, stopping.signal);
  void stop.then(() => stopping.abort());
  await traffic.run(stopping.signal, (error) => console.error(String(error)));
}
