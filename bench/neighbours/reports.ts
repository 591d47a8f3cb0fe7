import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../bench.js';
import { expectStatus, load } from '../load.js';
import { upgradedPast } from '../migration.bench.js';
import { download, downloadPatiently, Shop, times } from './shop.js';

/** Two million past orders make five million movements. */
async function shopWithPast(bench: Bench): Promise<Shop> {
  return Shop.open(bench, await upgradedPast(bench, 0.4 * bench.options.scale));
}

export async function downloads(bench: Bench): Promise<void> {
  const shop = await shopWithPast(bench);
  const path = '/v1/exports/movements.csv';
  let bytes = 0;
  await shop.beside('A download of the whole ledger', async () => {
    bytes = await downloadPatiently(shop.product, path);
  });
  bench.report('  its size', bytes / 2 ** 20, 'MB');
  for (const count of [3, 10]) {
    await shop.beside(`${count} downloads, whose callers hang up`, () => {
      const signal = AbortSignal.timeout(bench.options.seconds * 1000);
      const hungUp = (error: unknown) => {
        if (!signal.aborted) throw error;
      };
      return Promise.all(times(count, () => download(shop.product, path, signal).catch(hungUp)));
    });
  }
  await shop.beside("10 downloads of one lot's ledger", () =>
    Promise.all(times(10, () => downloadPatiently(shop.product, `${path}?sku=TRACED&lot=OLD`))),
  );
}

export async function audits(bench: Bench): Promise<void> {
  const shop = await shopWithPast(bench);
  let slowest = 0;
  await shop.beside('10 audits', async () => {
    const all = Promise.all(times(10, () => downloadPatiently(shop.product, '/v1/audit')));
    const probing = load(
      shop.product,
      async (connection) => {
        const started = performance.now();
        expectStatus(await connection.get('/readyz'), 200);
        slowest = Math.max(slowest, performance.now() - started);
        await sleep(100);
      },
      all,
      1,
    );
    await Promise.all([all, probing]);
  });
  bench.report('  the slowest /readyz', slowest, 'ms');
}
