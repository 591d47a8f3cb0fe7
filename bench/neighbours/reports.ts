import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench } from '../bench.js';
import { expectStatus, load } from '../load.js';
import { sizeOf, upgradedPast } from '../migration.bench.js';
import { download, downloadPatiently, Shop, times } from './shop.js';

export const shopWithPast = async (bench: Bench): Promise<Shop> =>
  Shop.open(bench, await upgradedPast(bench));

/** The instant by which this share of the past orders had been made. They are a second apart. */
export async function pastInstant(bench: Bench, shop: Shop, share: number): Promise<string> {
  const { data } = await shop.product.call<{ data: [{ createdAt: string }] }>(
    'GET',
    '/v1/reservations?first=oldest&limit=1',
  );
  const seconds = share * sizeOf(bench.options.scale).reservations;
  return new Date(Date.parse(data[0].createdAt) + seconds * 1000).toISOString();
}

/** At full scale the month is 30 days, has half of all orders, and ended three days ago. */
export async function monthEnd(bench: Bench): Promise<void> {
  const shop = await shopWithPast(bench);
  const [from, to] = [await pastInstant(bench, shop, 0.43), await pastInstant(bench, shop, 0.948)];
  for (const [title, path] of Object.entries({
    "Last month's summary, as a file": `/v1/exports/summary.csv?from=${from}&to=${to}`,
    'Its first page': `/v1/movements/summary?from=${from}&to=${to}`,
    'The stock as of its end': `/v1/exports/stock.csv?asOf=${to}`,
    'The stock as of its start': `/v1/exports/stock.csv?asOf=${from}`,
  }))
    await shop.beside(title, () => downloadPatiently(shop.product, path), { withinSeconds: 10 });
}

export async function downloads(bench: Bench): Promise<void> {
  const shop = await shopWithPast(bench);
  const path = '/v1/exports/movements.csv';
  let bytes = 0;
  const [from, to] = [await pastInstant(bench, shop, 0.5), await pastInstant(bench, shop, 0.6)];
  await shop.beside('A download of a tenth of the ledger', async () => {
    bytes = await downloadPatiently(shop.product, `${path}?from=${from}&to=${to}`);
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
    Promise.all(
      times(10, () => downloadPatiently(shop.product, `${path}?sku=TRACED&lot=OLD&from=${from}&to=${to}`)),
    ),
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
