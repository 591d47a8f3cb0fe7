import { type Bench, figure, medianTime, timed } from './bench.js';
import { load, reserving } from './load.js';
import { sizeOf, upgradedPast } from './migration.bench.js';
import { cartOfThree, catalogue, HOT, hotCart, race, skuOf } from './race.js';

const SKUS = 10_000;

export default async function history(bench: Bench): Promise<void> {
  const { items, reservations } = sizeOf(bench.options.scale);
  const holds = 100_000 * bench.options.scale;
  const url = await upgradedPast(bench);
  const [full, empty] = [await bench.product(url), await bench.product(await bench.database())];
  await bench.stock(empty, catalogue(SKUS));
  await load(full, reserving(hotCart), { count: holds });
  await bench.sql(url, 'ANALYZE');
  console.log(`  ${reservations} past reservations, ${items} items, ${holds} live holds on the hot SKU`);

  const reference = crypto.randomUUID();
  const { id } = await full.call<{ id: string }>('POST', '/v1/reservations', {
    lines: hotCart(),
    reference,
  });
  const rare = skuOf(SKUS - 1);
  const weekAgo = new Date(Date.now() - 7 * 86_400_000).toISOString();
  const paths = [
    ...[
      '',
      'status=held',
      'status=confirmed',
      'status=expired',
      `reference=${reference}`,
      `sku=${HOT}`,
      `sku=${rare}`,
    ]
      .concat(
        `sku=${HOT}&status=fulfilled`,
        `sku=${HOT}&status=released`,
        `sku=${HOT}&status=expired`,
        `sku=${rare}&status=held`,
        'sku=TRACED&status=held',
        'location=main',
        'location=main&status=confirmed&first=oldest',
        'location=quarantine',
        'client=shop',
        'customer=nobody',
        'short=true',
      )
      .map((filter) => `/v1/reservations?${filter}`),
    ...[
      '',
      `sku=${HOT}`,
      `sku=${rare}`,
      'lot=OLD',
      'lot=NONE',
      'location=main',
      'location=quarantine',
      `reservationId=${id}`,
    ]
      .concat(`sku=${HOT}&location=quarantine`, `sku=${HOT}&lot=OLD`)
      .concat('kind=counted', 'client=shop', `reference=${reference}`, `to=${weekAgo}`)
      .map((filter) => `/v1/movements?${filter}`),
    ...[
      '',
      'q=sku-00012',
      `q=${skuOf(items - 1)}`,
      'q=nothing',
      'q=product',
      'q=abc',
      'q=zz',
      'attention=low',
    ].map((filter) => `/v1/items?${filter}`),
    `/v1/items/${HOT}/stock`,
    '/v1/items/TRACED/lots/OLD/trace',
    '/v1/lots?expiresBefore=2099-01-01&inStock=true',
    '/v1/events',
    '/v1/events?types=stock.out',
    '/v1/overview',
  ];
  for (const path of paths) {
    bench.report(
      path.replace(id, '<id>').replace(reference, '<reference>'),
      await medianTime(() => full.call('GET', path)),
      'ms',
      {
        atMost: 50,
      },
    );
  }

  const rename = (sku: string, to: string) => full.call('POST', `/v1/items/${sku}/rename`, { to });
  const thereAndBack = await medianTime(() =>
    rename('TRACED', 'RENAMED').then(() => rename('RENAMED', 'TRACED')),
  );
  bench.report(
    `Rename of an item with ${figure(reservations / 5)} movements or more`,
    thereAndBack / 2,
    'ms',
    { atMost: 50 },
  );

  for (const [title, cart] of [
    ['One hot SKU', hotCart],
    ['Carts of 3 from 10,000 SKUs', cartOfThree(SKUS)],
  ] as const) {
    const rates = await race(bench, title, { empty, full }, reserving(cart));
    bench.report('  full as a share of empty', (100 * rates.full.rate) / rates.empty.rate, '%', {
      atLeast: 90,
    });
  }
  const audit = await timed(async () => {
    if (!(await full.call<{ ok: boolean }>('GET', '/v1/audit')).ok) throw new Error('the audit is not clean');
  });
  bench.report('/v1/audit, which reads the whole ledger', audit / 1000, 's', { atMost: 5 });
}
