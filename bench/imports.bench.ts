import { setTimeout as sleep } from 'node:timers/promises';
import writeXlsx from 'write-excel-file/node';
import type { ImportDto } from '../src/features/imports/imports.dto.js';
import { type Bench, figure, timed } from './bench.js';
import { load, reserving } from './load.js';
import type { Server } from './server.js';

const COUNT = '/v1/imports?mode=set&asOf=now&createItems=true';
const SHOPPERS = 8;
/** Some hundreds of carts a second: a busy shop, rather than a test of how the processors are shared. */
const PAUSE_MS = 20;
const POLL_MS = 100;

/** One item in four has a lot. */
const rowOf = (n: number, quantity: number) => [
  `SKU-${n}`,
  `Tablets, pack ${n}`,
  ...(n % 4 === 0 ? [`L${n % 997}`, '2040-03-31'] : ['', '']),
  quantity + (n % 500),
];
const rowsOf = (rows: number, quantity: number, count = 'on_hand') => [
  ['sku', 'name', 'lot', 'expires_on', count],
  ...Array.from({ length: rows }, (_, n) => rowOf(n, quantity)),
];
const csvOf = (...shape: Parameters<typeof rowsOf>) =>
  Buffer.from(
    rowsOf(...shape)
      .map((row) => row.join(';'))
      .join('\n'),
  );

/** From the first byte sent until the import is complete, while shoppers reserve items that the file counts. */
async function measure(bench: Bench, server: Server, what: string, rows: number, file: Uint8Array) {
  const watch = setInterval(() => server.peakMemory(), 250);
  const importing = timed(async () => {
    let progress = await server.call<ImportDto>('POST', COUNT, file);
    while (!progress.finishedAt) {
      await sleep(POLL_MS);
      [progress] = (await server.call<{ data: [ImportDto] }>('GET', '/v1/imports?limit=1')).data;
    }
    if (progress.applied !== rows) throw new Error(`${progress.applied} of ${rows} rows were applied`);
  });
  const reserve = reserving(() => [{ sku: `SKU-${1 + Math.floor(Math.random() * 3)}`, quantity: 1 }]);
  const checkout = await load(
    server,
    (connection) => sleep(PAUSE_MS).then(() => reserve(connection)),
    importing,
    SHOPPERS,
  );
  const ms = await importing.finally(() => {
    clearInterval(watch);
  });
  bench.report(`${figure(rows)} rows, ${what}`, ms / 1000, 's', { atMost: rows / 10_000 });
  bench.report(
    `  checkout p99 meanwhile, at ${figure(checkout.rate)} carts/s`,
    checkout.p99 - PAUSE_MS,
    'ms',
    { atMost: 250 },
  );
  bench.report('  peak resident memory', server.peakMemory(), 'MB', { atMost: 500 });
}

async function shop(bench: Bench): Promise<Server> {
  const server = await bench.product(await bench.database());
  await bench.stock(
    server,
    [1, 2, 3].map((n) => ({ sku: `SKU-${n}`, delta: 1_000_000 })),
  );
  return server;
}

async function refusal(bench: Bench, server: Server, what: string, file: Uint8Array) {
  let answer = '';
  const ms = await timed(() =>
    server.call('POST', COUNT, file).catch((error: unknown) => (answer = String(error))),
  );
  if (!answer.includes('too_large')) throw new Error(`${what} was not refused as too large: ${answer}`);
  bench.report(`refusing ${what}`, ms, 'ms');
}

export default async function imports(bench: Bench): Promise<void> {
  const [small, large] = [100_000, Math.ceil(1_000_000 * bench.options.scale)];
  let server = await shop(bench);
  await measure(bench, server, 'CSV, new items', small, csvOf(small, 1_000_000));
  await measure(bench, server, 'CSV, a recount', small, csvOf(small, 2_000_000));
  await measure(
    bench,
    server,
    'CSV, a recount of what is available',
    small,
    csvOf(small, 2_500_000, 'available'),
  );
  await measure(
    bench,
    server,
    'XLSX, a recount',
    small,
    await writeXlsx(rowsOf(small, 3_000_000)).toBuffer(),
  );
  await bench.clear();

  server = await shop(bench);
  await measure(bench, server, 'CSV, new items', large, csvOf(large, 1_000_000));
  await measure(bench, server, 'CSV, a recount', large, csvOf(large, 2_000_000));
  bench.report(
    'exporting them',
    (await timed(() => server.call('GET', '/v1/exports/stock.csv'))) / 1000,
    's',
  );
  await refusal(bench, server, '1,000,001 rows', csvOf(1_000_001, 1));
  const padded = Array.from({ length: 4_000 }, (_, n) => [String(n).padEnd(30_000, 'x')]);
  await refusal(bench, server, 'a workbook that unpacks to 120 MB', await writeXlsx(padded).toBuffer());
}
