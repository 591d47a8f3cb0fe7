import { setTimeout as sleep } from 'node:timers/promises';
import { type Bench, type Stocked, timed } from './bench.js';
import { load, reserving } from './load.js';
import { catalogue, HOT, PLENTY, race } from './race.js';

const SERIALS = 50_000;

const one = (sku: string) => reserving(() => [{ sku, quantity: 1 }]);

const lotsOf = (sku: string, count: number, delta: number): Stocked[] =>
  Array.from({ length: count }, (_, index) => ({
    sku,
    delta,
    lot: `L${index}`,
    expiresOn: `${2080 + (index % 10)}-0${1 + (index % 9)}`,
  }));

export default async function lots(bench: Bench): Promise<void> {
  const product = await bench.product(await bench.database());
  await bench.stock(product, catalogue(0));
  await bench.stock(product, [...lotsOf('LOTS', 1_000, 2_000), ...lotsOf('RECALL', 2, PLENTY)], {
    tracking: 'lot',
  });

  const work = { plain: one(HOT), '1,000 lots': one('LOTS') };
  const rates = await race(bench, 'One hot item', { plain: product, '1,000 lots': product }, work);
  bench.report('  1,000 lots as a share of plain', (100 * rates['1,000 lots'].rate) / rates.plain.rate, '%', {
    atLeast: 50,
  });

  // A timed run would sell every serial number, so these runs are counted.
  await bench.stock(product, lotsOf('SERIALS', SERIALS, 1), { tracking: 'serial' });
  await load(product, one('SERIALS'), { count: SERIALS * 0.1 });
  const [plain, serials] = [
    await load(product, one(HOT), { count: SERIALS * 0.8 }),
    await load(product, one('SERIALS'), { count: SERIALS * 0.8 }),
  ];
  bench.report('  50,000 serial numbers', serials.rate, '/s');
  bench.report('  as a share of plain', (100 * serials.rate) / plain.rate, '%', { atLeast: 50 });

  await load(product, one('RECALL'), { count: 10_000 });
  const heldOnNextLot = async () =>
    (await product.call<{ data: [{ held: number }] }>('GET', '/v1/lots?sku=RECALL&lot=L1')).data[0].held;
  const recall = await timed(async () => {
    await product.call('PATCH', '/v1/items/RECALL/lots/L0', { status: 'recalled' });
    while ((await heldOnNextLot()) < 10_000) await sleep(50);
  });
  bench.report('Recall of a lot with 10,000 open holds, until all have moved', recall, 'ms', {
    atMost: 2_000,
  });
}
