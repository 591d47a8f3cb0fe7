import { mkdtempDisposable } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command, Option } from 'commander';
import { postmasterPid } from '../src/hosts/cluster/postmaster.js';
import { openPrivateCluster } from '../src/hosts/cluster/private-cluster.js';
import { Bench, CASES, LOADS, type Options } from './bench.js';

/** Each is `<name>.bench.ts`, whose default export takes a `Bench`. */
const SECTIONS = [
  'checkout',
  'flows',
  'lots',
  'shop',
  'events',
  'overload',
  'neighbours',
  'imports',
  'migration',
  'history',
  'routes',
  'console',
  'vendure',
];

const command = new Command('npm run bench --')
  .addArgument(
    new Argument('[sections...]', 'what to measure').choices([...SECTIONS, 'all']).default(['checkout']),
  )
  .option('--seconds <n>', 'the length of one run', Number, 4)
  .option('--rounds <n>', 'alternating runs, of which the median counts', Number, 3)
  .option('--scale <share>', 'of the history to write, such as 0.1', Number, 1)
  .addOption(new Option('--loads <names...>', 'of the checkout section').choices(LOADS).default(LOADS))
  .addOption(new Option('--cases <names...>', 'of the neighbours section').choices(CASES).default(CASES))
  .option('--alone', 'leave the rivals out of the checkout section')
  .option('--profile <folder>', "write CPU profiles of Stockhold's processes there")
  .option('--data <folder>', 'keep the cluster there, so that a later run can use the history of this one')
  .option('--orders <file>', 'a CSV of real baskets, with the columns InvoiceNo, StockCode and Quantity')
  .option('--medusa', "also run Medusa's inventory module; see bench/medusa")
  .parse();
const [asked] = command.processedArgs as [string[]];

const options = command.opts<Options>();
const temporary = await mkdtempDisposable(join(tmpdir(), 'stockhold-bench-'));
const directory = options.data ?? temporary.path;
const cluster = await openPrivateCluster(directory);
const bench = new Bench(options, cluster.url, postmasterPid(join(directory, 'postgres'))!);
const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

async function runSections(): Promise<void> {
  const [postgres] = await bench.sql<{ server_version: string }>(cluster.url, 'SHOW server_version');
  console.log(
    `${cpus().length} cores (${process.arch}), Node ${process.version}, PostgreSQL ${postgres!.server_version}`,
  );
  for (const name of asked.includes('all') ? SECTIONS : asked) {
    console.log(`\n${name}`);
    const section = (await import(`./${name}.bench.js`)) as { default: (bench: Bench) => Promise<unknown> };
    await section.default(bench);
    await bench.clear();
  }
}

try {
  await Promise.race([runSections(), interrupted]);
} finally {
  await bench.clear();
  await cluster.close();
  await temporary.remove();
}
process.exit();
